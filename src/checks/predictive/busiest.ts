import { lineLength, type Lines } from '../../data/responses.js';

const GOLDEN_FRACTION = (Math.sqrt(5) - 1) / 2;

/**
 * The `most` units with the largest counts, largest first, leaving out those under `fewest`. Ties are
 * spread evenly over the file, which may well be sorted by group.
 */
export function largestCounts(counts: Uint32Array, fewest: number, most: number): number[] {
  const rank = (unit: number): number => counts[unit] + ((unit * GOLDEN_FRACTION) % 1);
  const ranks = new Float64Array(counts.length).map((_, unit) => rank(unit)).sort();
  const cutoff = Math.max(fewest, ranks.at(-most) ?? 0);
  const chosen: number[] = [];
  for (let unit = 0; unit < counts.length; unit++) if (rank(unit) >= cutoff) chosen.push(unit);
  return chosen.sort((first, second) => rank(second) - rank(first)).slice(0, most);
}

/** The respondents with the most responses, most first. */
export function busiestRespondents(byRespondent: Lines, fewest: number, most: number): number[] {
  const counts = new Uint32Array(byRespondent.count).map((_, row) => lineLength(byRespondent, row));
  return largestCounts(counts, fewest, most);
}
