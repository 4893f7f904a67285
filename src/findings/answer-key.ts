import { lineLength, majorityLabel, type Responses } from '../data/responses.js';
import type { ItemResult } from './result.js';

/** The place of the largest probability; of several, the first. */
export function likeliest(probabilities: readonly number[]): number {
  return probabilities.indexOf(Math.max(...probabilities));
}

/**
 * By label. Every model's probabilities begin with the keys': `[culture][item]` for Yes, or with
 * multiple choice `[culture][label][item]`.
 */
export function keyProbabilities(
  { items, labels, multipleChoice }: Responses,
  probabilityAt: (index: number) => number,
  culture: number,
  item: number,
): number[] {
  if (multipleChoice)
    return labels.map((_, label) =>
      probabilityAt((culture * labels.length + label) * items.length + item),
    );
  const yes = probabilityAt(culture * items.length + item);
  return [1 - yes, yes];
}

export function byLabel(
  labels: readonly string[],
  values: readonly number[],
): Record<string, number> {
  return Object.fromEntries(labels.map((name, label) => [name, values[label]]));
}

/** @param probabilities By label. */
export function describeItem(
  data: Responses,
  item: number,
  probabilities: readonly number[],
): Pick<ItemResult, 'id' | 'text' | 'responses' | 'answer' | 'probabilities' | 'majority'> {
  const { labels } = data;
  const majority = majorityLabel(data, item);
  return {
    id: data.items[item],
    text: data.itemTexts?.[item] ?? null,
    responses: lineLength(data.byItem, item),
    answer: labels[likeliest(probabilities)],
    probabilities: byLabel(labels, probabilities),
    majority: majority === null ? null : labels[majority],
  };
}

/** An answer this probable is settled. */
export const SETTLED = 0.95;

export function certainty({
  answer,
  probabilities,
}: Pick<ItemResult, 'answer' | 'probabilities'>): number {
  return probabilities[answer];
}

export function isOverturned({
  answer,
  majority,
}: Pick<ItemResult, 'answer' | 'majority'>): boolean {
  return majority !== null && majority !== answer;
}
