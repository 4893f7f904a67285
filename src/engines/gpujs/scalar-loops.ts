/** Prints a loop over units as JavaScript, for a processor without SIMD. No name in a model reaches the source. */
import { nodesOf } from '../../model/algebra.js';
import { GLOBAL, is, type Expression, type Node } from '../../model/expression.js';
import type { Program, UnitLoop } from '../../model/sweep/program.js';
import { evaluateSource, FORMULAS } from '../float64-loop.js';
import { offsetOf, type ChainMemory } from '../program/memory.js';
import { LANES } from '../simd/image.js';

/** They stay finite, as in the other printers. */
const FUNCTIONS = {
  exp: (value: number): number => Math.exp(Math.min(value, 700)),
  log: (value: number): number => Math.log(Math.max(value, 1e-300)),
  uniform(words: Uint32Array, lane: number): number {
    // A step of xoshiro128+.
    const [first, second] = [words[lane], words[lane + LANES]];
    const third = words[lane + 2 * LANES] ^ first;
    const last = words[lane + 3 * LANES];
    words[lane] = first ^ last ^ second;
    words[lane + LANES] = second ^ third;
    words[lane + 2 * LANES] = third ^ (second << 9);
    words[lane + 3 * LANES] = ((last ^ second) << 11) | ((last ^ second) >>> 21);
    return (((first + last) >>> 0) + 0.5) * 2 ** -32;
  },
};

export function compileScalarLoop(
  program: Program,
  { axis, stores, totals }: UnitLoop,
): (bundle: ChainMemory) => void {
  const nodes = nodesOf([...stores, ...totals].map(([, value]) => value));
  const places = new Map(nodes.map((node, index) => [node, index]));
  const nameOf = (value: Expression): string =>
    typeof value === 'number' ? `(${value})` : `value${places.get(value) as number}`;
  const slot = (field: Node, unit = 'unit'): string =>
    `values[(${offsetOf(program, field)} + ${field.over === GLOBAL ? 0 : unit}) * ${LANES} + lane]`;

  const formulaOf = (node: Node, at: number): string => {
    const { operation, operands } = node;
    const names = operands.map(nameOf);
    if (operation === 'field') return slot(node);
    if (operation === 'data') return `nodes[${at}].values[unit]`;
    if (operation === 'gather') return slot(operands[0] as Node, names[1]);
    if (operation === 'preceding') return `running${at}; running${at} += ${names[0]}`;
    if (operation === 'uniform') return 'uniform(random, lane)';
    if (operation in FUNCTIONS) return `${operation}(${names[0]})`;
    return FORMULAS[operation]?.(...names) ?? '';
  };
  const define = (isGlobal: boolean): string[] =>
    nodes.flatMap((node, at) =>
      (node.over === GLOBAL) === isGlobal ? `const value${at} = ${formulaOf(node, at)};` : [],
    );
  const lines = [
    `return ({ values, random }) => { for (let lane = 0; lane < ${LANES}; lane++) {`,
    ...define(true),
    ...nodes.flatMap((node, at) => (is(node, 'preceding') ? `let running${at} = 0;` : [])),
    ...totals.map((_, at) => `let total${at} = 0;`),
    `for (let unit = 0; unit < ${program.units[axis]}; unit++) {`,
    ...define(false),
    ...stores.map(([target, value]) => `${slot(target)} = ${nameOf(value)};`),
    ...totals.map(([, value], at) => `total${at} += ${nameOf(value)};`),
    '}',
    ...totals.map(([target], at) => `${slot(target)} = total${at};`),
    '} };',
  ];
  return evaluateSource(lines.join('\n'), { ...FUNCTIONS, nodes }) as (bundle: ChainMemory) => void;
}
