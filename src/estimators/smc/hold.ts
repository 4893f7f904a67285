/**
 * A learned base rate is held at ½ by adding `hold` to both shapes of its prior. Taking that from
 * infinity to 0 bridges to the stated model, so the evidence at the end is the stated model's.
 */
import { logBeta } from '../../math/special.js';
import type { Frame } from '../particles/frame.js';

/** The change in the log probability of each particle's keys, with the base rate integrated out. */
export function releaseLogWeights(
  { baseRatePrior: { alpha, beta }, freeKeys }: Frame,
  yesKeys: ArrayLike<number>,
  from: number,
  to: number,
): number[] {
  const keys = freeKeys.length;
  const logProbability = (hold: number, yes: number): number =>
    hold === Infinity
      ? -keys * Math.LN2
      : logBeta(alpha + hold + yes, beta + hold + keys - yes) - logBeta(alpha + hold, beta + hold);
  const byCount = new Map<number, number>();
  return Array.from(yesKeys, (yes) => {
    const change = byCount.get(yes) ?? logProbability(to, yes) - logProbability(from, yes);
    byCount.set(yes, change);
    return change;
  });
}

/**
 * The hold under which the number of Yes keys has `growth` times the prior variance that it has
 * under `hold`. A longer step has heavy-tailed weights, which can look even and not be.
 */
export function widenedHold(
  { baseRatePrior: { alpha, beta }, freeKeys }: Frame,
  hold: number,
  growth: number,
): number {
  // That variance is in proportion to 1 + keys / shapes.
  const keys = Math.max(1, freeKeys.length);
  const shapes = keys / (growth * (1 + keys / (alpha + beta + 2 * hold)) - 1);
  return Math.max(0, (shapes - alpha - beta) / 2);
}
