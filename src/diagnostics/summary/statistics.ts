/** What is reported of each real scalar. */

/** One entry per real scalar; NaN where a statistic is undefined. */
export interface Summaries {
  readonly mean: Float64Array;
  readonly sd: Float64Array;
  /** The 2.5% quantile, of R's type 7. */
  readonly lower: Float64Array;
  readonly median: Float64Array;
  /** The 97.5% quantile. */
  readonly upper: Float64Array;
  /** The Monte Carlo standard error of the mean. */
  readonly mcse: Float64Array;
  /** Rank-normalised, split and folded. Infinite when chains are frozen at different points. */
  readonly rhat: Float64Array;
  readonly nestedRhat: Float64Array;
  readonly essBulk: Float64Array;
  readonly essTail: Float64Array;
  /** At lag 1, from the autocovariances within whole chains, averaged over chains. */
  readonly autocorrelation: Float64Array;
  /** The first lag at which that autocorrelation is under 0.05. */
  readonly decayLag: Float64Array;
}

export type Statistic = keyof Summaries;

export const STATISTICS: readonly Statistic[] = [
  'mean',
  'sd',
  'lower',
  'median',
  'upper',
  'mcse',
  'rhat',
  'nestedRhat',
  'essBulk',
  'essTail',
  'autocorrelation',
  'decayLag',
];

export function createSummaries(scalars: number): Summaries {
  const columns = STATISTICS.map((name) => [name, new Float64Array(scalars)]);
  return Object.fromEntries(columns) as Summaries;
}
