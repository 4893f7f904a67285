/** What `compare` returns, and `condorcet compare --json` prints. These names are a promise. */
import type { Warning } from '../../platform/errors.js';
import type { Convergence, Figure, ModelResult } from '../result.js';
import type { Counts } from './names.js';

export interface CompareResult {
  formatVersion: number;
  /** With `smc`, the result is an `EvidenceComparison`, and with `em` a `BicComparison`. */
  method: 'mcmc';
  /** Every fit had it, so `fit` with this seed repeats any one of them. Saved runs' are listed. */
  seed: string;
  data: ModelResult['data'];
  /** Every model was fitted with each of these merged. */
  families: ModelResult['families'];
  choice: ModelChoice;
  /** The chosen model, then the others from best to worst. */
  models: ComparedModel[];
  warnings: Warning[];
  seconds: { total: number };
}

export interface ModelChoice extends Counts {
  /** Its name among `models`. */
  model: string;
  criterion: 'loo';
  /** The other models whose difference from it is too small to tell. */
  ties: string[];
  /** False if a fit has not converged, or the criterion cannot be trusted. */
  reliable: boolean;
  /** Which model to use and why, in plain words. */
  verdict: string;
}

/** DIC, LOO and WAIC are all on the scale of a deviance, where lower is better. */
export interface ComparedModel
  extends Counts, Pick<ModelResult, 'engine' | 'fit' | 'checks' | 'score'> {
  /** The variant, and whatever else sets it apart here, as in "gcm3 with 2 cultures". */
  model: string;
  /** As `--model` takes it. */
  variant: string;
  hierarchical: boolean;
  /** `fit.dic`, less the chosen model's. */
  dicDifference: Figure;
  loo: Criterion & {
    /** How many draws LOO and WAIC come from. */
    draws: number;
    /** A response whose k is above `limit` has an unreliable term. `above` counts them. */
    paretoK: { limit: Figure; above: number; max: Figure };
  };
  waic: Criterion;
  /** How many the chains found. */
  modes: number;
  convergence: Omit<Convergence, 'modes' | 'chainTable'> | null;
}

export interface Criterion {
  /** −2 times the sum, over responses, of the log probability of each given all the others. */
  value: number;
  se: Figure;
  /** The effective number of parameters. */
  penalty: number;
  /** `value`, less the chosen model's. It is negative for more cultures whose lead is too small to tell. */
  difference: number;
  /** From the differences response by response, so far smaller than either model's `se`. */
  differenceSe: Figure;
}
