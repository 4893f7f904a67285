/** Sums over responses, on the scale of a deviance: −2 times a log probability. */

export interface Total {
  readonly value: number;
  /** NaN for a single response. */
  readonly se: number;
}

/** With a `baseline`, the difference from it, whose standard error is of the paired differences. */
export function totalDeviance(logProbabilities: Float64Array, baseline?: Float64Array): Total {
  const terms = logProbabilities.map((term, index) => 2 * ((baseline?.[index] ?? 0) - term));
  const count = terms.length;
  const value = terms.reduce((sum, term) => sum + term, 0);
  const squares = terms.reduce((sum, term) => sum + (term - value / count) ** 2, 0);
  return { value, se: Math.sqrt((count * squares) / (count - 1)) };
}
