/** What `startFilter` takes and gives. These names are a promise. */
import type { FilterStep } from '../../estimators/estimator.js';
import type { ConstraintOptions } from '../../options/constraints.js';
import type { RunOptions } from '../../options/fit.js';
import type { ModelOptions } from '../../options/model.js';
import type { FitResult } from '../../findings/result.js';
import type { RespondentAnswers } from './roster.js';

export interface FilterOptions
  extends
    ModelOptions,
    Pick<ConstraintOptions, 'anchor' | 'known' | 'priors'>,
    Pick<RunOptions, 'particles' | 'calibrate' | 'seed' | 'threads' | 'signal'> {
  /** Their ids, or their number: the ids then count from "1". */
  readonly items: readonly string[] | number;
  /** No, then Yes. Default: "0" and "1". */
  readonly labels?: readonly [no: string, yes: string];
}

/** Calls take effect in the order in which they are made, whether or not each is awaited. */
export interface LiveFilter {
  /**
   * @param responses One for each item in turn, or some by the item's id. Each is a label, 0, 1,
   *   false or true, or `null` if it is missing.
   * @throws InputError for a bad id or response. The filter is then as it was.
   */
  add(id: string | number, responses: RespondentAnswers): Promise<FilterStep>;
  /** What `fit` would give with `method: 'smc'`, for the respondents so far. */
  result(): Promise<FitResult>;
  /** Ends the filter's threads, which keep a process alive until then. */
  close(): Promise<void>;
}
