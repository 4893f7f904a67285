/** Figures that several methods report. */
import type { Marginals } from './estimator.js';

/** For estimates that come without errors. */
export function pointMarginals(estimate: Float64Array): Marginals {
  return { estimate, sd: null, lower: null, median: null, upper: null, mcse: null };
}

/** The items whose likelier answer differs between two lists of probabilities of Yes. */
export function countKeyDifferences(first: ArrayLike<number>, second: ArrayLike<number>): number {
  let count = 0;
  for (let item = 0; item < first.length; item++)
    if (first[item] > 0.5 !== second[item] > 0.5) count++;
  return count;
}
