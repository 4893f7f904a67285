import type { BetaPrior } from '../../../models/beta-prior.js';
import { log } from './fast-math.js';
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

/** Adds a Beta prior's term, for one dimension, to a group's acceptance ratios. */
export function weighPrior(group: Group, dimension: number, { alpha, beta }: BetaPrior): void {
  const { slots, logRatios } = group;
  const { logits, odds } = group.current;
  const { logits: newLogits, odds: newOdds } = group.proposed;
  for (let slot = 0, index = dimension * slots; slot < slots; slot++, index++) {
    const change = newLogits[index] - logits[index];
    logRatios[slot] += betaLogRatio(alpha, beta, change, odds[index], newOdds[index]);
  }
}
