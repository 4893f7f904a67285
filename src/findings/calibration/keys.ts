/** A model's keys, as its statement has them. Tables here are `[item][label]`. */
import { given, nodesOf, substitution, valueAt } from '../../model/algebra.js';
import { ITEMS } from '../../model/expression.js';
import type { Discrete } from '../../model/graph.js';
import { keyOf, type Model } from '../../models/model.js';

/** One for each culture; none unless the answers are the values of a discrete variable. */
export function keyVariables(model: Model): Discrete[] {
  const { discretes, kept } = model.posterior.graph;
  const averaged = keyOf(model) ? nodesOf(kept.probabilities[0].values) : [];
  return discretes.filter(
    ({ axis, chances }) =>
      axis === ITEMS &&
      chances.length === model.data.labels.length &&
      chances.some((chance) => averaged.includes(chance)),
  );
}

/** What is said of a key before any response: an item's own prior, its choices, a fixed base rate. */
export interface KeyPrior {
  /** With all that is learned taken as even. */
  logChance(item: number, label: number): number;
  /** Whether the item also follows a base rate that is learned. */
  isLearned(item: number): boolean;
}

export function priorOf({ field, logPrior, weights, isDrawn }: Discrete): KeyPrior {
  const learned = nodesOf([logPrior]).filter(
    (node) => node.operation === 'field' && node !== field,
  );
  const even = substitution(new Map(learned.map((each) => [each, 0])))(logPrior);
  const logChances = weights.map((_, label) => given(field, label)(even));
  return {
    logChance: (item, label) => valueAt(logChances[label], item),
    isLearned: (item) => learned.length > 0 && valueAt(isDrawn, item) === 1,
  };
}
