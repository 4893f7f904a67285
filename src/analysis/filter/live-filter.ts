/** A particle filter that stays open, and takes respondents as they come. */
import { pickSeed } from '../../math/random.js';
import {
  checkOptions,
  isListOf,
  refuseUnknownOptions,
  TEXT,
  wholeNumber,
  type Rule,
} from '../../platform/option-rules.js';
import type { FilterStep } from '../../estimators/estimator.js';
import { InputError } from '../../platform/errors.js';
import { CONSTRAINT_RULES, type ConstraintOptions } from '../options/constraints.js';
import { RUN_RULES, type RunOptions } from '../options/fit.js';
import { MODEL_RULES, type ModelOptions } from '../options/model.js';
import type { FitResult } from '../result.js';
import type { RespondentAnswers } from './roster.js';

export interface FilterOptions
  extends
    ModelOptions,
    Pick<ConstraintOptions, 'anchor' | 'known' | 'priors'>,
    Pick<RunOptions, 'particles' | 'seed' | 'threads' | 'signal'> {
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

const ITEMS: Rule = [
  (value) => wholeNumber(1, 2 ** 24)[0](value) || isListOf(TEXT[0])(value),
  "the items' ids, or their number",
];
const LABELS: Rule = [isListOf(TEXT[0], 2, 2), 'two texts: No, then Yes'];

/**
 * Starts the filter of `method: 'smc'` with no respondents.
 *
 * @throws InputError for bad options.
 */
export async function startFilter(options: FilterOptions): Promise<LiveFilter> {
  const { anchor, known, priors } = CONSTRAINT_RULES;
  const { particles, seed, threads, signal } = RUN_RULES;
  const rules = {
    ...{ items: ITEMS, labels: LABELS, ...MODEL_RULES },
    ...{ anchor, known, priors, particles, seed, threads, signal },
  };
  checkOptions(options, rules);
  refuseUnknownOptions(options, Object.keys(rules));
  if (!ITEMS[0](options.items)) throw new InputError(`A filter needs items: ${ITEMS[1]}.`);
  const { OpenFilter } = await import('./open-filter.js');
  return OpenFilter.start(options, String(options.seed ?? pickSeed()));
}
