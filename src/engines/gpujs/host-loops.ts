/** Prints the loops over units as JavaScript, in float64. No name in a model reaches the source. */
import { TABLES } from '../../math/fast-math.js';
import { nodesOf } from '../../model/algebra.js';
import { GLOBAL, type Expression, type Node } from '../../model/expression.js';
import type { Program, UnitLoop } from '../../model/sweep/program.js';
import { offsetOf, RANDOM_WORDS, type ChainMemory } from '../program/memory.js';

/** Runs one chain. `random` is `[word][chain]`, and the chain's numbers begin at `base`. */
type Printed = (
  values: Float64Array,
  base: number,
  random: Int32Array,
  chain: number,
  chains: number,
  inputs: Inputs,
) => void;

/** All that is particular to one loop. Loops of one shape share their code, so V8 compiles it once. */
interface Inputs {
  readonly units: number;
  readonly offsets: Int32Array;
  readonly numbers: Float64Array;
  readonly data: readonly (Float64Array | undefined)[];
}

const bySource = new Map<string, Printed>();

type Formula = (...operands: string[]) => string;

/** They serve the kernels too. */
export const FORMULAS: Partial<Record<Node['operation'], Formula>> = {
  add: (left, right) => `${left} + ${right}`,
  subtract: (left, right) => `${left} - ${right}`,
  multiply: (left, right) => `${left} * ${right}`,
  divide: (left, right) => `${left} / ${right}`,
  min: (left, right) => `${right} < ${left} ? ${right} : ${left}`,
  max: (left, right) => `${left} < ${right} ? ${right} : ${left}`,
  less: (left, right) => `${left} < ${right} ? 1 : 0`,
  equal: (left, right) => `${left} === ${right} ? 1 : 0`,
  pick: (condition, ifNot, ifSo) => `${condition} !== 0 ? ${ifSo} : ${ifNot}`,
  lookup: (index, ...options) =>
    options.map((option, at) => `(${index} === ${at} ? ${option} : 0)`).join(' + '),
  exp: (value) => `Math.exp(${value})`,
  log: (value) => `Math.log(${value})`,
  sqrt: (value) => `Math.sqrt(${value})`,
  abs: (value) => `Math.abs(${value})`,
};

/**
 * V8 inlines only a few calls in a function, and boxes the numbers of the rest. So the `exp` and `log`
 * of src/math/fast-math.ts are written out, as is a step of xoshiro128+.
 */
const WRITTEN_OUT: Partial<Record<Node['operation'], Formula>> = {
  exp: (name, value) => `
    rest = ${value} < -700 ? -700 : ${value} > 700 ? 700 : ${value};
    step = Math.floor(rest * 92.33248261689366 + 0.5) | 0;
    rest -= step * 0.010830424696249145;
    const ${name} = POWERS[(step >> 6) + 1023] * ROOTS[step & 63] *
      (1 + rest * (1 + rest * (0.5 + rest * (1 / 6 + rest * (1 / 24)))));`,
  log: (name, value) => `
    FLOAT[0] = ${value};
    power = Math.min((HALVES[1] >> 20) & 2047, 2046);
    step = (HALVES[1] >> 12) & 255;
    rest = ${value} * POWERS[2046 - power] * INVERSES[step] - 1;
    const ${name} = (power - 1023) * Math.LN2 + LOGARITHMS[step] +
      rest * (1 - rest * (0.5 - rest * (1 / 3 - rest * 0.25)));`,
  uniform: (name) => `
    const ${name} = ((word0 + word3) | 0) * ${2 ** -32} + ${0.5 + 2 ** -33};
    step = word1 << 9;
    word2 ^= word0; word3 ^= word1; word1 ^= word2; word0 ^= word3; word2 ^= step;
    word3 = (word3 << 11) | (word3 >>> 21);`,
  less: (name, left, right) => `const ${name} = +(${left} < ${right});`,
  equal: (name, left, right) => `const ${name} = +(${left} === ${right});`,
};

