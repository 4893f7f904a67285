/**
 * The evidence that one respondent copies another. A copier takes the other's response at some
 * rate, and otherwise answers as the model says. So a match on a response of probability p
 * multiplies the odds of copying by rate / p + 1 − rate, and a difference by 1 − rate: shared
 * mistakes count, and shared right answers to easy items hardly do.
 */

/** Two rates are tried, and the second is given long odds, so that it adds few false flags. */
const WHOLE_RATE = 0.98;
const HALF_RATE = 0.5;
const HALF_LOG_PRIOR = Math.log(0.02);

/** For each response, what a match adds to the log odds. Either respondent may be the copier, so each adds half. */
export interface CopyingWeights {
  readonly whole: Float32Array;
  readonly half: Float32Array;
}

export function copyingWeights(probabilities: Float32Array): CopyingWeights {
  const weigh = (rate: number): Float32Array =>
    probabilities.map((probability) => Math.log(rate / probability + 1 - rate) / 2);
  return { whole: weigh(WHOLE_RATE), half: weigh(HALF_RATE) };
}

const WHOLE_DIFFERENCE = Math.log(1 - WHOLE_RATE);
const HALF_DIFFERENCE = Math.log(1 - HALF_RATE);

/** The log Bayes factor, from a pair's sums of weights over their matches. */
export function copyingEvidence(whole: number, half: number, differences: number): number {
  return Math.max(
    whole + differences * WHOLE_DIFFERENCE,
    half + differences * HALF_DIFFERENCE + HALF_LOG_PRIOR,
  );
}

/**
 * Under the model, a pair's Bayes factor passes t with probability under 1/t, and further under
 * the more items the pair shares. So each pair searched raises the bar, by an amount that was set
 * by simulation to leave about one data set in twenty with a false flag (`bench/checks.ts`).
 */
const BAR = { rise: 80, least: 20 };

export function barRise(sharedItems: number): number {
  return BAR.rise / (sharedItems * sharedItems);
}

/** @param bar The sum of `barRise` over all the pairs searched. */
export function isCopying(evidence: number, bar: number): boolean {
  return evidence > Math.log(Math.max(BAR.least, bar));
}
