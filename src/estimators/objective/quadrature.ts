/** Nodes and weights with which to integrate a real variable under its prior. */
import { betaQuadrature } from '../../math/beta-quadrature.js';
import { logit, normalize } from '../../math/special.js';
import { given, nodesOf, valueAt } from '../../model/algebra.js';
import { is } from '../../model/expression.js';
import type { Real } from '../../model/graph.js';
import { FARTHEST_LOGIT } from '../../model/point.js';
import { within } from '../../model/start.js';

/** The values are of the coordinate; for a normal variable, of a standard one. */
export interface Rule {
  readonly values: readonly number[];
  readonly weights: readonly number[];
}

interface Need {
  /** The most that any unit has. A posterior narrows as their root. */
  readonly responses: number;
  /** Nodes. */
  readonly most: number;
  readonly fineness?: number;
}

/** In standard deviations. */
const NORMAL_REACH = 6;
const WIDEST_SPACING = 0.3;

/** Fewer would be too rough, whatever room there is. */
const FEWEST_NODES = 11;

/** Of another prior, the rule covers all that has a log density within this of the highest. */
const DEPTH = 14;

/** Units with the same name have the same rule. `null` if there is none, as for a prior that is learned. */
export function ruleNameOf({ normal, law, order }: Real, unit: number): string | null {
  if (order) return null;
  if (normal) return 'normal';
  if (nodesOf(law.parameters).some((node) => is(node, 'field'))) return null;
  return law.parameters.map((parameter) => valueAt(parameter, unit)).join(' ');
}

export function quadratureOf(real: Real, unit: number, need: Need): Rule {
  const { responses, fineness = 1 } = need;
  const fitted = (count: number): number =>
    Math.max(Math.min(count, FEWEST_NODES), Math.min(count, Math.floor(need.most)));
  if (real.law.family === 'logitBeta') {
    const [alpha, beta] = real.law.parameters.map((parameter) => valueAt(parameter, unit));
    const nodes = betaQuadrature(alpha, beta, fitted(Math.ceil(6 + 1.7 * Math.sqrt(responses))));
    return {
      values: nodes.map(({ value }) => within(FARTHEST_LOGIT, logit(value))),
      weights: nodes.map(({ weight }) => weight),
    };
  }
  // For a smooth posterior of spread σ, the error of even spacing h falls as exp(−2π²σ² / h²).
  const spacing = Math.min(WIDEST_SPACING, 1.6 / Math.sqrt(responses)) / fineness;
  const count = fitted(1 + Math.ceil((2 * NORMAL_REACH) / spacing));
  if (real.normal) return evenly(-NORMAL_REACH, NORMAL_REACH, count, (value) => -(value ** 2) / 2);

  const logDensity = (value: number): number =>
    valueAt(given(real.field, value)(real.logPrior), unit);
  const { values, weights } = evenly(-real.bound, real.bound, 401, logDensity);
  const least = Math.max(...weights) * Math.exp(-DEPTH);
  const likely = values.filter((_, node) => weights[node] > least);
  return evenly(likely[0], likely[likely.length - 1], count, logDensity);
}

function evenly(from: number, to: number, count: number, logDensity: (at: number) => number): Rule {
  const values = Array.from({ length: count }, (_, at) => from + ((to - from) * at) / (count - 1));
  return { values, weights: normalize(values.map(logDensity)).weights };
}
