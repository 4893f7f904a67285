/** The columns of items and respondents. The page has them all, and a terminal those that fit. */
import { probability, type Figure } from '../../data/figures.js';
import { certainty } from '../../findings/answer-key.js';
import type { ConsensusItem } from '../../findings/consensus/result.js';
import type { ItemResponseRespondent } from '../../findings/item-response/result.js';
import type {
  FitResult,
  ItemResult,
  ModelRespondent,
  RespondentResult,
} from '../../findings/result.js';
import {
  capitalised,
  cultureName,
  cultureNoun,
  questionOf,
} from '../../findings/wording/phrases.js';
import { sortedBy } from '../../math/sorted-by.js';
import { estimateColumn, numberColumn, textColumn, type Column } from '../columns.js';

/** What is optional here, classical consensus analysis does not have. */
export type Item = ConsensusItem & Partial<Pick<ItemResult, 'known' | 'tie' | 'difficulty'>>;

export const ITEM = {
  id: textColumn<{ readonly id: string }>('Item', ({ id }) => id),
  question: textColumn<Pick<Item, 'id' | 'text'>>('Question', questionOf),
  answer: textColumn<Item>('Answer', ({ answer }) => answer),
  probability: numberColumn<Item>('Probability', certainty, (value, { known, tie }) =>
    known ? 'known' : `${tie ? 'tie, ' : ''}${probability(value)}`,
  ),
  majority: textColumn<Item>(
    'Majority',
    ({ majority, responses }) => majority ?? (responses > 0 ? '(tie)' : '(none)'),
  ),
  difficulty: estimateColumn<Item>('Difficulty', ({ difficulty }) => difficulty),
};

export const RESPONDENT = {
  id: textColumn<{ readonly id: string }>('Respondent', ({ id }) => id),
  ability: estimateColumn<RespondentResult>('Ability', ({ ability }) => ability),
  bias: estimateColumn<RespondentResult>('Bias', ({ bias }) => bias),
  guessRate: estimateColumn<RespondentResult>('Guess rate', ({ guessRate }) => guessRate),
  flags: textColumn<ModelRespondent>('Flags', ({ flags }) => flags.join(', ')),
};

/** How well a respondent follows the key. */
export const RATES: readonly Column<ModelRespondent>[] = [
  numberColumn('Hit rate', ({ hitRate }) => hitRate, 2),
  numberColumn('False alarms', ({ falseAlarmRate }) => falseAlarmRate, 2),
  numberColumn('With the key', ({ agreement }) => agreement?.rate, 2),
  numberColumn('By chance', ({ agreement }) => agreement?.chance, 2),
];

export const PERSON_FIT: Column<Partial<ItemResponseRespondent>>[] = [
  numberColumn('Sum score', ({ sumScore }) => sumScore, 0),
  numberColumn('lz*', ({ lz }) => lz, 2),
];

export const RESPONSES = numberColumn<{ readonly responses: number }>(
  'Responses',
  ({ responses }) => responses,
  0,
);

export const FIT_P = numberColumn<{ readonly pValue: Figure }>(
  'Fit\u00a0p',
  (row) => row.pValue,
  2,
);

export function membershipColumn({ cultures }: FitResult): Column<RespondentResult> {
  return textColumn(capitalised(cultures ? cultureNoun(cultures) : ''), ({ culture }) =>
    culture === null ? null : cultureName({ cultures }, culture - 1),
  );
}

export function ablestFirst({ respondents }: FitResult): RespondentResult[] {
  return sortedBy(respondents, ({ ability }) => -ability.mean);
}
