/** Remedies that several doubts have. Each keeps only those of the user's options that suit it. */
import { READ_RULES } from '../../data/options.js';
import { DESCRIBING_RULES } from '../../options/fit.js';
import { pick } from '../../options/rules.js';
import type { ModelFit } from '../fit.js';
import { rated } from '../ratings/result.js';
import { hasKey } from '../result.js';
import type { Options, Remedy } from './doubt.js';

/** For another model of the same responses. */
export const readingOf = (asked: Options): Options => pick(asked, READ_RULES);

/** For the same model, by the default method and at its default size. */
export const modelOf = (asked: Options): Options =>
  pick(asked, { ...READ_RULES, ...DESCRIBING_RULES, truth: true });

export const INSPECT: Remedy = {
  advice: 'See that the file was read as you meant. If so, it takes more or abler respondents.',
  command: 'inspect',
  options: readingOf,
};

/** Groups leave nothing to infer, and no respondent can have more than one culture. */
export function moreCultures({ result, data }: ModelFit): Remedy | undefined {
  const cultures = (result.cultures?.length ?? 1) + 1;
  if (!(hasKey(result) || rated(result)) || data.groups || cultures > data.respondents.length)
    return undefined;
  return {
    advice: `Fit a key for each camp, with --cultures ${cultures}.`,
    options: (asked) => ({
      ...pick(asked, { ...READ_RULES, known: true, truth: true }),
      ...(rated(result) ? modelOf(asked) : { multipleChoice: data.multipleChoice }),
      cultures,
    }),
  };
}
