/** Effective sample size (Vehtari et al. 2021, section 3.2). */
import { Chains } from './chains';

export interface Lagged {
  /** Within chains, with the number of draws as divisor, and averaged over them. */
  at(lag: i32): f64;
  /** The sum at an even lag and the next. */
  pairAt(lag: i32): f64;
}

/**
 * Sums autocorrelations in pairs while the pairs are positive, holding each to no more than the one
 * before (Geyer's initial monotone sequence). Later lags are never asked for, so never computed.
 */
export function effectiveSize(chains: Chains, autocovariance: Lagged): f64 {
  const draws = chains.draws;
  if (draws < 3) return NaN;
  const within = chains.withinVariance();
  const atZero = (within * <f64>(draws - 1)) / <f64>draws;
  const pooled = atZero + chains.betweenVariance();
  if (!(pooled > 0)) return NaN;

  // The autocorrelation is 1 − (within − autocovariance) / pooled, except that at lag 0 it is 1.
  let lag = 0;
  let pair = 2 - (within + atZero - autocovariance.pairAt(0)) / pooled;
  let smallest = pair;
  let sum: f64 = 0;
  while (lag < draws - 5 && pair > 0) {
    smallest = min(smallest, pair);
    sum += smallest;
    lag += 2;
    pair = 2 - (2 * within - autocovariance.pairAt(lag)) / pooled;
  }

  // As in posterior: the next even lag counts once, which steadies antithetic chains; a sequence
  // that stops at once gives a time of 2; and the size is capped at S log₁₀ S.
  const even = 1 - (within - autocovariance.at(lag)) / pooled;
  const time = lag == 0 ? 2 : 2 * sum - 1 + (pair >= 0 ? even : max(even, 0));
  const total = <f64>(chains.count * draws);
  return total / max(time, 1 / Math.log10(total));
}
