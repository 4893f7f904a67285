/** The log evidence, from the islands' estimates and the constants that the kernel leaves out. */
import { logBeta, logit, normalize } from '../../math/special.js';
import {
  isFixed,
  LOGIT_BOUND,
  logitLogDensity,
  massBeyondBound,
  type BetaPrior,
  type UnitPrior,
} from '../../models/beta-prior.js';
import type { Warning } from '../../platform/errors.js';
import { effectiveSize } from './weights.js';

/** Beyond this, a few islands decide the mean, and their spread no longer gives its error. */
const LARGEST_TRUSTED_ERROR = 0.6;

/** An island under this has lost every particle to an order. */
export const EXTINCT = -1e29;

const ORDER_CELLS = 2 ** 14;

/**
 * The error of the logarithm of the islands' mean. The delta method alone is too hopeful when the
 * rare large estimate has not turned up, so the larger is taken of it and of the root mean square
 * error for lognormal estimates (Fenton 1960), which includes the logarithm's bias.
 */
export function evidenceError(logEvidences: readonly number[]): number {
  const count = logEvidences.length;
  const delta = Math.sqrt(
    Math.max(0, count / effectiveSize(normalize(logEvidences).weights) - 1) / (count - 1),
  );
  const logs = logEvidences.filter((value) => value > EXTINCT);
  if (logs.length < 2) return Infinity;
  const mean = logs.reduce((sum, value) => sum + value, 0) / logs.length;
  const spread = logs.reduce((sum, value) => sum + (value - mean) ** 2, 0) / (logs.length - 1);
  // log(1 + (e^spread − 1) / count), without overflow.
  const variance = spread + Math.log((1 + (count - 1) * Math.exp(-spread)) / count);
  return Math.max(delta, Math.sqrt(Math.max(0, variance + variance ** 2 / 4)));
}

export function evidenceWarnings(error: number, particles: number): Warning[] {
  if (error <= LARGEST_TRUSTED_ERROR) return [];
  const message =
    `The filter's islands disagree: with ${particles} particles, the log evidence is probably too low, and its error is only a rough guide. ` +
    'The estimates rest on a few of the particles. Raise --particles fourfold or more, or use --method mcmc.';
  return [{ code: 'evidence-unreliable', message }];
}

/** Of a logit, under the prior cut at the bound on logits. */
function logDensity(prior: BetaPrior, value: number): number {
  return logitLogDensity(prior, value) - logMass(prior);
}

function logMass(prior: BetaPrior): number {
  return logBeta(prior.alpha, prior.beta) + Math.log1p(-massBeyondBound(prior));
}

/** The kernel weighs a new respondent by their priors' densities relative to those at the modes. */
export function logDensityAtModes(priors: readonly UnitPrior[]): number {
  return priors.reduce<number>(
    (sum, prior) =>
      isFixed(prior) ? sum : sum + logDensity(prior, Math.log(prior.alpha / prior.beta)),
    0,
  );
}

/** The log probability that independent abilities with these priors descend. */
export function logOrderProbability(priors: readonly UnitPrior[]): number {
  let total = 0;
  let ceiling = LOGIT_BOUND;
  let run: BetaPrior[] = [];
  for (const prior of priors) {
    if (isFixed(prior)) {
      total += logDescentProbability(run, ceiling, logit(prior));
      ceiling = logit(prior);
      run = [];
    } else {
      run.push(prior);
    }
  }
  return total + logDescentProbability(run, ceiling, -LOGIT_BOUND);
}

/** Integrates one ability at a time from the top, by the midpoint rule. */
function logDescentProbability(priors: BetaPrior[], ceiling: number, floor: number): number {
  const width = (ceiling - floor) / ORDER_CELLS;
  // For each cell, in proportion: the chance that those so far descend, and all lie above it.
  const above = new Float64Array(ORDER_CELLS).fill(1);
  let total = 0;
  for (const prior of priors) {
    const constant = logMass(prior);
    let sum = 0;
    for (let cell = 0; cell < ORDER_CELLS; cell++) {
      const density = Math.exp(logitLogDensity(prior, ceiling - (cell + 0.5) * width) - constant);
      const mass = above[cell] * density * width;
      above[cell] = sum + mass / 2;
      sum += mass;
    }
    for (let cell = 0; cell < ORDER_CELLS; cell++) above[cell] /= sum;
    total += Math.log(sum);
  }
  return total;
}
