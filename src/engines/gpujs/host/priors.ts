import { isFixed } from '../../../models/beta-prior.js';
import { log } from '../../../math/fast-math.js';
import type { Group } from './group.js';

/** The change in α·x − (α + β)·log(1 + eˣ) as the logit x moves, given eˣ before and after. */
export function betaLogRatio(
  alpha: number,
  beta: number,
  change: number,
  odds: number,
  newOdds: number,
): number {
  return alpha * change - (alpha + beta) * log((1 + newOdds) / (1 + odds));
}

/** Adds the Beta priors' terms, for one dimension, to a group's acceptance ratios. */
export function weighPrior(group: Group, dimension: number): void {
  const { units, chains, slots, logRatios } = group;
  const { logits, odds } = group.current;
  const { logits: newLogits, odds: newOdds } = group.proposed;
  for (let unit = 0; unit < units; unit++) {
    const prior = group.priors[dimension][unit];
    if (isFixed(prior)) continue;
    const { alpha, beta } = prior;
    for (let slot = unit * chains; slot < (unit + 1) * chains; slot++) {
      const index = dimension * slots + slot;
      const change = newLogits[index] - logits[index];
      logRatios[slot] += betaLogRatio(alpha, beta, change, odds[index], newOdds[index]);
    }
  }
}
