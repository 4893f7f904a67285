/** A particle filter that stays open, and takes respondents as they come. */
import { pickSeed } from '../../math/random.js';
import { CONSTRAINT_RULES } from '../../options/constraints.js';
import { RUN_RULES } from '../../options/fit.js';
import { MODEL_RULES } from '../../options/model.js';
import { checkAllOptions } from '../../options/rules.js';
import { InputError } from '../../platform/errors.js';
import { isListOf, TEXT, wholeNumber, type Rule } from '../../platform/option-rules.js';
import type { FilterOptions, LiveFilter } from './contract.js';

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
  const { particles, calibrate, seed, threads, signal } = RUN_RULES;
  const rules = {
    ...{ items: ITEMS, labels: LABELS, ...MODEL_RULES },
    ...{ anchor, known, priors, particles, calibrate, seed, threads, signal },
  };
  checkAllOptions(options, rules);
  if (!ITEMS[0](options.items)) throw new InputError(`A filter needs items: ${ITEMS[1]}.`);
  const { OpenFilter } = await import('./open-filter.js');
  return OpenFilter.start(options, String(options.seed ?? pickSeed()));
}
