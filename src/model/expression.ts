/**
 * Arithmetic as plain data. Equal expressions are one object, so what they share is computed once,
 * and constants fold as an expression is built.
 */

/** What a value varies over, as bits. A response varies over both sides. */
export const GLOBAL = 0;
export const RESPONDENTS = 1;
export const ITEMS = 2;
export const RESPONSES = 3;

export type Side = typeof RESPONDENTS | typeof ITEMS;
export type Axis = typeof GLOBAL | Side;

export const SIDES: readonly Side[] = [RESPONDENTS, ITEMS];

export function otherSide(side: Side): Side {
  return side === RESPONDENTS ? ITEMS : RESPONDENTS;
}

export const ARITHMETIC = {
  add: (left: number, right: number) => left + right,
  subtract: (left: number, right: number) => left - right,
  multiply: (left: number, right: number) => left * right,
  divide: (left: number, right: number) => left / right,
  min: Math.min,
  max: Math.max,
  less: (left: number, right: number) => Number(left < right),
  equal: (left: number, right: number) => Number(left === right),
  exp: Math.exp,
  log: Math.log,
  sqrt: Math.sqrt,
  abs: Math.abs,
} satisfies Record<string, (left: number, right: number) => number>;

export type Arithmetic = keyof typeof ARITHMETIC;

/**
 * A `field` is stored for each chain, `data` is the same in all, a `uniform` is drawn afresh, and a
 * `number` is the response itself.
 */
type Leaf = 'field' | 'data' | 'uniform' | 'number';

/** Each has a function below, which says what it is. */
type Structure =
  'pick' | 'lookup' | 'gather' | 'total' | 'preceding' | 'sum' | 'product' | 'logQuotient';

export interface Node {
  readonly id: number;
  readonly operation: Arithmetic | Leaf | Structure;
  readonly over: number;
  readonly operands: readonly Expression[];
  /** The side of a `total`; how many of a `logQuotient`'s products are above the line. */
  readonly detail: number;
  /** Of `data`, by unit. */
  readonly values?: Float64Array;
}

export type Expression = number | Node;

export function is<Operation extends Node['operation']>(
  expression: Expression,
  operation: Operation,
): expression is Node & { readonly operation: Operation } {
  return typeof expression !== 'number' && expression.operation === operation;
}

export function overOf(expression: Expression): number {
  return typeof expression === 'number' ? GLOBAL : expression.over;
}

let nodesMade = 0;

/** The nodes made from each, by operation and operands. They go when it does. */
const madeFrom = new WeakMap<Node, Map<string, Node>>();

function intern(
  operation: Node['operation'],
  operands: readonly Expression[],
  over = operands.reduce<number>((bits, operand) => bits | overOf(operand), GLOBAL),
  detail = 0,
  create = (): Node => ({ id: nodesMade++, operation, over, operands, detail }),
): Node {
  const owner = operands.find((operand) => typeof operand !== 'number');
  if (owner === undefined) return create();
  let key = `${operation} ${over} ${detail}`;
  for (const operand of operands)
    key += typeof operand === 'number' ? ` ${operand}` : ` #${operand.id}`;
  const made = madeFrom.get(owner) ?? new Map<string, Node>();
  const node = made.get(key) ?? create();
  madeFrom.set(owner, made.set(key, node));
  return node;
}

/** Lets expressions be built on nodes that were cloned from another process. */
export function adopt(nodes: readonly Node[]): void {
  for (const node of nodes) {
    nodesMade = Math.max(nodesMade, node.id + 1);
    intern(node.operation, node.operands, node.over, node.detail, () => node);
  }
}

export function field(over: Axis): Node {
  return intern('field', [], over);
}

/** Strictly between 0 and 1, and independent for each unit. */
export function uniform(over: Axis): Node {
  return intern('uniform', [], over);
}

export function responseNumber(): Node {
  return intern('number', [], RESPONSES);
}

