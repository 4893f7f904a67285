/** What can be done to a whole expression: search, substitute, subtract and differentiate. */
import {
  add,
  choose,
  divide,
  is,
  less,
  log,
  logQuotient,
  multiply,
  negate,
  overOf,
  partsOf,
  pick,
  product,
  rebuild,
  subtract,
  sum,
  total,
  type Expression,
  type Node,
  type Side,
} from './expression.js';

export type Rewrite = (expression: Expression) => Expression;

/** New values for some fields. */
export type Changes = ReadonlyMap<Node, Expression>;

/** Each node once, after its operands. The search stays out of a node that `isLeaf`. */
export function nodesOf(
  roots: readonly Expression[],
  isLeaf: (node: Node) => boolean = () => false,
): Node[] {
  const found = new Set<Node>();
  const visit = (expression: Expression): void => {
    if (typeof expression === 'number' || found.has(expression)) return;
    if (!isLeaf(expression)) expression.operands.forEach(visit);
    found.add(expression);
  };
  roots.forEach(visit);
  return [...found];
}

const fieldsWithin = new WeakMap<Node, ReadonlySet<Node>>();

/** The fields that an expression reads. */
export function fieldsOf(expression: Expression): ReadonlySet<Node> {
  if (typeof expression === 'number') return new Set();
  const fields =
    fieldsWithin.get(expression) ??
    new Set(nodesOf([expression]).filter((node) => is(node, 'field')));
  fieldsWithin.set(expression, fields);
  return fields;
}

export function dependsOn(expression: Expression, fields: readonly Node[]): boolean {
  return fields.some((field) => fieldsOf(expression).has(field));
}

/** A recursion over expressions that takes each node once. */
export function recursion(
  ofNode: (node: Node, recur: Rewrite) => Expression,
  ofNumber: (value: number) => number = (value) => value,
): Rewrite {
  const done = new Map<Node, Expression>();
  const recur: Rewrite = (expression) => {
    if (typeof expression === 'number') return ofNumber(expression);
    const result = done.get(expression) ?? ofNode(expression, recur);
    done.set(expression, result);
    return result;
  };
  return recur;
}

export function substitution(changes: Changes): Rewrite {
  return recursion((node, recur) => changes.get(node) ?? rebuild(node, node.operands.map(recur)));
}

/** The expression when a discrete variable has this value. */
export function given(variable: Node, value: number): Rewrite {
  return substitution(new Map([[variable, value]]));
}

/** Of an expression that holds only data. */
export function valueAt(expression: Expression, unit: number): number {
  if (typeof expression === 'number') return expression;
  if (expression.values) return expression.values[unit];
  const [index] = expression.operands;
  if (is(expression, 'pick')) return valueAt(expression.operands[1 + valueAt(index, unit)], unit);
  const operands = expression.operands.map((operand) => valueAt(operand, unit));
  return rebuild(expression, operands) as number;
}

/** The sum of one side's terms. All products share one logarithm, and all sums one accumulator. */
export function addLogarithms(terms: readonly Expression[]): Expression {
  const parts = terms.filter((term) => is(term, 'logQuotient')).map(partsOf);
  const sums = terms.filter((term) => is(term, 'sum'));
  const ofKind = (kind: number): Expression => {
    // What varies over one side comes first, and so is added once for each unit.
    const own = sums.map(({ operands }) => operands[kind]);
    return add(...own.sort((first, second) => overOf(first) - overOf(second)));
  };
  return add(
    logQuotient(
      parts.flatMap(([above]) => above),
      parts.flatMap(([, below]) => below),
    ),
    sums.length > 0 ? sum(sums[0].over as Side, [...sums[0].operands.keys()].map(ofKind)) : 0,
    ...terms.filter((term) => !is(term, 'logQuotient') && !is(term, 'sum')),
  );
}

/**
 * One expression less another of the same shape, taken term by term. Logarithms become that of a
 * ratio, so no two large numbers are subtracted, and half of the logarithms are saved.
 */
export function difference(after: Expression, before: Expression): Expression {
  if (after === before) return 0;
  if (typeof after === 'number' || !is(before, after.operation)) return subtract(after, before);
  const [[first, second], [oldFirst, oldSecond]] = [after.operands, before.operands];
  const each = (): Expression[] =>
    after.operands.map((operand, index) => difference(operand, before.operands[index]));
  const { operation } = after;
  const isOverSameUnits = operation === 'total' && after.detail === before.detail;
  if (operation === 'add' || operation === 'subtract' || operation === 'sum' || isOverSameUnits)
    return rebuild(after, each());
  if (operation === 'multiply' && first === oldFirst)
    return multiply(first, difference(second, oldSecond));
  if (operation === 'pick' && first === oldFirst) return pick(first, each().slice(1));
  if (operation === 'log') return log(divide(first, oldFirst));
  if (operation !== 'logQuotient') return subtract(after, before);
  const [[above, below], [oldAbove, oldBelow]] = [partsOf(after), partsOf(before)];
  return logQuotient([...above, ...oldBelow], [...oldAbove, ...below]);
}

/** A `difference` without the factors that it leaves as they were, so that their responses are skipped. */
export function withoutCommonFactors(change: Expression): Expression {
  return recursion((node, recur) => {
    if (!is(node, 'logQuotient')) return rebuild(node, node.operands.map(recur));
    const [above, below] = partsOf(node);
    const without = (own: Node[], other: Node[]): Expression[] =>
      own.map(({ over, operands }, pair) =>
        product(
          over as Side,
          operands.map((factor, kind) => (factor === other.at(pair)?.operands[kind] ? 1 : factor)),
        ),
      );
    return logQuotient(without(above, below), without(below, above));
  })(change);
}

/** With respect to one field, at each of its units. That of a `product` is its logarithm's. */
export function derivative(by: Node): Rewrite {
  return recursion(
    (node, recur) => (node === by ? 1 : chainRule(node, node.operands.map(recur))),
    () => 0,
  );
}

function chainRule(node: Node, slopes: Expression[]): Expression {
  if (slopes.every((slope) => slope === 0)) return 0;
  const [[left, right], [ofLeft, ofRight]] = [node.operands, slopes];
  switch (node.operation) {
    case 'add':
    case 'subtract':
    case 'sum':
      return rebuild(node, slopes);
    case 'multiply':
      return add(multiply(ofLeft, right), multiply(left, ofRight));
    case 'divide':
      return divide(subtract(ofLeft, multiply(node, ofRight)), right);
    case 'min':
      return choose(less(left, right), ofLeft, ofRight);
    case 'max':
      return choose(less(left, right), ofRight, ofLeft);
    case 'exp':
      return multiply(node, ofLeft);
    case 'log':
      return divide(ofLeft, left);
    case 'sqrt':
      return divide(ofLeft, multiply(2, node));
    case 'abs':
      return choose(less(left, 0), negate(ofLeft), ofLeft);
    case 'less':
    case 'equal':
      return 0;
    case 'pick':
      return pick(left, slopes.slice(1));
    case 'total':
      return total(node.detail as Side, ofLeft);
    case 'product':
      return sum(
        node.over as Side,
        slopes.map((slope, kind) => multiply(slope, divide(1, node.operands[kind]))),
      );
    case 'logQuotient':
      return subtract(add(...slopes.slice(0, node.detail)), add(...slopes.slice(node.detail)));
    default:
      throw new Error(`A ${node.operation} has no derivative.`);
  }
}
