/**
 * A row's or a column's log-likelihood, in the form that is cheapest to compute. A response's chance
 * is cut into factors. Those that vary over one side leave the loop over responses, and those of the
 * form 1 + x are multiplied, so that a line takes one logarithm. docs/internals/statements.md has an example.
 */
import { dependsOn, derivative, given, nodesOf } from './algebra.js';
import {
  add,
  choose,
  complement,
  divide,
  equal,
  exp,
  GLOBAL,
  is,
  ITEMS,
  log,
  logQuotient,
  multiply,
  otherSide,
  overOf,
  pick,
  product,
  RESPONDENTS,
  RESPONSES,
  sum,
  type Expression,
  type Node,
  type Side,
} from './expression.js';
import type { Kinds } from './kinds.js';

/** Each factor with its power, which is a whole number. */
type Factors = ReadonlyMap<Expression, number>;

function times(left: Factors, right: Factors, power = 1): Factors {
  const all = new Map(left);
  for (const [factor, own] of right) all.set(factor, (all.get(factor) ?? 0) + power * own);
  return new Map([...all].filter(([factor, own]) => factor !== 1 && own !== 0));
}

function alone(factor: Expression): Factors {
  return times(new Map(), new Map([[factor, 1]]));
}

function factorsOf(expression: Expression): Factors {
  if (typeof expression === 'number') return alone(expression);
  const { operation, operands, over } = expression;
  const [left, right] = operands;
  if (operation === 'multiply') return times(factorsOf(left), factorsOf(right));
  if (operation === 'divide') return times(factorsOf(left), factorsOf(right), -1);
  if (operation === 'subtract' && left === 1 && complement(right) !== expression)
    return factorsOf(complement(right));
  if (over !== RESPONSES) return alone(expression);
  // The pieces of one curve take a single logarithm.
  if (operation === 'pick' && !(is(left, 'less') && left.over === RESPONSES))
    return factorsOfPick(left, operands.slice(1));
  if (operation === 'exp' && (is(left, 'add') || is(left, 'subtract'))) {
    const [first, second] = left.operands.map((term) => factorsOf(exp(term)));
    if (left.operands.every((term) => overOf(term) !== RESPONSES))
      return times(first, second, is(left, 'add') ? 1 : -1);
  }
  if (operation !== 'add') return alone(expression);
  // x + y = y·(1 + x / y), for the term y that is simpler, and never 0.
  const positive = [right, left].filter(isPositive);
  const unit = positive.find((term) => overOf(term) !== RESPONSES) ?? positive.at(0);
  if (unit === undefined) return alone(expression);
  const rest = times(factorsOf(unit === right ? left : right), factorsOf(unit), -1);
  return times(factorsOf(unit), alone(add(1, multiplyOut(rest))));
}

/** What the options share stands once. Each of their other factors is 1 unless it is picked. */
function factorsOfPick(index: Expression, options: readonly Expression[]): Factors {
  const each = options.map(factorsOf);
  const shared: Factors = new Map(
    [...each[0]].filter(([factor, power]) => each.every((own) => own.get(factor) === power)),
  );
  const masked = each.flatMap((own, option) =>
    [...times(own, shared, -1)].map(([factor, power]): [Expression, number] => {
      const isPicked = equal(index, option);
      if (!isAtLeastOne(factor)) return [choose(isPicked, factor, 1), power];
      return [add(1, multiplyOut(times(factorsOf(factor.operands[1]), alone(isPicked)))), power];
    }),
  );
  return times(shared, new Map(masked));
}

/** The factors of each side are multiplied first, which is done once for each unit. */
function multiplyOut(factors: Factors): Expression {
  const part = (axes: readonly number[]): Expression => {
    const withSign = (sign: number): Expression[] =>
      [...factors].flatMap(([factor, power]) =>
        axes.includes(overOf(factor))
          ? new Array<Expression>(Math.max(0, sign * power)).fill(factor)
          : [],
      );
    return divide(multiply(...withSign(1)), multiply(...withSign(-1)));
  };
  return multiply(part([GLOBAL, RESPONDENTS]), part([ITEMS]), part([RESPONSES]));
}

/** The same value, without the factors that stand both above and below the line. */
export function cancelled(expression: Expression): Expression {
  return multiplyOut(factorsOf(expression));
}

/** The slope of a chance's logarithm. Slopes by several fields share their divisions. */
export function scoreOf(chance: Expression, by: Node): Expression {
  const slope = derivative(by);
  const terms = [...factorsOf(chance)]
    .filter(([factor]) => dependsOn(factor, [by]))
    .map(([factor, power]) =>
      is(factor, 'exp')
        ? multiply(power, slope(log(factor)))
        : multiply(slope(factor), divide(power, factor)),
    );
  // What varies over one side comes first, and so is added once for each unit.
  return add(...terms.sort((first, second) => overOf(first) - overOf(second)));
}

function isPositive(expression: Expression): boolean {
  if (typeof expression === 'number') return expression > 0;
  const { operation, operands } = expression;
  if (operation === 'add' || operation === 'max')
    return operands.some(isPositive) && operands.every(isNeverNegative);
  if (operation === 'multiply' || operation === 'divide') return operands.every(isPositive);
  return operation === 'exp' || (expression.values?.every((value) => value > 0) ?? false);
}

