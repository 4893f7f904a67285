import { labelCount, lineLength, NO, YES, type Responses } from '../data/responses.js';
import type { Warning } from '../platform/errors.js';
import type { ItemResult } from './result.js';

export function likelierLabel(probabilityYes: number): number {
  return probabilityYes > 0.5 ? YES : NO;
}

/** `null` on a tie. */
function majorityLabel({ byItem }: Responses, item: number): number | null {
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

/** A key is near-constant with no more than this share of the rarer answer ... */
const CONSTANT_KEY_SHARE = 0.03;
/** ... and suspect if the majority gives that answer to at least this share of the items, and five. */
const MIXED_MAJORITY_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
export function constantKeyWarnings(data: Responses, probabilitiesYes: Float64Array): Warning[] {
  const count = probabilitiesYes.length;
  const yesShare =
    probabilitiesYes.filter((probability) => likelierLabel(probability) === YES).length / count;
  const [common, rare] = yesShare > 0.5 ? [YES, NO] : [NO, YES];
  const dissenting = data.items.filter((_, item) => majorityLabel(data, item) === rare).length;
  if (Math.min(yesShare, 1 - yesShare) > CONSTANT_KEY_SHARE) return [];
  if (dissenting < Math.max(FEWEST_DISSENTING_ITEMS, MIXED_MAJORITY_SHARE * count)) return [];
  const message =
    `The key is "${data.labels[common]}" for nearly every item, though the majority says "${data.labels[rare]}" on ${dissenting} of ${count}. ` +
    'Such a key can fit well without being the consensus. Fit again with --base-rate 0.5.';
  return [{ code: 'constant-key', message }];
}
