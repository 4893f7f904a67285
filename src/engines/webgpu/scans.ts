/** What a loop over responses does with each kind, and how it finds the other side's fields in few loads. */
import { given, nodesOf } from '../../model/algebra.js';
import { is, otherSide, type Expression, type Node } from '../../model/expression.js';
import { linesOf, loadsOf, type Assignment, type ResponseLoop } from '../../model/sweep/program.js';
import type { Ranges } from './ranges.js';
import type { Part } from './shader.js';

export interface Scan {
  readonly kind: number;
  /** The sums and products that it adds to, and its term in each. */
  readonly lines: readonly Node[];
  readonly terms: readonly Expression[];
  /** For some fields of the other side: what is loaded in their place, and how they follow from it. */
  readonly packed: ReadonlyMap<Node, readonly [source: Node, unpack: (loaded: string) => string]>;
}

/** Two fields as one, which a single load fetches. */
interface Packing {
  readonly isPair: boolean;
  readonly pack: (first: string, second: string) => string;
  readonly unpack: readonly ((loaded: string) => string)[];
}

const SIDE_BY_SIDE: Packing = {
  isPair: true,
  pack: (first, second) => `vec2f(${first}, ${second})`,
  unpack: [(pair) => `${pair}.x`, (pair) => `${pair}.y`],
};

/** For a field that is never negative, and another that is the same or else 0. */
const BY_SIGN: Packing = {
  isPair: false,
  pack: (whole, masked) => `select(${whole}, -${whole}, ${masked} == 0)`,
  unpack: [(signed) => `abs(${signed})`, (signed) => `max(${signed}, 0)`],
};

export function scansOf(loop: ResponseLoop): Scan[] {
  return Array.from({ length: loop.lines.labels }, (_, kind): Scan => {
    const lines = linesOf(loop).filter(
      (line) => line.operands[kind] !== (is(line, 'product') ? 1 : 0),
    );
    return { kind, lines, terms: lines.map((line) => line.operands[kind]), packed: new Map() };
  }).filter(({ lines }) => lines.length > 0);
}

/**
 * The `copies` pack the fields. Kinds that read the same two share one.
 *
 * @param tables What the other side's fields have just been set to, where that is known.
 */
export function packScans(
  ranges: Ranges,
  loop: ResponseLoop,
  tables: readonly Assignment[],
): { scans: Scan[]; copies: Part[] } {
  const other = otherSide(loop.side);
  const values = new Map(tables);
  const copies = new Map<string, Part>();

  const packScan = (scan: Scan): Scan => {
    const packed = new Map(scan.packed);
    const loose = (): Node[] =>
      loadsOf(scan.terms).filter((leaf) => leaf.over === other && !packed.has(leaf));
    const join = ({ isPair, pack, unpack }: Packing, ...reads: [Node, Node]): void => {
      const name = [isPair, ...reads.map(({ id }) => id)].join();
      const source = copies.get(name)?.writes[0] ?? ranges[isPair ? 'pair' : 'spare'](other);
      copies.set(name, {
        range: ranges.axes[other],
        reads,
        writes: [source],
        print(out) {
          const [first, second] = reads.map((field) => out.read(field, 'task'));
          out.write(source, 'task', out.hold(pack(first, second)));
        },
      });
      reads.forEach((field, at) => packed.set(field, [source, unpack[at]]));
    };
    for (const whole of multiplicands(scan)) {
      const masked = loose().find((leaf) => isMasked(values.get(leaf), values.get(whole)));
      if (masked && loose().includes(whole)) join(BY_SIGN, whole, masked);
    }
    for (let rest = loose(); rest.length > 1; rest = loose()) join(SIDE_BY_SIDE, rest[0], rest[1]);
    return { ...scan, packed };
  };
  return { scans: scansOf(loop).map(packScan), copies: [...copies.values()] };
}

/** The nodes that a scan works out. A `lookup` reads its fields where they are, though some be packed too. */
export function nodesIn({ terms, packed }: Scan): Node[] {
  return nodesOf(terms).flatMap((node) =>
    is(node, 'lookup')
      ? [node, ...(node.operands.slice(1) as Node[])]
      : (packed.get(node)?.[0] ?? node),
  );
}

/** The fields within a product's factors 1 + x·y. Only those that are never negative come there. */
function multiplicands({ lines, kind }: Scan): Node[] {
  const factors = lines.filter((line) => is(line, 'product')).map((line) => line.operands[kind]);
  const isEnd = (node: Node): boolean => !is(node, 'add') && !is(node, 'multiply');
  return nodesOf(factors, isEnd).filter((node) => is(node, 'field'));
}

/** Whether some condition makes one value either the other or 0. */
function isMasked(masked: Expression = 0, whole?: Expression): boolean {
  return nodesOf([masked]).some(
    (node) => is(node, 'equal') && given(node, 0)(masked) === 0 && given(node, 1)(masked) === whole,
  );
}
