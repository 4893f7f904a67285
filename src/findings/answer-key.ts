import { majorityLabel, type Responses } from '../data/responses.js';
import type { ItemResult } from './result.js';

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

/** Gives what makes a record of some values, by label. A copy of a parsed one is the quickest, and the smallest. */
export function labeller<Value = number>(
  labels: readonly string[],
): (values: ArrayLike<Value>) => Record<string, Value> {
  const blank = JSON.stringify(Object.fromEntries(labels.map((label) => [label, null])));
  const template = JSON.parse(blank) as Record<string, Value>;
  return (values) => {
    const record = { ...template };
    for (let label = 0; label < labels.length; label++) record[labels[label]] = values[label];
    return record;
  };
}

export function majorityOf(data: Responses, item: number): string | null {
  const majority = majorityLabel(data, item);
  return majority === null ? null : data.labels[majority];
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