/** Gives what runs the loop for all of a memory's chains. */
export function compileUnitLoop(
  program: Program,
  loop: UnitLoop,
): (memory: ChainMemory) => () => void {
  const { source, inputs } = printUnitLoop(program, loop);
  const run = bySource.get(source) ?? (evaluateSource(source, TABLES) as Printed);
  bySource.set(source, run);
  return ({ values, random, chains, strides }) => {
    const words = new Int32Array(random.buffer);
    return () => {
      for (let chain = 0; chain < chains; chain++)
        run(values as Float64Array, chain * strides.chain, words, chain, chains, inputs);
    };
  };
}

function printUnitLoop(
  program: Program,
  { axis, stores, totals }: UnitLoop,
): { source: string; inputs: Inputs } {
  const results = [...stores, ...totals];
  const nodes = nodesOf(results.map(([, value]) => value));
  const having = (operation: Node['operation']): Node[] =>
    nodes.filter((node) => node.operation === operation);
  const fields = [...having('field'), ...results.map(([target]) => target)];
  const places = new Map(nodes.map((node, index) => [node, index]));
  const numbers: number[] = [];
  const nameOf = (value: Expression): string =>
    typeof value === 'number'
      ? `number${numbers.push(value) - 1}`
      : `value${places.get(value) ?? ''}`;
  const slot = (field: Node, unit = 'unit'): string =>
    `values[at${fields.indexOf(field)}${field.over === GLOBAL ? '' : ` + ${unit}`}]`;

  const define = (node: Node): string => {
    const [name, { operation, operands }] = [nameOf(node), node];
    const names = operands.map(nameOf);
    if (operation === 'field') return `const ${name} = ${slot(node)};`;
    if (operation === 'data') return `const ${name} = ${name}s[unit];`;
    if (operation === 'gather')
      return `const ${name} = ${slot(operands[0] as Node, `(${names[1]} | 0)`)};`;
    if (operation === 'preceding') return `const ${name} = ${name}s; ${name}s += ${names[0]};`;
    return (
      WRITTEN_OUT[operation]?.(name, ...names) ??
      `const ${name} = ${FORMULAS[operation]?.(...names) ?? ''};`
    );
  };
  const each = <Value>(
    list: readonly Value[],
    line: (value: Value, index: number) => string,
  ): string => list.map(line).join('\n');
  const words = having('uniform').length > 0 ? [...new Array<unknown>(RANDOM_WORDS).keys()] : [];

  const body = `
    ${each(words, (word) => `let word${word} = random[${word} * chains + chain];`)}
    ${each(
      nodes.filter(({ over }) => over === GLOBAL),
      define,
    )}
    ${each(having('preceding'), (node) => `let ${nameOf(node)}s = 0;`)}
    ${each(totals, (_, index) => `let total${index} = 0;`)}
    for (let unit = 0; unit < units; unit++) {
      ${each(
        nodes.filter(({ over }) => over !== GLOBAL),
        define,
      )}
      ${each(stores, ([target, value]) => `${slot(target)} = ${nameOf(value)};`)}
      ${each(totals, ([, value], index) => `total${index} += ${nameOf(value)};`)}
    }
    ${each(totals, ([target], index) => `${slot(target)} = total${index};`)}
    ${each(words, (word) => `random[${word} * chains + chain] = word${word};`)}`;
  const source = `return function (values, base, random, chain, chains, { units, offsets, numbers, data }) {
    let rest = 0, step = 0, power = 0;
    ${each(fields, (_, index) => `const at${index} = (base + offsets[${index}]) | 0;`)}
    ${each(numbers, (_, index) => `const number${index} = numbers[${index}];`)}
    ${each(having('data'), (node, index) => `const ${nameOf(node)}s = data[${index}];`)}
    ${body}
  };`;
  const inputs = {
    units: program.units[axis],
    offsets: Int32Array.from(fields, (field) => offsetOf(program, field)),
    numbers: Float64Array.from(numbers),
    data: having('data').map(({ values }) => values),
  };
  return { source, inputs };
}

/** Runs the body of a function. */
export function evaluateSource(source: string, values: Record<string, unknown> = {}): unknown {
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- It holds no text from outside this folder.
  const run = new Function(...Object.keys(values), source) as (...values: unknown[]) => unknown;
  return run(...Object.values(values));
}
