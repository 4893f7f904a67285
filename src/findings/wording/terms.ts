/** What each figure means. */
import { YES } from '../../data/responses.js';
import type { FitResult } from '../result.js';
import { quoted, sentences } from './phrases.js';

/** A culture's `meanAbility`. It is not on the scale of the abilities, so it goes by another name. */
export const KNOWING = 'Chance of knowing an average item';

export const PROBABILITY_MEANING =
  'Each probability is the chance that an answer is right, if the model is.';

export const DIFFICULTY_MEANING =
  'Difficulty runs from 0 (everyone knows) to 1 (everyone guesses).';

export const RHAT_MEANING =
  'R-hat is near 1 when the chains agree, though short chains raise all but the nested kind.';

export const PERSON_FIT_MEANING =
  'lz* is about standard normal, and low for someone who misses easy items and passes hard ones.';

export const EVIDENCE_MEANING =
  'The evidence is the probability of the responses under a model and its priors.';

export function respondentTerms({ respondents: [first], items, data }: FitResult): string {
  return sentences(
    `Ability is the chance of knowing the answer${items[0].difficulty ? ' to an item of difficulty 0.5' : ''}; at 0, a respondent only guesses.`,
    first.bias && `Bias is the chance of saying ${quoted(data.labels[YES])} when guessing.`,
    first.guessRate &&
      'The guess rate is the chance of guessing at an unknown answer, instead of saying so.',
  );
}

export function rateTerms({ data }: Pick<FitResult, 'data'>): string {
  return data.multipleChoice
    ? '“By chance” is the share with the key of a guesser who gave each label as often.'
    : `A response of ${quoted(data.labels[YES])} is a hit where that is the key, and a false alarm where it is not.`;
}
