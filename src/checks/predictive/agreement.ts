/** For multiple choice: how often a respondent has the key, beside a guesser with the same habits. */
import { forEachInLine, labelCount, offers, type Responses } from '../../data/responses.js';
import { logChoose } from '../../math/special.js';
import { judgeHabit, type Habit } from './respondent-rates.js';

/** "Don't know" is no answer. Each label counts by its probability of being the key. */
export interface Agreement {
  readonly answers: number;
  readonly labelsUsed: number;
  readonly right: number;
  /** How many the guesser would expect to have right. */
  readonly byChance: number;
}

/** Where every item offers every label, the first round is exact. */
const FITTING_ROUNDS = 20;

/** @param keyOf The probability that a label is this respondent's key to an item. */
export function agreementOf(
  data: Responses,
  respondent: number,
  keyOf: (item: number, label: number) => number,
): Agreement {
  const items: number[] = [];
  let right = 0;
  forEachInLine(data.byRespondent, respondent, (item, kind) => {
    if (kind === data.labels.length) return;
    items.push(item);
    right += keyOf(item, kind);
  });
  const counts = data.labels.map((_, label) => labelCount(data.byRespondent, respondent, label));

  // The weights with which a guesser would give each label as often as the respondent did.
  let weights = counts;
  const forEachGuess = (visit: (item: number, label: number, chance: number) => void): void => {
    for (const item of items) {
      const offered = weights.map((weight, label) => (offers(data, item, label) ? weight : 0));
      const total = offered.reduce((sum, weight) => sum + weight);
      offered.forEach((weight, label) => {
        visit(item, label, weight / total);
      });
    }
  };
  for (let round = 0; data.choices && round < FITTING_ROUNDS; round++) {
    const expected = counts.map(() => 0);
    forEachGuess((_, label, chance) => (expected[label] += chance));
    weights = weights.map((weight, label) => weight && (weight * counts[label]) / expected[label]);
  }

  let byChance = 0;
  forEachGuess((item, label, chance) => (byChance += chance * keyOf(item, label)));
  return { answers: items.length, labelsUsed: counts.filter(Boolean).length, right, byChance };
}

/** As `habitOf`, for any number of labels. */
export function choiceHabitOf(
  { answers, labelsUsed, right, byChance }: Agreement,
  ignorance: number,
  respondents: number,
): Habit | null {
  const record = {
    isConstant: labelsUsed < 2,
    wrong: answers - right,
    skill: (right - byChance) / (answers - byChance),
    guesserVariance: byChance / (answers * (answers - byChance)),
    lowerTail: () => binomialLowerTail(Math.round(right), answers, byChance / answers),
  };
  return judgeHabit(record, ignorance, respondents);
}

/** Unequal chances with this mean have a thinner tail (Hoeffding), so it is cautious for them. */
function binomialLowerTail(most: number, trials: number, chance: number): number {
  let tail = 0;
  for (let count = 0; count <= most; count++)
    tail += Math.exp(
      logChoose(trials, count) + count * Math.log(chance) + (trials - count) * Math.log1p(-chance),
    );
  return tail;
}
