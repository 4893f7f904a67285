/** A Beta factor's two coordinates: see kernels/simd/climb/bound.ts. */
import { lineLength, NO, YES } from '../../data/responses.js';
import { sigmoid } from '../../math/special.js';
import type { BetaPrior } from '../../models/beta-prior.js';
import { InputError } from '../../platform/errors.js';
import { LEAST_SHAPE } from '../climbing/kernel.js';
import { freePriors, offsetsOf, type Problem } from '../climbing/problem.js';

/** A factor's shapes end near or over its prior's, and so clear of `LEAST_SHAPE`. */
const LEAST_PRIOR_SHAPE = 0.05;

export function requireFirmPriors(problem: Problem): Problem {
  const weak = freePriors(problem).find(
    ({ alpha, beta }) => Math.min(alpha, beta) < LEAST_PRIOR_SHAPE,
  );
  if (weak === undefined) return problem;
  throw new InputError(
    `--method variational needs priors with shapes of ${LEAST_PRIOR_SHAPE} or more, and one is ${weak.alpha},${weak.beta}. Raise it, or use --method em or mcmc.`,
  );
}

/** Factors about `logits`, each as sure as its prior and all its parameter's trials would make it. */
export function startingFactors(problem: Problem, logits: Float64Array): Float64Array {
  const point = new Float64Array(2 * logits.length);
  freePriors(problem).forEach(({ alpha, beta }, index) => {
    point[2 * index] = logits[index];
    point[2 * index + 1] = Math.log(alpha + beta + mostTrials(problem, problem.free[index]));
  });
  return point;
}

function mostTrials(problem: Problem, parameter: number): number {
  const { byItem, labelCounts, items } = problem;
  const { difficulty, bias, baseRate } = offsetsOf(problem);
  if (parameter === baseRate) return items;
  if (parameter >= difficulty && parameter < bias)
    return lineLength(byItem, parameter - difficulty);
  const respondent = parameter < difficulty ? parameter : parameter - bias;
  return labelCounts[2 * respondent + NO] + labelCounts[2 * respondent + YES];
}

export function factorsAt(point: Float64Array): BetaPrior[] {
  return Array.from({ length: point.length / 2 }, (_, index) => {
    const size = Math.exp(point[2 * index + 1]);
    return {
      alpha: LEAST_SHAPE + size * sigmoid(point[2 * index]),
      beta: LEAST_SHAPE + size * sigmoid(-point[2 * index]),
    };
  });
}
