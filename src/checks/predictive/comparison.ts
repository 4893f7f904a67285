/** Discrete data often gives a replicate the observed statistic, but for rounding. That is a tie. */
export const TIE = 1e-9;

/** A statistic of the data beside the same statistic of its replicates. */
export interface Compared {
  readonly observed: number;
  /** The replicates' 2.5%, 50% and 97.5% quantiles. */
  readonly lower: number;
  readonly median: number;
  readonly upper: number;
  readonly pValue: number;
}

/** The p-value is the share of replicates that are at least as `extreme` as the data. */
export function compare(
  observed: number,
  replicated: Float64Array,
  extreme: 'high' | 'low',
): Compared {
  const beyond = replicated.filter((value) =>
    extreme === 'high' ? value >= observed * (1 - TIE) : value <= observed * (1 + TIE),
  );
  return { observed, ...intervalOf(replicated), pValue: beyond.length / replicated.length };
}

export function intervalOf(values: Float64Array): Pick<Compared, 'lower' | 'median' | 'upper'> {
  const sorted = values.slice().sort();
  const quantile = (share: number): number => sorted[Math.round(share * (sorted.length - 1))];
  return { lower: quantile(0.025), median: quantile(0.5), upper: quantile(0.975) };
}
