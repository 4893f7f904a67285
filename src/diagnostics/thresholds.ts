/** What a converged run must reach, whatever its numbers of chains and parameters. */

/** The chance that a test, over all of a run's parameters together, cries wolf. */
const FALSE_ALARM_RATE = 0.01;

/** With this many effective draws, a mean's Monte Carlo error is 5% of the posterior's spread. */
const LEAST_EFFECTIVE_DRAWS = 400;

/** Chains that never move count for about one effective draw each, however short they are. */
const LEAST_EFFECTIVE_DRAWS_PER_CHAIN = 5;

/** Under this, superchains differ too little to matter, however sure the difference is. */
export const HARMLESS_NESTED_RHAT = 1.01;

export function requiredEffectiveDraws(chains: number): number {
  return Math.max(LEAST_EFFECTIVE_DRAWS, LEAST_EFFECTIVE_DRAWS_PER_CHAIN * chains);
}

/**
 * The normal score that any of `tests` tests passes by chance at the false-alarm rate (Bonferroni).
 * It solves the tail's approximation φ(z) / z = p, which errs slightly on the high side.
 */
export function familyWiseScore(tests: number): number {
  const square = -2 * Math.log((FALSE_ALARM_RATE / tests) * Math.sqrt(2 * Math.PI));
  let score = Math.sqrt(square);
  for (let step = 0; step < 4; step++) score = Math.sqrt(square - 2 * Math.log(score));
  return score;
}

/** The value of Student's t that is as rare as a normal score (Wallace 1959). */
export function studentScore(score: number, freedom: number): number {
  const scaled = (score * (8 * freedom + 3)) / (8 * freedom + 1);
  return Math.sqrt(freedom * Math.expm1((scaled * scaled) / freedom));
}

/**
 * The largest nested R-hat that chance explains, for one of `parameters`. Once the chains have
 * forgotten their starts, the superchains' share of the variance, 1 − 1 / R², is
 * (superchains / ESS) × χ² / freedom.
 */
export function nestedRhatLimit(
  superchains: number,
  parameters: number,
): (effectiveDraws: number) => number {
  // Wilson and Hilferty's approximation to the χ² quantile.
  const variance = 2 / (9 * (superchains - 1));
  const quantile = (1 - variance + familyWiseScore(parameters) * Math.sqrt(variance)) ** 3;
  return (effectiveDraws) => {
    const share = Math.min(1, (quantile * superchains) / effectiveDraws);
    return Math.max(HARMLESS_NESTED_RHAT, 1 / Math.sqrt(1 - share));
  };
}
