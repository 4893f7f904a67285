/** Dispersed starting points that satisfy the constraints. */
import type { Random } from '../../math/random.js';
import { logit, sigmoid } from '../../math/special.js';
import { isFixed, logitInformation, LOGIT_BOUND, type UnitPrior } from '../beta-prior.js';

/** Starts lie within this many logits of the prior's centre, or closer under a tight prior. */
const START_RADIUS = 2;

/** @returns `[dimension][unit]`, like `priors`. */
export function drawStartingLogits(
  random: Random,
  priors: readonly (readonly UnitPrior[])[],
): Float32Array {
  const units = priors[0].length;
  const logits = new Float32Array(priors.length * units);
  priors.forEach((ofDimension, dimension) => {
    for (let unit = 0; unit < units; unit++)
      logits[dimension * units + unit] = drawStartingLogit(random, ofDimension[unit]);
  });
  return logits;
}

function drawStartingLogit(random: Random, prior: UnitPrior): number {
  if (isFixed(prior)) return logit(prior);
  const centre = within(LOGIT_BOUND - 2 * START_RADIUS, Math.log(prior.alpha / prior.beta));
  const radius = START_RADIUS * Math.min(1, 1 / Math.sqrt(logitInformation(prior)));
  return centre + radius * (2 * random() - 1);
}

/**
 * Makes the logits of `order` descend. Fixed units cut it into runs of free ones, each of which is
 * sorted and then squeezed between its fixed ends.
 */
export function imposeOrder(
  logits: Float32Array,
  order: readonly number[],
  priors: readonly UnitPrior[],
): void {
  let ceiling = 1;
  let run: number[] = [];
  const endRun = (floor: number): void => {
    const drawn = run.map((unit) => sigmoid(logits[unit])).sort((first, second) => second - first);
    run.forEach((unit, rank) => {
      logits[unit] = within(LOGIT_BOUND, logit(floor + (ceiling - floor) * drawn[rank]));
    });
    ceiling = floor;
    run = [];
  };
  for (const unit of order) {
    const prior = priors[unit];
    if (isFixed(prior)) endRun(prior);
    else run.push(unit);
  }
  endRun(0);
}

function within(limit: number, value: number): number {
  return Math.max(-limit, Math.min(limit, value));
}
