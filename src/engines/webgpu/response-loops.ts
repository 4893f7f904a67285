/** Prints the loops over responses, in which a fit spends its time. */
import type { Lines } from '../../data/responses.js';
import { nodesOf } from '../../model/algebra.js';
import {
  is,
  otherSide,
  partsOf,
  sum,
  type Expression,
  type Node,
  type Side,
} from '../../model/expression.js';
import { linesOf, loadsOf, type ResponseLoop } from '../../model/sweep/program.js';
import type { Range, Ranges } from './ranges.js';
import { QUAD, RECORD, segmentsOf } from './segments.js';
import type { Part, Shader } from './shader.js';

/** In nodes. A larger loop takes its responses and loads singly, or it would be slow to compile. */
const LARGEST_TUNED = 100;

/** What a loop does with one kind of response. */
interface Scan {
  readonly kind: number;
  /** The sums and products that it adds to, and its term in each. */
  readonly lines: readonly Node[];
  readonly terms: readonly Expression[];
  /** Fields of the other side that it finds in a pair, since one load then fetches both. */
  readonly paired: ReadonlyMap<Node, readonly [pair: Node, half: 'x' | 'y']>;
}

/** A line's result is the sum of its segments' results, and that sum is such a loop again. */
export function responseParts(ranges: Ranges, loop: ResponseLoop): Part[] {
  const { side, lines, stores } = loop;
  const isTuned = lines === ranges.program.lines[side] && nodesIn(loop).length <= LARGEST_TUNED;
  const { scans, copies } = planScans(ranges, loop, lines.labels, isTuned);
  const pass = { side, lines, scans, isTuned };
  const segments = segmentsOf(lines);
  if (segments.others.length === lines.count)
    return [...copies, loopPart(ranges.axes[side], loop, pass)];
  const range = ranges.partsOf(lines, segments.others.length);
  const parts = stores.map(() => ranges.spare(otherSide(side), range));
  const bySegment = stores.map(([, value], at) => [parts[at], value] as const);
  const byLine = stores.map(([target], at) => [target, sum(side, [parts[at]]) as Node] as const);
  return [
    ...copies,
    loopPart(range, { ...loop, stores: bySegment }, pass),
    ...responseParts(ranges, { ...loop, lines: segments, stores: byLine }),
  ];
}

function nodesIn({ stores }: ResponseLoop): Node[] {
  return nodesOf(stores.map(([, value]) => value));
}

/** The `copies` fill the pairs. Kinds that read the same two fields share one. */
function planScans(
  ranges: Ranges,
  loop: ResponseLoop,
  kinds: number,
  mayPair: boolean,
): { scans: Scan[]; copies: Part[] } {
  const other = otherSide(loop.side);
  const copies = new Map<string, Part>();
  const pairOf = (reads: readonly Node[]): Node => {
    const name = reads.map(({ id }) => id).join();
    const pair = copies.get(name)?.writes[0] ?? ranges.pair(other);
    const print = (out: Shader): void => {
      const halves = reads.map((half) => out.read(half, 'task'));
      out.write(pair, 'task', out.hold(`vec2f(${halves.join()})`));
    };
    copies.set(name, { range: ranges.axes[other], reads, writes: [pair], print });
    return pair;
  };
  const scans = Array.from({ length: kinds }, (_, kind): Scan => {
    const lines = linesOf(loop).filter(
      (line) => line.operands[kind] !== (is(line, 'product') ? 1 : 0),
    );
    const terms = lines.map((line) => line.operands[kind]);
    const loaded = loadsOf(terms).filter(({ over }) => over === other);
    const paired = new Map<Node, readonly [Node, 'x' | 'y']>();
    for (let at = 0; mayPair && at + 1 < loaded.length; at += 2) {
      const pair = pairOf(loaded.slice(at, at + 2));
      paired.set(loaded[at], [pair, 'x']).set(loaded[at + 1], [pair, 'y']);
    }
    return { kind, lines, terms, paired };
  });
  return { scans: scans.filter(({ lines }) => lines.length > 0), copies: [...copies.values()] };
}

interface Pass {
  readonly side: Side;
  readonly lines: Lines;
  readonly scans: readonly Scan[];
  readonly isTuned: boolean;
}

