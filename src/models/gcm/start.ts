import type { Random } from '../../math/random.js';
import { logit } from '../../math/special.js';
import { drawNear } from '../../model/start.js';
import { isFixed, logitInformation, type UnitPrior } from '../beta-prior.js';

/** Dispersed as a chain's are. @returns `[dimension][unit]`, like `priors`. */
export function drawStartingLogits(
  random: Random,
  priors: readonly (readonly UnitPrior[])[],
): Float32Array {
  return Float32Array.from(priors.flat(), (prior) =>
    isFixed(prior)
      ? logit(prior)
      : drawNear(random, Math.log(prior.alpha / prior.beta), logitInformation(prior)),
  );
}
