/** Prints expressions as a JavaScript loop, in float64. No name in a model reaches the source. */
import { nodesOf } from '../model/algebra.js';
import { is, type Expression, type Node } from '../model/expression.js';

export type Row = Float32Array | Float64Array;

/** Some responses, or cells that could have one. */
export interface Cells {
  readonly respondent: ArrayLike<number>;
  readonly item: ArrayLike<number>;
  readonly numbers?: ArrayLike<number>;
}

/** Fills `count` places of each output. Without cells, a response that is a `number` is given here. */
export type Fill = (count: number, firstCell?: number, number?: number) => void;

type Loop = (inputs: readonly Row[], outputs: readonly Row[], cells?: Cells) => Fill;

/** Where an input's row is read: in step with the outputs, at the cell, or at its respondent or item. */
export type Index = 'place' | 'cell' | 'respondent' | 'item';

type Formula = (...operands: string[]) => string;

/** They serve gpujs's printers too. */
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

export function printLoop(
  inputs: readonly Expression[],
  outputs: readonly Expression[],
  indexOf: (input: Node) => Index = () => 'place',
): string {
  const rows = new Map<Expression, string>(
    inputs.flatMap((input, at) => (typeof input === 'number' ? [] : [[input, `inputs[${at}]`]])),
  );
  const nodes = nodesOf(outputs, (node) => rows.has(node));
  const numbers = new Map(nodes.map((node, at) => [node, at]));
  const name = (value: Expression): string =>
    typeof value === 'number' ? `(${value})` : `v${numbers.get(value) as number}`;

  const before = outputs.map((_, at) => `const output${at} = outputs[${at}];`);
  const lines = new Map<Node, string>();
  /** Prints a node's line, after those of the operands that it reads. */
  const read = (value: Expression): string => {
    if (typeof value !== 'number' && !lines.has(value)) lines.set(value, formulaOf(value));
    return name(value);
  };
  const formulaOf = (node: Node): string => {
    const [first, ...rest] = node.operands;
    const table = `table${name(node)}`;
    if (rows.has(node)) {
      before.push(`const ${table} = ${rows.get(node) as string};`);
      return `${table}[${indexOf(node)}]`;
    }
    if (is(node, 'pick')) {
      const indices = new Set(rest.map((option) => rows.has(option) && indexOf(option as Node)));
      const [index] = indices;
      if (indices.size > 1 || !index)
        return rest
          .map(read)
          .reduce((others, own, at) => `${read(first)} === ${at} ? ${own} : ${others}`);
      // Only the row that is picked is read.
      before.push(`const ${table} = [${rest.map((option) => rows.get(option)).join()}];`);
      return `${table}[${read(first)} | 0][${index}]`;
    }
    if (is(node, 'number')) return 'cells ? cells.numbers[cell] : number';
    // This takes no branch, which the processor could not foresee.
    if (is(node, 'equal')) return `+(${read(first)} === ${read(rest[0])})`;
    const formula = FORMULAS[node.operation];
    if (formula === undefined) throw new Error(`A check cannot compute a ${node.operation}.`);
    return formula(...node.operands.map(read));
  };
  const stores = outputs.map((output, at) => `output${at}[place] = ${read(output)};`);

  const indices = nodes.filter((node) => rows.has(node)).map(indexOf);
  const sides = (['respondent', 'item'] as const).filter((side) => indices.includes(side));
  return `return (inputs, outputs, cells) => {
    ${before.join('\n')}
    ${sides.map((side) => `const ${side}s = cells.${side};`).join('\n')}
    return (count, firstCell = 0, number = 0) => { for (let place = 0; place < count; place++) {
      const cell = firstCell + place;
      ${sides.map((side) => `const ${side} = ${side}s[cell];`).join('\n')}
      ${[...lines].map(([node, formula]) => `const ${name(node)} = ${formula};`).join('\n')}
      ${stores.join('\n')}
    } };
  };`;
}

let loopsCompiled = 0;

/**
 * V8 takes the rows as constants if a loop is given them only once. The number keeps it from sharing
 * the code of an equal source, which would count as a second time.
 */
export function compileLoop(source: string): Loop {
  return evaluateSource(`${source} // ${loopsCompiled++}`) as Loop;
}

/** Runs the body of a function. */
export function evaluateSource(source: string, values: Record<string, unknown> = {}): unknown {
  // eslint-disable-next-line @typescript-eslint/no-implied-eval -- It holds no text from outside this folder.
  const run = new Function(...Object.keys(values), source) as (...values: unknown[]) => unknown;
  return run(...Object.values(values));
}