/** A number for each unit. If they are all the same, it is that number. */
export function data(over: Axis, values: ArrayLike<number>): Expression {
  const own = Float64Array.from(values);
  if (own.every((value) => value === own[0])) return own.at(0) ?? 0;
  return { ...intern('data', [], over), values: own };
}

function apply(operation: Arithmetic, ...operands: Expression[]): Expression {
  const [left, right] = operands;
  if (operands.every((operand) => typeof operand === 'number'))
    return ARITHMETIC[operation](left as number, right as number);
  if (operation === 'add' && left === 0) return right;
  if ((operation === 'add' || operation === 'subtract') && right === 0) return left;
  if (operation === 'subtract' && left === right) return 0;
  if (operation === 'multiply' && (left === 0 || right === 0)) return 0;
  if (operation === 'multiply' && left === 1) return right;
  if ((operation === 'multiply' || operation === 'divide') && right === 1) return left;
  if (operation === 'divide' && left === 0) return 0;
  if ((operation === 'log' && is(left, 'exp')) || (operation === 'exp' && is(left, 'log')))
    return left.operands[0];
  return intern(operation, operands);
}

type Unary = (value: Expression) => Expression;
type Binary = (left: Expression, right: Expression) => Expression;
type Variadic = (...values: Expression[]) => Expression;

/** A longer sum is taken in halves, so that no search of it runs out of stack. */
const LONGEST_CHAIN = 512;

export const add: Variadic = (...terms) =>
  terms.length > LONGEST_CHAIN
    ? apply('add', add(...terms.splice(0, terms.length >> 1)), add(...terms))
    : terms.reduce((sum, term) => apply('add', sum, term), 0);
export const multiply: Variadic = (...factors) =>
  factors.reduce((product, factor) => apply('multiply', product, factor), 1);
export const max: Variadic = (...values) => values.reduce((most, next) => apply('max', most, next));
export const min: Binary = (left, right) => apply('min', left, right);
export const subtract: Binary = (left, right) => apply('subtract', left, right);
export const divide: Binary = (left, right) => apply('divide', left, right);
export const exp: Unary = (value) => apply('exp', value);
export const log: Unary = (value) => apply('log', value);
export const sqrt: Unary = (value) => apply('sqrt', value);
export const abs: Unary = (value) => apply('abs', value);
export const negate: Unary = (value) => subtract(0, value);
export const square: Unary = (value) => multiply(value, value);

/** Conditions are 1 or 0, so `multiply` is "and". Nothing is less than NaN, nor more. */
export const less: Binary = (left, right) => apply('less', left, right);
export const equal: Binary = (left, right) => apply('equal', left, right);
export const not: Unary = (condition) => equal(condition, 0);

/** The option at `index`, counted from 0. */
export function pick(index: Expression, options: readonly Expression[]): Expression {
  if (typeof index === 'number') return options[index];
  if (options.every((option) => option === options[0])) return options[0];
  return intern('pick', [index, ...options]);
}

export function choose(condition: Expression, ifSo: Expression, ifNot: Expression): Expression {
  return pick(condition, [ifNot, ifSo]);
}

export function sigmoid(logit: Expression): Expression {
  const weight = exp(logit);
  return divide(weight, add(1, weight));
}

/** p / (1 − p). That of a sigmoid loses no precision near 1. */
export function odds(chance: Expression): Expression {
  if (is(chance, 'divide') && chance.operands[1] === add(1, chance.operands[0]))
    return chance.operands[0];
  return divide(chance, subtract(1, chance));
}

