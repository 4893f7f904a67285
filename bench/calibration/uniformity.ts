/** An exact test that independent ranks are uniform. */
import type { Random } from '../../src/math/random.js';
import { logBeta } from '../../src/math/special.js';

/** How many of `draws` lie below `truth`, with ties broken at random. */
export function rankAmong(truth: number, draws: readonly number[], random: Random): number {
  const below = draws.filter((draw) => draw < truth).length;
  const tied = draws.filter((draw) => draw === truth).length;
  return below + Math.floor(random() * (tied + 1));
}

/**
 * A p-value for a histogram of ranks. If they are uniform, the number in any set of bins is
 * binomial. The sets tried are the lowest bins, which show a bias, and the outermost, which show a
 * wrong spread. Bonferroni's correction for their number errs on the side of a larger p-value.
 */
export function uniformityPValue(histogram: readonly number[]): number {
  const bins = histogram.length;
  const total = sum(histogram);
  const pValueOf = (counts: readonly number[]): number =>
    binomialPValue(sum(counts), total, counts.length / bins);

  const pValues: number[] = [];
  for (let width = 1; width < bins; width++) {
    const lowest = histogram.slice(0, width);
    pValues.push(pValueOf(lowest));
    if (2 * width < bins) pValues.push(pValueOf([...lowest, ...histogram.slice(-width)]));
  }
  return Math.min(1, pValues.length * Math.min(...pValues));
}

/** Twice the smaller tail. */
function binomialPValue(successes: number, trials: number, chance: number): number {
  const masses = Array.from({ length: trials + 1 }, (_, count) =>
    Math.exp(
      count * Math.log(chance) +
        (trials - count) * Math.log1p(-chance) -
        Math.log(trials + 1) -
        logBeta(count + 1, trials - count + 1),
    ),
  );
  return 2 * Math.min(sum(masses.slice(0, successes + 1)), sum(masses.slice(successes)));
}

export function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
