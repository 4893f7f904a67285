/** Effective sample size (Vehtari et al. 2021, section 3.2). */
import { Chains } from './chains';

export interface Lagged {
  /** Within chains, with the number of draws as divisor, and averaged over them. */
  at(lag: i32): f64;
}

/**
 * Sums autocorrelations in pairs while the pairs are positive, holding each to no more than the one
 * before (Geyer's initial monotone sequence). Later lags are never asked for, so never computed.
 */
export function effectiveSize(chains: Chains, autocovariance: Lagged): f64 {
  const draws = chains.draws;
  if (draws < 3) return NaN;
  const within = chains.withinVariance();
  const pooled = (within * <f64>(draws - 1)) / <f64>draws + chains.betweenVariance();
  if (!(pooled > 0)) return NaN;

  let lag = 0;
  let even: f64 = 1;
  let pair = even + 1 - (within - autocovariance.at(1)) / pooled;
  let smallest = pair;
  let sum: f64 = 0;
  while (lag < draws - 5 && pair > 0) {
    smallest = min(smallest, pair);
    sum += smallest;
    lag += 2;
    even = 1 - (within - autocovariance.at(lag)) / pooled;
    pair = even + 1 - (within - autocovariance.at(lag + 1)) / pooled;
  }

  // As in posterior: the next even lag counts once, which steadies antithetic chains; a sequence
  // that stops at once gives a time of 2; and the size is capped at S log₁₀ S.
  const time = lag == 0 ? 2 : 2 * sum - 1 + (pair >= 0 ? even : max(even, 0));
  const total = <f64>(chains.count * draws);
  return total / max(time, 1 / Math.log10(total));
}