function loopPart(range: Range, loop: ResponseLoop, { side, lines, scans, isTuned }: Pass): Part {
  const startOf = (line: Node): string => (is(line, 'product') ? 'ONE' : '0f');
  const print = (out: Shader): void => {
    const running = new Map(linesOf(loop).map((line) => [line, out.hold(startOf(line), 'var')]));
    const nameOf = (line: Node): string => running.get(line) as string;
    const unit = range === out.layout.ranges.axes[side] ? 'task' : 'line';
    const scanAll = (byQuad: string | null): void => {
      for (const scan of scans) printScan(out, scan, { side, unit, byQuad, nameOf });
    };
    const products = linesOf(loop).filter((line) => is(line, 'product'));
    if (!isTuned) scanAll(null);
    else if (products.length === 0) scanAll('true');
    else {
      // Four factors rarely overflow together. If they do, the line is taken again, singly.
      out.block('for (var attempt = 0u; attempt < 2; attempt++)', () => {
        for (const [line, name] of running) out.emit(`${name} = ${startOf(line)};`);
        scanAll('attempt == 0');
        const overflows = products.map((line) => `hasOverflowed(${nameOf(line)})`);
        out.emit(`if !(${overflows.join(' | ')}) { break; }`);
      });
    }

    const joined = ([first, ...rest]: readonly Node[]): string =>
      rest.reduce((all, line) => `join(${all}, ${nameOf(line)})`, running.get(first) ?? 'ONE');
    for (const [target, value] of loop.stores) {
      const result = is(value, 'sum')
        ? nameOf(value)
        : `logQuotient(${partsOf(value).map(joined).join()})`;
      out.write(target, 'task', out.hold(result));
    }
  };
  const reads = scans.flatMap(({ terms, paired }) =>
    nodesOf(terms).map((node) => paired.get(node)?.[0] ?? node),
  );
  const writes = loop.stores.map(([target]) => target);
  return { range, reads: [...new Set(reads)], writes, lines, print };
}

interface Setting {
  readonly side: Side;
  /** The line's own unit. */
  readonly unit: string;
  /** When to take responses four at a time: one load has their indices, and one rescaling serves all. */
  readonly byQuad: string | null;
  readonly nameOf: (line: Node) => string;
}

/** Code for a response's unit on the other side, and for its number if it has one. */
type Response = Readonly<Record<'other' | 'number', string>>;

/** The responses of one kind in the segment in hand. */
function printScan(out: Shader, scan: Scan, { side, unit, byQuad, nameOf }: Setting): void {
  const { kind, lines, terms, paired } = scan;
  const termsAt = ({ other, number }: Response): string[] => {
    const load = (leaf: Node): string => {
      if (is(leaf, 'number')) return number;
      if (is(leaf, 'lookup')) {
        const [index, first] = leaf.operands as Node[];
        const offset = `u32(${out.value(index, load)}) * ${out.word(out.layout.ranges.of(first).count)}`;
        return out.read(first, `${first.over === side ? unit : other} + ${offset}`);
      }
      const [pair, half] = paired.get(leaf) ?? [];
      return pair ? `${out.value(pair, load)}.${half}` : out.read(leaf, other);
    };
    return out.apart(() => terms.map((term) => out.value(term, load)));
  };
  const take = (responses: readonly Response[]): void => {
    const values = responses.map(termsAt);
    lines.forEach((line, at) => {
      const [name, own] = [nameOf(line), values.map((each) => each[at])];
      if (is(line, 'product')) out.emit(`${name} = times(${name}, ${own.join(' * ')});`);
      else out.emit(`${name} += ${own.join(' + ')};`);
    });
  };

  const bound = (index: number): string => `pageWord(record + ${RECORD.bounds + index})`;
  const firstQuad = out.hold(`(${bound(kind)} + ${QUAD - 1}) / ${QUAD}`);
  const end = out.hold(bound(kind + 1));
  out.block(`if ${firstQuad} * ${QUAD} < ${end}`, () => {
    for (const leaf of loadsOf(terms))
      if (leaf.over === side) out.value(leaf, () => out.read(leaf, unit));
    let rest = firstQuad;
    if (byQuad) {
      rest = out.hold(`select(${firstQuad}, ${end} / ${QUAD}, ${byQuad})`);
      out.block(`for (var quad = ${firstQuad}; quad < ${rest}; quad++)`, () => {
        const quad = out.hold('page[quad]');
        take(
          ['x', 'y', 'z', 'w'].map((part) => ({
            other: `${quad}.${part}`,
            number: `numbersAt(quad).${part}`,
          })),
        );
      });
    }
    out.block(`for (var at = ${rest} * ${QUAD}; at < ${end}; at++)`, () => {
      take([{ other: out.hold('pageWord(at)'), number: `numbersAt(at / ${QUAD})[at % ${QUAD}]` }]);
    });
  });
}
