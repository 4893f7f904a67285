/** One fit of a peer's, and how ours is set beside it. */

export type Numbers = number | readonly Numbers[];

/** A fit in a file of expected results. Lists follow the items, and a matrix has a row for each. */
export type Expected = Partial<Record<string, Numbers>> & { readonly logLikelihood: number };

export interface Comparison {
  /** By what was compared: the largest gap as a share of its tolerance, so 1 or less passes. */
  readonly gaps: Readonly<Record<string, number>>;
  readonly note?: string;
}

export interface Case {
  /** The data are SET.csv, and the peers' fits SET-expected.json. */
  readonly set: string;
  /** The fit's name in that file. */
  readonly fit: string;
  /** @param pathOf Gives the path of NAME.csv in the folder. */
  compare(expected: Expected, pathOf: (name: string) => string): Promise<Comparison>;
}

export const TOLERANCES = { logLikelihood: 0.01, parameter: 0.002, relative: 0.01 } as const;

export function flat(numbers: Numbers | undefined): number[] {
  return typeof numbers === 'number' ? [numbers] : (numbers ?? []).flatMap(flat);
}

/** Over all of theirs, which may be only the first of ours. One that we lack gives NaN, and fails. */
export function gap(
  ours: Numbers,
  theirs: Numbers | undefined,
  tolerance: number | ((theirs: number, at: number) => number),
): number {
  const own = flat(ours);
  const gaps = flat(theirs).map(
    (value, at) =>
      Math.abs(own[at] - value) /
      (typeof tolerance === 'number' ? tolerance : tolerance(value, at)),
  );
  return Math.max(0, ...gaps);
}

/** Of the log-likelihood, and of AIC and BIC where the peer has them. */
export function likelihoodGap(
  ours: Readonly<Record<'logLikelihood' | 'aic' | 'bic', number | null>>,
  expected: Expected,
): number {
  const { logLikelihood: tolerance } = TOLERANCES;
  return Math.max(
    gap(ours.logLikelihood ?? NaN, expected.logLikelihood, tolerance),
    gap(ours.aic ?? NaN, expected.aic, 2 * tolerance),
    gap(ours.bic ?? NaN, expected.bic, 2 * tolerance),
  );
}
