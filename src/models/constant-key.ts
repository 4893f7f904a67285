/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
import { majorityLabel, type Responses } from '../data/responses.js';

/** A key is near-constant with at most this share of other answers than its usual one ... */
const RARE_SHARE = 0.1;
/** ... and suspect if the majority gives those this many times as often ... */
const MAJORITY_FACTOR = 4;
/** ... and to at least this share of the items, and five. */
const MIXED_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/** By label, the items on which it is the commonest response. */
export function countMajorities(data: Responses): number[] {
  const labels = data.items.map((_, item) => majorityLabel(data, item));
  return data.labels.map((_, label) => labels.filter((majority) => majority === label).length);
}

/** Whether a key with these counts, by label, is near-constant where the responses are mixed. */
export function isSuspect(
  keys: readonly number[],
  majorities: readonly number[],
  items: number,
): boolean {
  const usual = keys.indexOf(Math.max(...keys));
  const rareCount = items - keys[usual];
  const dissent = majorities.reduce((sum, count) => sum + count) - majorities[usual];
  const needed = Math.max(
    FEWEST_DISSENTING_ITEMS,
    MIXED_SHARE * items,
    MAJORITY_FACTOR * rareCount,
  );
  return rareCount <= RARE_SHARE * items && dissent >= needed;
}
