/** The posterior predictive checks in a fit's result. These names are a promise. */
import type { Figure } from '../../data/figures.js';

/**
 * - `constant`: gave one answer throughout, where the key has both.
 * - `at-chance`: did no better than guessing.
 * - `contrarian`: went against the key more than guessing can explain.
 * - `copying`: shares more mistakes with another respondent than chance can explain.
 * - `aberrant`: in a test, missed easy items and passed hard ones.
 * - `outlying`: gave numbers far from what the model expects.
 */
export type RespondentFlag =
  'constant' | 'at-chance' | 'contrarian' | 'copying' | 'aberrant' | 'outlying';

/**
 * - `misfit`: abler and less able respondents did not answer as the model expects. The rest are of tests.
 * - `miskeyed`: another choice than the key looks right.
 * - `reversed`, `flat`: its score falls with ability, or hardly rises.
 * - `dependent`: it has more in common with another item than the ability.
 * - `dif`: equally able respondents of different groups score differently.
 */
export type ItemFlag = 'misfit' | 'miskeyed' | 'reversed' | 'flat' | 'dependent' | 'dif';

export interface Checks {
  /** How many draws were checked: evenly spaced, and evenly shared among the chains. */
  draws: number;
  /**
   * How many p-values are under `level`. On data from the model, at most about that share are. An
   * item has one for each culture.
   */
  misfits: { level: number; responses: number; respondents: number; items: number; pairs: number };
  /** Whether respondents answer independently, given the key. */
  pairs: PairChecks | null;
  /**
   * The first eigenvalue of the respondents' correlations over the second or, with K cultures, over
   * number K + 1. Low when there are more cultures than the model has.
   */
  eigenvalueRatio: EigenvalueCheck | null;
  /** The variance across items of their responses' variances. High when items differ in difficulty. */
  itemVariance: Check | null;
  /** Only for numbers, in place of `pairs`: the root mean square correlation of the residuals of the busiest `units`. */
  residualCorrelation?: (Check & { among: 'respondents' | 'items'; units: number }) | null;
  /** Only for numbers: how far the items' residuals are from the model's noise, in mean, spread, skew and tails. */
  residualShape?: Check;
  /** Why a check that suits the responses is `null`. */
  skipped: {
    check: 'pairs' | 'eigenvalueRatio' | 'itemVariance' | 'residualCorrelation';
    reason: string;
  }[];
}

/** A statistic of the data, beside that of replicates drawn from the fitted model. */
export interface Check {
  observed: Figure;
  /** The 2.5%, 50% and 97.5% quantiles. */
  replicated: { lower: Figure; median: Figure; upper: Figure };
  /** The share of replicates that are at least as extreme as the data. */
  pValue: number;
}

export interface EigenvalueCheck extends Check {
  /** The data's leading eigenvalues, largest first. */
  eigenvalues: number[];
  /** How many of each are behind the matrix. */
  respondents: number;
  items: number;
}

export interface PairChecks {
  /** The search for copying: the busiest respondents, and their pairs that share ten items or more. */
  searched: { respondents: number; pairs: number };
  /** How many of those pairs got Yen's Q: the ones that share the most items. */
  tested: number;
  /** The fewest items that a tested pair shares. */
  fewestShared: number;
  /** The pairs that copy, strongest evidence first; then up to ten with the smallest p-values. */
  notable: PairCheck[];
}

/** Yen's Q: the correlation of two respondents' residuals. `observed` is its mean over draws. */
export interface PairCheck extends Check {
  respondents: [string, string];
  /** Items that both answered, and how many of them alike. */
  shared: number;
  matches: number;
  copying: boolean;
}
