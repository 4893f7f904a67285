import { drawStartingLogits } from '../../models/gcm/start.js';
import { ascend, FINE, ROUGH } from './ascent.js';
import { freePriors, learnsBaseRate } from './problem.js';
import { POSTERIOR, type Attempt, type Route, type Summit } from './site.js';

/** The free parameters' logits, dispersed as MCMC's are, with a learned base rate at ½. */
export function drawStart({ problem, random }: Attempt): Float64Array {
  const point = new Float64Array(drawStartingLogits(random, [freePriors(problem)]));
  if (learnsBaseRate(problem)) point[point.length - 1] = 0;
  return point;
}

/** A learned base rate is held at first, or it can run away to a constant key. */
export function* holdThenAscend(attempt: Attempt, start: Float64Array): Route<Summit> {
  const held = learnsBaseRate(attempt.problem)
    ? yield* ascend(attempt, start, { ...POSTERIOR, holdsBaseRate: true }, ROUGH)
    : null;
  return yield* ascend(attempt, held?.site.point ?? start, POSTERIOR, FINE);
}