/** 1 − p, without a subtraction wherever p's form allows. That keeps its precision, and its factors. */
export function complement(chance: Expression): Expression {
  const plain = subtract(1, chance);
  if (typeof chance === 'number') return plain;
  const { operation, operands } = chance;
  const [left, right] = operands;
  if (operation === 'subtract' && left === 1) return right;
  if (operation === 'pick') return pick(left, operands.slice(1).map(complement));
  if (operation === 'divide') {
    // (x + y) / (x + z) leaves (z − y) / (x + z).
    const [above, below] = operands.map(termsOf);
    const shared = above.find((term) => below.includes(term));
    if (shared === undefined) return plain;
    const [y, z] = [above, below].map((terms) => add(...terms.toSpliced(terms.indexOf(shared), 1)));
    return divide(z === 1 ? complement(y) : subtract(z, y), right);
  }
  if (operation !== 'add') return plain;
  // x + (1 − x)·y leaves (1 − x)·(1 − y).
  for (const [x, rest] of [operands, [right, left]]) {
    const at = is(rest, 'multiply') ? rest.operands.indexOf(subtract(1, x)) : -1;
    if (at >= 0) return multiply(complement(x), complement((rest as Node).operands[1 - at]));
  }
  return plain;
}

function termsOf(value: Expression): Expression[] {
  return is(value, 'add') ? value.operands.flatMap(termsOf) : [value];
}

/** The chances of 0 and of 1, from that of 1. */
export function bothChances(chance: Expression): Expression[] {
  return [complement(chance), chance];
}

export function normalised(weights: readonly Expression[]): Expression[] {
  const whole = add(...weights);
  return weights.map((weight) => divide(weight, whole));
}

/** A `pick` by one side's data among fields of the other, which lie end to end in a chain's state. */
export function lookup(index: Expression, fields: readonly Expression[]): Expression {
  return intern('lookup', [index, ...fields]);
}

/** A field's value at another unit of its side, whose index is data. */
export function gather(source: Expression, index: Expression): Expression {
  return intern('gather', [source, index]);
}

/** Over all of a side's units. */
export function total(side: Axis, value: Expression): Expression {
  return value === 0 || side === GLOBAL ? value : intern('total', [value], GLOBAL, side);
}

/** For each unit, the total over those before it. */
export function preceding(side: Side, value: Expression): Expression {
  return intern('preceding', [value], side);
}

/** For each unit of a side, the sum over its responses. There is a term for each kind of response. */
export function sum(side: Side, terms: readonly Expression[]): Expression {
  return terms.every((term) => term === 0) ? 0 : intern('sum', terms, side);
}

/** Like `sum`, for factors of at least 1. It may be beyond any float, so only `logQuotient` takes it. */
export function product(side: Side, factors: readonly Expression[]): Expression {
  return factors.every((factor) => factor === 1) ? 1 : intern('product', factors, side);
}

/** The logarithm of some products over some others. */
export function logQuotient(
  above: readonly Expression[],
  below: readonly Expression[],
): Expression {
  const [top, bottom] = [above.filter((each) => each !== 1), below.filter((each) => each !== 1)];
  for (const shared of [...top]) {
    if (!bottom.includes(shared)) continue;
    top.splice(top.indexOf(shared), 1);
    bottom.splice(bottom.indexOf(shared), 1);
  }
  const operands = [...top, ...bottom];
  return operands.length === 0 ? 0 : intern('logQuotient', operands, undefined, top.length);
}

export function partsOf({ operands, detail }: Node): [above: Node[], below: Node[]] {
  return [operands.slice(0, detail) as Node[], operands.slice(detail) as Node[]];
}

/** The same operation on other operands. */
export function rebuild(node: Node, operands: Expression[]): Expression {
  if (operands.every((operand, index) => operand === node.operands[index])) return node;
  const { operation, detail } = node;
  const side = node.over as Side;
  switch (operation) {
    case 'pick':
      return pick(operands[0], operands.slice(1));
    case 'lookup':
      return lookup(operands[0], operands.slice(1));
    case 'gather':
      return gather(operands[0], operands[1]);
    case 'total':
      return total(detail as Side, operands[0]);
    case 'preceding':
      return preceding(side, operands[0]);
    case 'sum':
      return sum(side, operands);
    case 'product':
      return product(side, operands);
    case 'logQuotient':
      return logQuotient(operands.slice(0, detail), operands.slice(detail));
    default:
      return apply(operation as Arithmetic, ...operands);
  }
}
