/** Prints the loops over units. A thread takes one unit, or a run of them if it must add them up. */
import { nodesOf } from '../../../model/algebra.js';
import {
  GLOBAL,
  is,
  preceding,
  RESPONDENTS,
  type Expression,
  type Node,
} from '../../../model/expression.js';
import type { Assignment } from '../../../model/sweep/program.js';
import type { Layout } from './layout.js';
import { LARGEST, Shader, type Kernel } from './shader.js';

/** Runs are added up in runs again. Such a tree keeps float32's errors small, and depends on no limit. */
const RUN = 32;

/** The results of runs are no side's. Any side will do to say that they vary. */
const BY_RUN = RESPONDENTS;

const FOLDS = {
  total: { start: 0, combine: (all: string, next: string) => `${all} + ${next}` },
  least: { start: LARGEST, combine: (all: string, next: string) => `min(${all}, ${next})` },
};

/** The target takes the total, or the least, of the value over the units. */
export type Fold = readonly [...Assignment, how: keyof typeof FOLDS];

export interface Loop {
  readonly units: number;
  readonly stores?: readonly Assignment[];
  readonly folds?: readonly Fold[];
}

export interface UnitPass extends Kernel {
  readonly tasks: number;
  readonly units: number;
}

export function unitPasses(layout: Layout, loop: Loop): UnitPass[] {
  const { units, folds = [] } = loop;
  const runs = Math.ceil(units / RUN);
  if (runs === 1 || folds.length === 0) return runPasses(layout, loop);
  const parts = folds.map(() => layout.spare(BY_RUN, runs));
  return [
    ...runPasses(layout, { ...loop, folds: folds.map(([, ...rest], at) => [parts[at], ...rest]) }),
    ...unitPasses(layout, {
      units: runs,
      folds: folds.map(([target, , how], at) => [target, parts[at], how]),
    }),
  ];
}

/** Leaves each fold's result for each run. A `preceding` needs the total before each run first. */
function runPasses(layout: Layout, loop: Loop): UnitPass[] {
  const { units } = loop;
  const runs = Math.ceil(units / RUN);
  const scans = nodesIn(loop).filter((node) => is(node, 'preceding'));
  if (runs === 1 || scans.length === 0) return [printLoop(layout, loop, new Map())];
  const [totals, before] = [0, 1].map(() => scans.map(() => layout.spare(BY_RUN, runs)));
  return [
    ...runPasses(layout, {
      units,
      folds: scans.map(({ operands }, at) => [totals[at], operands[0], 'total']),
    }),
    ...runPasses(layout, {
      units: runs,
      stores: totals.map((total, at) => [before[at], preceding(BY_RUN, total)]),
    }),
    printLoop(layout, loop, new Map(scans.map((scan, at) => [scan, before[at]]))),
  ];
}

function nodesIn({ stores = [], folds = [] }: Loop): Node[] {
  return nodesOf([...stores, ...folds].map(([, value]) => value));
}

/** @param before For each `preceding`, its value at the start of each run, unless that is 0. */
function printLoop(layout: Layout, loop: Loop, before: ReadonlyMap<Node, Node>): UnitPass {
  const { units, stores = [], folds = [] } = loop;
  const out = new Shader();
  const nodes = nodesIn(loop);
  const row = (field: Node, unit: string): string =>
    out.word(layout.rowOf(field)) + (field.over === GLOBAL ? '' : ` + ${unit}`);
  const running = new Map(
    nodes
      .filter((node) => is(node, 'preceding'))
      .map((node): [Node, string] => {
        const start = before.get(node);
        return [node, out.hold(start ? `load(${row(start, 'task')})` : '0f', 'var')];
      }),
  );

  const drawn: Record<string, string[]> = { 0: [], unit: [] };
  let quads = 0;
  const draw = (unit: string): string => {
    if (drawn[unit].length === 0) {
      const quad = out.hold(`drawUniforms(${out.word(layout.key.first)}, ${unit}, ${quads++})`);
      drawn[unit] = ['x', 'y', 'z', 'w'].map((part) => `${quad}.${part}`);
    }
    return drawn[unit].pop() as string;
  };
  const valueOf = (expression: Expression): string =>
    out.value(expression, (node) => {
      const { operation, operands, over } = node;
      if (operation === 'field') return `load(${row(node, 'unit')})`;
      if (operation === 'uniform') return draw(over === GLOBAL ? '0' : 'unit');
      if (operation === 'data')
        return `bitcast<f32>(table[${out.word(layout.placeOf(node))} + unit])`;
      if (operation === 'gather')
        return `load(${row(operands[0] as Node, `u32(${valueOf(operands[1])})`)})`;
      return running.get(node) as string;
    });

  for (const node of nodes) if (node.over === GLOBAL) valueOf(node);
  const folded = folds.map(([, , how]) => out.hold(valueOf(FOLDS[how].start), 'var'));
  const run = folds.length + running.size > 0 ? RUN : 1;
  out.emit(`var unit = task * ${run};`);
  const end = (): string => out.hold(`min(unit + ${run}, ${out.word(units)})`);
  out.block(run === 1 ? '' : `for (; unit < ${end()}; unit++)`, () => {
    for (const node of nodes) valueOf(node);
    for (const [{ operands }, name] of running) out.emit(`${name} += ${valueOf(operands[0])};`);
    folds.forEach(([, value, how], at) => {
      out.emit(`${folded[at]} = ${FOLDS[how].combine(folded[at], valueOf(value))};`);
    });
    for (const [target, value] of stores)
      out.emit(`store(${row(target, 'unit')}, ${valueOf(value)});`);
  });
  folds.forEach(([target], at) => {
    out.emit(`store(${row(target, 'task')}, ${folded[at]});`);
  });
  return { ...out.finish(), tasks: Math.ceil(units / run), units };
}
