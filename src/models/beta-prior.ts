import { logBeta, softplus } from '../math/special.js';

export interface BetaPrior {
  readonly alpha: number;
  readonly beta: number;
}

export const UNIFORM_PRIOR: BetaPrior = { alpha: 1, beta: 1 };

/** One parameter's prior: a Beta, or the probability at which it is fixed. */
export type UnitPrior = BetaPrior | number;

export function isFixed(prior: UnitPrior | undefined): prior is number {
  return typeof prior === 'number';
}

/**
 * Proposals with a logit beyond this are rejected. It keeps the product of any two of a kernel's
 * factors, each at least e^(−2 × 20), inside float32.
 */
export const LOGIT_BOUND = 20;

/** The log density of a Beta variable's logit, up to a constant. It includes the Jacobian. */
export function logitLogDensity({ alpha, beta }: BetaPrior, logit: number): number {
  return alpha * logit - (alpha + beta) * softplus(logit);
}

/** The expected curvature of `logitLogDensity`: what the prior alone knows about the logit. */
export function logitInformation({ alpha, beta }: BetaPrior): number {
  return (alpha * beta) / (alpha + beta + 1);
}

/** The prior's mass beyond ±`LOGIT_BOUND`. Out there, each tail is a pure exponential. */
export function massBeyondBound({ alpha, beta }: BetaPrior): number {
  const tail = (shape: number): number =>
    Math.exp(-shape * LOGIT_BOUND - Math.log(shape) - logBeta(alpha, beta));
  return Math.min(1, tail(alpha) + tail(beta));
}
