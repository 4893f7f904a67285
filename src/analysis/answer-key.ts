import { labelCount, lineLength, NO, YES, type Responses } from '../data/responses.js';
import type { ItemResult } from './result.js';

export function likelierLabel(probabilityYes: number): number {
  return probabilityYes > 0.5 ? YES : NO;
}

/** `null` on a tie. */
export function majorityLabel({ byItem }: Responses, item: number): number | null {
  const lead = labelCount(byItem, item, YES) - labelCount(byItem, item, NO);
  return lead === 0 ? null : lead > 0 ? YES : NO;
}

export function describeItem(
  data: Responses,
  item: number,
  probabilityYes: number,
): Omit<ItemResult, 'known' | 'difficulty' | 'pValue' | 'flags'> {
  const { labels } = data;
  const majority = majorityLabel(data, item);
  return {
    id: data.items[item],
    text: data.itemTexts?.[item] ?? null,
    responses: lineLength(data.byItem, item),
    answer: labels[likelierLabel(probabilityYes)],
    probabilities: { [labels[NO]]: 1 - probabilityYes, [labels[YES]]: probabilityYes },
    majority: majority === null ? null : labels[majority],
  };
}