function isNeverNegative(expression: Expression): boolean {
  if (typeof expression === 'number') return expression >= 0;
  const { operation, operands, values } = expression;
  if (['add', 'multiply', 'divide', 'min', 'max'].includes(operation))
    return operands.every(isNeverNegative);
  if (values) return values.every((value) => value >= 0);
  return ['exp', 'abs', 'sqrt', 'less', 'equal'].includes(operation);
}

function isAtLeastOne(factor: Expression): factor is Node {
  return is(factor, 'add') && factor.operands[0] === 1 && isNeverNegative(factor.operands[1]);
}

/** Of a logarithm that a respondent picks, a term for each option, so that each class's items step alone. */
function apart(logarithm: Expression): Expression[] {
  if (!is(logarithm, 'pick') || overOf(logarithm.operands[0]) !== RESPONDENTS) return [logarithm];
  const [index, ...options] = logarithm.operands;
  return options.map((option, value) => choose(equal(index, value), option, 0));
}

/** The largest parts of some expressions that vary over one side at most. */
export function leavesOf(expressions: readonly Expression[]): Node[] {
  const isLeaf = (node: Node): boolean => node.over !== RESPONSES;
  return nodesOf(expressions, isLeaf).filter(isLeaf);
}

/** Whether a unit of this side only picks among chances of the other's, whose logarithms can then be tabled. */
function isLookUp(chance: Expression, side: Side): chance is Node {
  if (!is(chance, 'pick')) return false;
  const [index, ...options] = chance.operands;
  return overOf(index) === side && options.every((option) => overOf(option) === otherSide(side));
}

/** A line's log-likelihood as one sum. Given the unit's discrete variables, tables hold most of its logarithms. */
export function lookedUp({ chances }: Kinds, side: Side): Expression {
  const logOf = (chance: Expression): Expression =>
    is(chance, 'pick') ? pick(chance.operands[0], chance.operands.slice(1).map(log)) : log(chance);
  return sum(side, chances.map(logOf));
}

/** The one condition through which a factor sees the other side, if there is such. */
function conditionIn(factor: Expression, side: Side): Node | undefined {
  const isCondition = (node: Node): boolean =>
    is(node, 'equal') && !nodesOf([node]).some((each) => is(each, 'field') && each.over === side);
  const isLeaf = (node: Node): boolean => node.over !== RESPONSES || isCondition(node);
  const seen = nodesOf([factor], isLeaf).filter(
    (node) => isLeaf(node) && node.over & otherSide(side),
  );
  return seen.length === 1 && isCondition(seen[0]) ? seen[0] : undefined;
}

/** Terms that add up to each unit's log-likelihood. A step leaves out those that it cannot change. */
export function lineTerms(kinds: Kinds, side: Side): Expression[] {
  if (kinds.chances.every((chance) => isLookUp(chance, side))) return [lookedUp(kinds, side)];
  const filled = (value: Expression): Expression[] => kinds.chances.map(() => value);
  const counted = new Map<Expression, number[]>();
  const multiplied = new Map<string, Expression[]>();
  const terms: Expression[] = [];

  kinds.chances.forEach((chance, kind) => {
    const sumOf = (term: Expression): Expression => sum(side, filled(0).with(kind, term));
    const count = (factor: Expression, power: number): void => {
      const powers = counted.get(factor) ?? kinds.chances.map(() => 0);
      counted.set(factor, powers.with(kind, powers[kind] + power));
    };
    const join = (factor: Node, sign: number): void => {
      // A column's factors stay apart if their variables do, so that each has a step to itself.
      const own = nodesOf([factor]).filter((node) => is(node, 'field') && node.over === ITEMS);
      let name = `${sign} ${side === ITEMS ? own.map(({ id }) => id).join() : ''}`;
      while ((multiplied.get(name)?.[kind] ?? 1) !== 1) name += ' again';
      multiplied.set(name, (multiplied.get(name) ?? filled(1)).with(kind, factor));
    };

    for (const [factor, power] of factorsOf(chance)) {
      const others = leavesOf([factor]).filter(({ over }) => over === otherSide(side));
      const condition = conditionIn(factor, side);
      if (nodesOf([factor]).some((node) => is(node, 'number')))
        terms.push(...apart(log(factor)).map((term) => sumOf(multiply(power, term))));
      else if (others.length === 0) count(factor, power);
      else if (condition) {
        // The factor takes two values, so the line needs only how often it takes each.
        const [ifNot, ifSo] = [0, 1].map((value) => given(condition, value)(factor));
        count(ifNot, power);
        terms.push(multiply(sumOf(condition), multiply(power, log(divide(ifSo, ifNot)))));
      } else if (isAtLeastOne(factor))
        for (let left = Math.abs(power); left > 0; left--) join(factor, Math.sign(power));
      else terms.push(sumOf(multiply(power, log(factor))));
    }
  });

  for (const [factor, powers] of counted)
    terms.push(multiply(kinds.count(side, powers), log(factor)));
  for (const [name, factors] of multiplied) {
    const whole = [product(side, factors)];
    terms.push(name.startsWith('-') ? logQuotient([], whole) : logQuotient(whole, []));
  }
  return terms.filter((term) => term !== 0);
}
