/**
 * Eq. 17. The likelihood sees only ratios of odds, so dividing every odds by the median item's
 * changes no probability of knowing, and puts that item's difficulty at ½.
 */
import type { Estimate, Figure } from '../result.js';

/** Of an even number of items, the easier of the middle two. With none, every difficulty is ½. */
function medianDifficulty(difficulties: readonly Estimate[]): number {
  const sorted = Float64Array.from(difficulties, ({ mean }) => mean).sort();
  return sorted.at(Math.floor((sorted.length - 1) / 2)) ?? 0.5;
}

/** Fills in `centered`. */
export function centre(abilities: readonly Estimate[], difficulties: readonly Estimate[]): void {
  const median = medianDifficulty(difficulties);
  const centred = (value: number): number =>
    (value * (1 - median)) / (value * (1 - median) + (1 - value) * median);
  const bound = (value: Figure): Figure => (value === null ? null : centred(value));
  for (const estimate of [...abilities, ...difficulties]) {
    const { mean, lower, upper } = estimate;
    estimate.centered = { mean: centred(mean), lower: bound(lower), upper: bound(upper) };
  }
}
