/** Scores a key against true answers that the fit never saw. */
import type { AnswerSource } from '../data/answers.js';
import { counted } from '../data/phrases.js';
import type { Responses } from '../data/responses.js';
import type { ByUnit } from '../models/gcm/constraints.js';
import { InputError, type Warning } from '../platform/errors.js';
import { FILE_OR_OBJECT, type Rules } from '../platform/option-rules.js';
import type { FitResult, ItemResult, Score } from './result.js';
import { commonestLabels } from './answer-key.js';

export interface ScoringOptions {
  /**
   * True answers to score the key against: a file of items and answers, or item ids to labels.
   * They never influence the fit.
   */
  readonly truth?: AnswerSource;
}

export const SCORING_RULES: Rules<ScoringOptions> = {
  truth: FILE_OR_OBJECT,
};

export interface Truth {
  /** For each item, its true label, if it has one. */
  readonly labels: readonly (string | null)[];
  readonly majority: Score['majority'];
  readonly warnings: readonly Warning[];
}

const CONFIDENCE_BANDS = [0.5, 0.7, 0.9, 0.99];

/** @param known Answers that the fit is given. To score them would flatter it. */
export async function loadTruth(
  data: Responses,
  { truth, signal }: ScoringOptions & { readonly signal?: AbortSignal },
  known: ByUnit<number> = {},
): Promise<Truth | null> {
  if (truth === undefined) return null;
  const { loadAnswers, NO_ANSWER } = await import('../data/answers.js');
  const warnings: Warning[] = [];
  const onWarning = (warning: Warning): void => void warnings.push(warning);
  const answers = await loadAnswers(truth, '--truth', data, { signal, onWarning });
  const given = Object.keys(known)
    .map(Number)
    .filter((item) => answers[item] !== NO_ANSWER);
  for (const item of given) answers[item] = NO_ANSWER;
  if (answers.every((label) => label === NO_ANSWER))
    throw new InputError(
      '--known gives every item of --truth, so none can be scored. Hold some back.',
    );
  if (given.length > 0) {
    const message = `The score leaves out ${counted(given.length, 'item')} of --truth whose answer --known gives.`;
    warnings.push({ code: 'known-not-scored', message });
  }
  const votes = [...answers].flatMap((label, item) =>
    label === NO_ANSWER ? [] : { label, won: commonestLabels(data, item) },
  );
  return {
    labels: Array.from(answers, (label) => (label === NO_ANSWER ? null : data.labels[label])),
    majority: {
      accuracy: meanOf(votes, ({ label, won }) => Number(won.includes(label)) / won.length),
      ties: votes.filter(({ won }) => won.length > 1).length,
    },
    warnings,
  };
}

type Answered = Pick<ItemResult, 'answer' | 'probabilities'>;

export function addScore(
  result: Pick<FitResult, 'score' | 'warnings'> & { items: readonly Answered[] },
  truth: Truth | null,
): void {
  if (truth === null) return;
  result.score = scoreKey(result.items, truth);
  result.warnings.push(...truth.warnings);
}

export function scoreKey(items: readonly Answered[], { labels, majority }: Truth): Score {
  const scored = items.flatMap(({ answer, probabilities }, item) => {
    const label = labels[item];
    if (label === null) return [];
    return {
      isRight: answer === label,
      confidence: probabilities[answer],
      squaredError:
        Object.entries(probabilities).reduce(
          (sum, [other, probability]) => sum + (probability - Number(other === label)) ** 2,
          0,
        ) / 2,
    };
  });
  const isYesNo = Object.keys(items[0].probabilities).length === 2;
  const correct = scored.filter(({ isRight }) => isRight).length;
  return {
    items: scored.length,
    correct,
    accuracy: correct / scored.length,
    majority,
    brier: meanOf(scored, ({ squaredError }) => squaredError),
    calibration: calibrate(scored, isYesNo ? CONFIDENCE_BANDS : [0, ...CONFIDENCE_BANDS]),
  };
}

function calibrate(
  answers: readonly { isRight: boolean; confidence: number }[],
  bands: readonly number[],
): Score['calibration'] {
  return bands.map((from, band) => {
    const to = bands.at(band + 1) ?? 1;
    const within = answers.filter(
      ({ confidence }) => confidence >= from && (confidence < to || to === 1),
    );
    const items = within.length;
    const correct = within.filter(({ isRight }) => isRight).length;
    const meanProbability = items > 0 ? meanOf(within, ({ confidence }) => confidence) : null;
    const accuracy = items > 0 ? correct / items : null;
    return { from, to, items, correct, meanProbability, accuracy };
  });
}

function meanOf<Row>(rows: readonly Row[], valueOf: (row: Row) => number): number {
  return rows.reduce((sum, row) => sum + valueOf(row), 0) / rows.length;
}
