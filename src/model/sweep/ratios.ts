/** How the log posterior changes with some of its variables. */
import { addLogarithms, dependsOn, difference, given, type Rewrite } from '../algebra.js';
import type { Posterior } from '../blocks.js';
import {
  abs,
  add,
  choose,
  data,
  divide,
  gather,
  less,
  log,
  max,
  multiply,
  subtract,
  type Axis,
  type Expression,
  type Node,
} from '../expression.js';
import type { Discrete, Graph, Real } from '../graph.js';
import type { Builder } from './builder.js';
import { relativeWeights } from './random.js';

/** What the steps of a sweep are built from. */
export interface Sweep extends Posterior {
  readonly builder: Builder;
  /** Each respondent's log-likelihood. The respondents' step sets it, and later steps keep it so. */
  readonly rowLogLikelihood: Node;
}

export function priorsOn({ reals, discretes }: Graph, axis: Axis): Expression[] {
  return [...reals, ...discretes].filter((each) => each.axis === axis).map((each) => each.logPrior);
}

/** The sum of some terms, and how much a proposal adds to it. */
export interface Weighed {
  readonly value: Expression;
  readonly change: Expression;
}

export function weigh(terms: readonly Expression[], propose: Rewrite): Weighed {
  const value = addLogarithms(terms);
  return { value, change: difference(propose(value), value) };
}

/** The terms that depend on a discrete variable, at each of its values; and the rest. */
export function weighByValue(
  terms: readonly Expression[],
  discrete: Discrete | null,
  propose: Rewrite,
): { byValue: Weighed[]; rest: Weighed } {
  if (discrete === null) return { byValue: [], rest: weigh(terms, propose) };
  const varying = terms.filter((term) => dependsOn(term, [discrete.field]));
  return {
    byValue: discrete.chances.map((_, value) =>
      weigh(varying.map(given(discrete.field, value)), propose),
    ),
    rest: weigh(
      terms.filter((term) => !varying.includes(term)),
      propose,
    ),
  };
}

/** A discrete variable's weights before and after a proposal, and the log ratio of their totals. */
export function sumOut(byValue: readonly Weighed[]): {
  before: Expression[];
  after: Expression[];
  logRatio: Expression;
} {
  const { weights: before, top } = relativeWeights(byValue.map(({ value }) => value));
  if (byValue.every(({ change }) => change === 0)) return { before, after: before, logRatio: 0 };
  // The likeliest value is at 0 exactly, so its change keeps its precision.
  const moved = relativeWeights(
    byValue.map(({ value, change }) => add(subtract(value, top), change)),
  );
  const logRatio = add(moved.top, log(divide(add(...moved.weights), add(...before))));
  return { before, after: moved.weights, logRatio };
}

/** A NaN is not inside. */
export function isInside({ bound }: Pick<Real, 'bound'>, value: Expression): Expression {
  return less(abs(value), bound);
}

/** Each unit's place in a real's order, as data. */
export interface Ranks {
  /** Units of one parity are never neighbours. Those outside the order count as even. */
  readonly isOdd: Expression;
  /** The neighbours' values in a field, or `otherwise` where there is none. */
  above(values: Node, otherwise: number): Expression;
  below(values: Node, otherwise: number): Expression;
}

export function ranksOf({ units }: Graph, { axis, order = [] }: Real): Ranks {
  const byUnit = (ofRank: (rank: number) => number): Expression => {
    const values = new Float64Array(units[axis]);
    order.forEach((unit, rank) => (values[unit] = ofRank(rank)));
    return data(axis, values);
  };
  const neighbour = (step: number): Ranks['above'] => {
    const exists = byUnit((rank) => Number(rank + step in order));
    const index = byUnit((rank) => order[rank + step] ?? 0);
    return (values, otherwise) => choose(exists, gather(values, index), otherwise);
  };
  return { isOdd: byUnit((rank) => rank % 2), above: neighbour(-1), below: neighbour(1) };
}

/** Whether a value would lie outside its neighbours in a field. */
export function breaksOrder(ranks: Ranks, neighbours: Node, value: Expression): Expression {
  const [ceiling, floor] = [ranks.above(neighbours, Infinity), ranks.below(neighbours, -Infinity)];
  return max(less(ceiling, value), less(value, floor));
}

/** An expression's mean when a discrete variable has these chances. */
export function meanOver(
  variable: Node,
  chances: readonly Expression[],
  expression: Expression,
): Expression {
  if (!dependsOn(expression, [variable])) return expression;
  return add(
    ...chances.map((chance, value) => multiply(chance, given(variable, value)(expression))),
  );
}
