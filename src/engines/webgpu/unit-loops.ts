/** Prints the loops over units. A thread takes one unit, or a run of them if it must add them up. */
import { nodesOf } from '../../model/algebra.js';
import {
  GLOBAL,
  is,
  preceding,
  RESPONDENTS,
  type Expression,
  type Node,
} from '../../model/expression.js';
import type { Assignment } from '../../model/sweep/program.js';
import type { Range, Ranges } from './ranges.js';
import { LARGEST, type Part, type Shader } from './shader.js';

/** A loop with more folds works their terms out run by run, which takes no row for each unit. */
const MOST_STORED_TERMS = 4;

/** The results of runs are no side's. Any side will do to say that they vary. */
const VARYING = RESPONDENTS;

const FOLDS = {
  total: { start: 0, combine: (all: string, next: string) => `${all} + ${next}` },
  least: { start: LARGEST, combine: (all: string, next: string) => `min(${all}, ${next})` },
};

/** The target takes the total, or the least, of the value over the units. */
export type Fold = readonly [...Assignment, how: keyof typeof FOLDS];

export interface Loop {
  readonly range: Range;
  readonly stores?: readonly Assignment[];
  readonly folds?: readonly Fold[];
}

/** A fold has few threads, so its terms are first worked out by a thread for each unit. */
export function unitParts(ranges: Ranges, { range, stores = [], folds = [] }: Loop): Part[] {
  const isCostly = (value: Expression): boolean =>
    nodesOf([value]).filter((node) => is(node, 'field') && node.over !== GLOBAL).length > 1;
  const own = [...stores];
  const stored = folds.map(([target, value, how]): Fold => {
    const isStored = stores.length > 0 || (folds.length <= MOST_STORED_TERMS && isCostly(value));
    if (!isStored) return [target, value, how];
    const term = ranges.spare(VARYING, range);
    own.push([term, value]);
    return [target, term, how];
  });
  return [
    ...(own.length > 0 ? runParts(ranges, { range, stores: own }) : []),
    ...(stored.length > 0 ? foldParts(ranges, range, stored) : []),
  ];
}

function foldParts(ranges: Ranges, range: Range, folds: readonly Fold[]): Part[] {
  const { runs } = ranges.runsOf(range);
  if (runs.count === 1) return runParts(ranges, { range, folds });
  const parts = folds.map(() => ranges.spare(VARYING, runs));
  return [
    ...runParts(ranges, { range, folds: folds.map(([, ...rest], at) => [parts[at], ...rest]) }),
    ...foldParts(
      ranges,
      runs,
      folds.map(([target, , how], at) => [target, parts[at], how]),
    ),
  ];
}

/** Leaves each fold's result for each run. A `preceding` needs the total before each run first. */
function runParts(ranges: Ranges, loop: Loop): Part[] {
  const { range } = loop;
  const { runs } = ranges.runsOf(range);
  const scans = nodesIn(loop).filter((node) => is(node, 'preceding'));
  if (runs.count === 1 || scans.length === 0) return [loopPart(ranges, loop, new Map())];
  const [totals, before] = [0, 1].map(() => scans.map(() => ranges.spare(VARYING, runs)));
  return [
    ...runParts(ranges, {
      range,
      folds: scans.map(({ operands }, at) => [totals[at], operands[0], 'total']),
    }),
    ...runParts(ranges, {
      range: runs,
      stores: totals.map((total, at) => [before[at], preceding(VARYING, total)]),
    }),
    loopPart(ranges, loop, new Map(scans.map((scan, at) => [scan, before[at]]))),
  ];
}

function nodesIn({ stores = [], folds = [] }: Loop): Node[] {
  return nodesOf([...stores, ...folds].map(([, value]) => value));
}

/** @param before For each `preceding`, its value at the start of each run, unless that is 0. */
function loopPart(ranges: Ranges, loop: Loop, before: ReadonlyMap<Node, Node>): Part {
  const { range, stores = [], folds = [] } = loop;
  const nodes = nodesIn(loop);
  const scans = nodes.filter((node) => is(node, 'preceding'));
  const { runs, length } = ranges.runsOf(range);
  const isByRun = folds.length + scans.length > 0;
  const unit = isByRun ? 'unit' : 'task';

  const print = (out: Shader, serial: number): void => {
    const running = new Map<Node, string>();
    for (const scan of scans) {
      const start = before.get(scan);
      running.set(scan, out.hold(start ? out.read(start, 'task') : '0f', 'var'));
    }
    const valueOf = evaluator(out, unit, serial, running);
    for (const node of nodes) if (node.over === GLOBAL) valueOf(node);
    const folded = folds.map(([, , how]) => out.hold(valueOf(FOLDS[how].start), 'var'));
    const body = (): void => {
      for (const node of nodes) valueOf(node);
      for (const [{ operands }, name] of running) out.emit(`${name} += ${valueOf(operands[0])};`);
      folds.forEach(([, value, how], at) => {
        out.emit(`${folded[at]} = ${FOLDS[how].combine(folded[at], valueOf(value))};`);
      });
      for (const [target, value] of stores) out.write(target, unit, valueOf(value));
    };
    if (isByRun) {
      const first = out.hold(`task * ${out.word(length)}`);
      const end = out.hold(`min(${first} + ${out.word(length)}, ${out.word(range.count)})`);
      out.block(`for (var unit = ${first}; unit < ${end}; unit++)`, body);
    } else body();
    folds.forEach(([target], at) => {
      out.write(target, 'task', folded[at]);
    });
  };
  return {
    range: isByRun ? runs : range,
    reads: [...nodes, ...before.values()],
    writes: [...stores, ...folds].map(([target]) => target),
    print,
  };
}

/** Gives the names of expressions' values at a unit. */
function evaluator(
  out: Shader,
  unit: string,
  serial: number,
  running: ReadonlyMap<Node, string>,
): (expression: Expression) => string {
  const drawn: Record<string, string[]> = { 0: [], [unit]: [] };
  let quads = 0;
  const draw = (owner: string): string => {
    if (drawn[owner].length === 0) {
      const quad = out.hold(`drawUniforms(key, ${out.word(serial)}, ${owner}, ${quads++})`);
      drawn[owner] = ['x', 'y', 'z', 'w'].map((part) => `${quad}.${part}`);
    }
    return drawn[owner].pop() as string;
  };
  const valueOf = (expression: Expression): string =>
    out.value(expression, (node) => {
      const { operation, operands, over } = node;
      if (operation === 'field') return out.read(node, unit);
      if (operation === 'uniform') return draw(over === GLOBAL ? '0' : unit);
      if (operation === 'data')
        return `data[${out.word(out.layout.data.get(node) as number)} + ${unit}]`;
      if (operation === 'gather')
        return out.read(operands[0] as Node, `u32(${valueOf(operands[1])})`);
      return running.get(node) as string;
    });
  return valueOf;
}
