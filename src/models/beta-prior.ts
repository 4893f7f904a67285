import { logBeta, softplus } from '../math/special.js';
import type { BetaPrior, UnitPrior } from '../model/distributions.js';
import { LOGIT_BOUND } from '../model/graph.js';

export { logitInformation } from '../model/distributions.js';
export { LOGIT_BOUND, type BetaPrior, type UnitPrior };

export const UNIFORM_PRIOR: BetaPrior = { alpha: 1, beta: 1 };

export function isFixed(prior: UnitPrior | undefined): prior is number {
  return typeof prior === 'number';
}

/** The log density of a Beta variable's logit, up to a constant. It includes the Jacobian. */
export function logitLogDensity({ alpha, beta }: BetaPrior, logit: number): number {
  return alpha * logit - (alpha + beta) * softplus(logit);
}

/** The prior's mass beyond ±`LOGIT_BOUND`. Out there, each tail is a pure exponential. */
export function massBeyondBound({ alpha, beta }: BetaPrior): number {
  const tail = (shape: number): number =>
    Math.exp(-shape * LOGIT_BOUND - Math.log(shape) - logBeta(alpha, beta));
  return Math.min(1, tail(alpha) + tail(beta));
}
