/** Scores a key against true answers that the fit never saw. */
import type { Truth } from '../options/truth.js';
import { rated } from './ratings/result.js';
import { scoreTruth } from './ratings/score.js';
import type { FitResult, ItemResult, ModelItem, Score } from './result.js';

const CONFIDENCE_BANDS = [0.5, 0.7, 0.9, 0.99];

type Answered = Pick<ItemResult, 'id' | 'answer' | 'probabilities'>;

export function addScore(
  result: Pick<FitResult, 'score' | 'warnings'> & {
    items: readonly Pick<ModelItem, keyof Answered>[];
  },
  truth: Truth | null,
): void {
  // Only a model with a key or truths is given true answers.
  if (truth === null) return;
  const own = rated(result);
  if (own) own.score = scoreTruth(own, truth);
  else result.score = scoreKey(result.items as Answered[], truth);
  result.warnings.push(...truth.warnings);
}

export function scoreKey(items: readonly Answered[], { labels, majority }: Truth): Score {
  const scored = items.flatMap(({ id, answer, probabilities }, item) => {
    const label = labels[item];
    if (label === null) return [];
    return {
      ...{ id, answer, label },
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
    wrong: scored
      .filter(({ isRight }) => !isRight)
      .map(({ id, answer, confidence, label }) => ({
        id,
        answer,
        probability: confidence,
        truth: label,
      }))
      .sort((a, b) => b.probability - a.probability),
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
