/** Prints the loops over responses, in which a fit spends its time. */
import { nodesOf } from '../../model/algebra.js';
import { is, otherSide, partsOf, sum, type Node } from '../../model/expression.js';
import { linesOf, loadsOf, type Assignment, type ResponseLoop } from '../../model/sweep/program.js';
import type { Range, Ranges } from './ranges.js';
import { nodesIn, packScans, scansOf, type Scan } from './scans.js';
import { QUAD, RECORD, segmentsOf } from './segments.js';
import type { Part, Shader } from './shader.js';

/** In nodes. A larger loop takes its responses and loads singly, or it would be slow to compile. */
const LARGEST_TUNED = 100;

/**
 * The quads of responses that a loop takes at once, longest first. One load has a quad's indices, and
 * one rescaling serves a whole stride. A stride is printed if a typical scan holds three of it.
 */
const STRIDES = [2, 1];

interface Pass extends ResponseLoop {
  readonly scans: readonly Scan[];
  readonly strides: readonly number[];
}

/** @param tables What the other side's fields have just been set to, where that is known. */
export function responseParts(
  ranges: Ranges,
  loop: ResponseLoop,
  tables: readonly Assignment[] = [],
): Part[] {
  const { lines, stores } = loop;
  if (nodesOf(stores.map(([, value]) => value)).length > LARGEST_TUNED)
    return passParts(ranges, singly(loop));
  const { scans, copies } = packScans(ranges, loop, tables);
  const typical = lines.others.length / segmentsOf(lines).others.length / lines.labels;
  const strides = STRIDES.filter((quads) => 3 * quads * QUAD <= typical);
  return [...copies, ...passParts(ranges, { ...loop, scans, strides })];
}

function singly(loop: ResponseLoop): Pass {
  return { ...loop, scans: scansOf(loop), strides: [] };
}

/** A line's result is the sum of its segments' results, and that sum is such a loop again. */
function passParts(ranges: Ranges, pass: Pass): Part[] {
  const { side, lines, stores } = pass;
  const segments = segmentsOf(lines);
  if (segments.others.length === lines.count) return [loopPart(ranges.axes[side], pass)];
  const range = ranges.partsOf(lines, segments.others.length);
  const parts = stores.map(() => ranges.spare(otherSide(side), range));
  const bySegment = stores.map(([, value], at) => [parts[at], value] as const);
  const byLine = stores.map(([target], at) => [target, sum(side, [parts[at]]) as Node] as const);
  return [
    loopPart(range, { ...pass, stores: bySegment }),
    ...passParts(ranges, singly({ ...pass, lines: segments, stores: byLine })),
  ];
}

function loopPart(range: Range, pass: Pass): Part {
  const { side, lines, stores, scans, strides } = pass;
  const startOf = (line: Node): string => (is(line, 'product') ? 'ONE' : '0f');
  const print = (out: Shader): void => {
    const running = new Map(linesOf(pass).map((line) => [line, out.hold(startOf(line), 'var')]));
    const nameOf = (line: Node): string => running.get(line) as string;
    const unit = range === out.layout.ranges.axes[side] ? 'task' : 'line';
    const scanAll = (mayStride: string): void => {
      for (const scan of scans) printScan(out, scan, { ...pass, unit, mayStride, nameOf });
    };
    const products = linesOf(pass).filter((line) => is(line, 'product'));
    if (strides.length === 0 || products.length === 0) scanAll('true');
    else {
      // A stride's factors rarely overflow together. If they do, the line is taken again, singly.
      out.block('for (var attempt = 0u; attempt < 2; attempt++)', () => {
        for (const [line, name] of running) out.emit(`${name} = ${startOf(line)};`);
        scanAll('attempt == 0');
        const overflows = products.map((line) => `hasOverflowed(${nameOf(line)})`);
        out.emit(`if !(${overflows.join(' | ')}) { break; }`);
      });
    }

    const joined = ([first, ...rest]: readonly Node[]): string =>
      rest.reduce((all, line) => `join(${all}, ${nameOf(line)})`, running.get(first) ?? 'ONE');
    for (const [target, value] of stores) {
      const result = is(value, 'sum')
        ? nameOf(value)
        : `logQuotient(${partsOf(value).map(joined).join()})`;
      out.write(target, 'task', out.hold(result));
    }
  };
  const reads = [...new Set(scans.flatMap(nodesIn))];
  return { range, reads, writes: stores.map(([target]) => target), lines, print };
}

interface Setting extends Pass {
  /** Code for the line's own unit, and for whether it may take more than one response at once. */
  readonly unit: string;
  readonly mayStride: string;
  readonly nameOf: (line: Node) => string;
}

/** Code for a response's unit on the other side, and for its number if it has one. */
type Response = Readonly<Record<'other' | 'number', string>>;

/** The responses of one kind in the segment in hand. */
function printScan(out: Shader, scan: Scan, setting: Setting): void {
  const { kind, lines, terms, packed } = scan;
  const { side, strides, unit, mayStride, nameOf } = setting;
  const termsAt = ({ other, number }: Response): string[] => {
    const load = (leaf: Node): string => {
      if (is(leaf, 'number')) return number;
      if (is(leaf, 'lookup')) {
        const [index, first] = leaf.operands as Node[];
        const offset = `u32(${out.value(index, load)}) * ${out.word(out.layout.ranges.of(first).count)}`;
        return out.read(first, `${first.over === side ? unit : other} + ${offset}`);
      }
      const own = packed.get(leaf);
      return own ? own[1](out.value(own[0], load)) : out.read(leaf, other);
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
  const responsesIn = (quad: string): Response[] => {
    const others = out.hold(`page[${quad}]`);
    return ['x', 'y', 'z', 'w'].map((part) => ({
      other: `${others}.${part}`,
      number: `numbersAt(${quad}).${part}`,
    }));
  };

  const bound = (index: number): string => `pageWord(record + ${RECORD.bounds + index})`;
  let next = out.hold(`(${bound(kind)} + ${QUAD - 1}) / ${QUAD}`);
  const end = out.hold(bound(kind + 1));
  out.block(`if ${next} * ${QUAD} < ${end}`, () => {
    for (const leaf of loadsOf(terms))
      if (leaf.over === side) out.value(leaf, () => out.read(leaf, unit));
    for (const quads of strides) {
      const count = out.hold(`select(0, (${end} / ${QUAD} - ${next}) / ${quads}, ${mayStride})`);
      out.block(`for (var stride = 0u; stride < ${count}; stride++)`, () => {
        const places = Array.from(
          { length: quads },
          (_, at) => `${next} + ${quads} * stride + ${at}`,
        );
        take(places.flatMap(responsesIn));
      });
      next = out.hold(`${next} + ${quads} * ${count}`);
    }
    out.block(`for (var at = ${next} * ${QUAD}; at < ${end}; at++)`, () => {
      const number = `numbersAt(at / ${QUAD})[at % ${QUAD}]`;
      take([{ other: out.hold('pageWord(at)'), number }]);
    });
  });
}
