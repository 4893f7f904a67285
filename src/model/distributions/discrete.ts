/** Distributions of whole numbers. */
import { InputError } from '../../platform/errors.js';
import {
  add,
  bothChances,
  choose,
  divide,
  exp,
  field,
  log,
  multiply,
  pick,
  subtract,
  type Expression,
} from '../expression.js';
import { IMPOSSIBLE, type Discrete } from '../graph.js';
import { withExceptions, type ByUnit, type Distribution, type OverLabels } from './distribution.js';

/** A draw holds a discrete variable in a byte. */
const MOST_VALUES = 256;

export interface CategoricalOptions {
  /** For each value, data: whether a unit can have it. The chances are scaled to those that it can. */
  readonly offered?: readonly Expression[];
  /** Chances in place of the common ones. */
  readonly own?: ByUnit<readonly number[]>;
  /** Values that were drawn at the common chances, and then seen. */
  readonly observed?: ByUnit<number>;
  /** How many values it may have, where no draw keeps it as it is. */
  readonly most?: number;
}

/** A whole number from 0, with chances in proportion to the weights. */
export function categorical(
  weights: readonly Expression[],
  {
    offered = weights.map(() => 1),
    own = {},
    observed = {},
    most = MOST_VALUES,
  }: CategoricalOptions = {},
): Distribution & OverLabels {
  const areGiven = (chances: readonly Expression[]): boolean =>
    weights.every((weight, value) => offered[value] === 1 && weight === chances[value]);
  const isBinary = weights.length === 2 && areGiven(bothChances(weights[1]));
  const sum = isBinary ? 1 : add(...weights.map((each, value) => multiply(offered[value], each)));
  return {
    chances: weights.map((weight) => divide(weight, sum)),
    declare(site) {
      const { name, axis, simplexes } = site;
      if (weights.length > most)
        throw new InputError(`${name} has ${weights.length} values; the most is ${most}.`);
      const isDrawn = withExceptions(site, 1, own, () => 0);
      const logSum = simplexes.some(({ chances }) => areGiven(chances)) ? 0 : log(sum);
      const logOf = (chance: number): number => Math.max(IMPOSSIBLE, Math.log(chance));
      const logChances = weights.map((weight, value) =>
        add(
          multiply(isDrawn, weight === 0 ? IMPOSSIBLE : subtract(log(weight), logSum)),
          withExceptions(site, 0, own, (chances) => logOf(chances[value])),
          withExceptions(site, 0, observed, (seen) => logOf(Number(seen === value))),
          choose(offered[value], 0, IMPOSSIBLE),
        ),
      );
      const variable = field(axis);
      const logPrior = pick(variable, logChances);
      const chances = weights.map(() => field(axis));
      const prior = { logPrior, reportedLogPrior: logPrior, weights, offered, isDrawn };
      site.discretes.push({ name, axis, field: variable, chances, ...prior });
      return variable;
    },
  };
}

/** 1 with this chance, and else 0. */
export function bernoulli(
  chance: Expression,
  options?: CategoricalOptions,
): Distribution & OverLabels {
  return categorical(bothChances(chance), options);
}

/** The same, at the log odds that some terms add up to. Their exponentials are often at hand. */
export function logistic(...terms: Expression[]): Distribution {
  const odds = multiply(...terms.map(exp));
  // Weights need not add up to 1, and these take no division.
  return {
    declare(site) {
      const variable = categorical([1, odds]).declare(site);
      const logPrior = subtract(multiply(variable, add(...terms)), log(add(1, odds)));
      const declared = site.discretes.pop() as Discrete;
      site.discretes.push({ ...declared, logPrior, reportedLogPrior: logPrior });
      return variable;
    },
  };
}

/**
 * A few values of 0 or 1 that are summed out and drawn together.
 *
 * @param weights For each pattern, whose lowest bit is the first value.
 */
export function patterns(weights: readonly Expression[]): Distribution<Expression[]> {
  return {
    declare(site) {
      const length = Math.log2(weights.length);
      if (!Number.isInteger(length))
        throw new InputError(`${site.name} needs a weight for each pattern: 2, 4, 8 or more.`);
      const pattern = categorical(weights).declare(site);
      const bitsAt = (place: number): number[] => weights.map((_, each) => (each >> place) & 1);
      return Array.from({ length }, (_, place) => pick(pattern, bitsAt(place)));
    },
  };
}
