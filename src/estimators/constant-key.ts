/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
import { labelCount, lineLength, type Responses } from '../data/responses.js';
import { sumOf } from '../math/vectors.js';
import { responsesOfKind } from '../model/kinds.js';
import { correlationOf } from './screen/agreement.js';

/** A key is near-constant with at most this share of other answers than its usual one ... */
const RARE_SHARE = 0.1;
/** ... and suspect if the majority gives those this many times as often ... */
const MAJORITY_FACTOR = 4;
/** ... and to at least this share of the items, and five. */
const MIXED_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/** Gives whether a key with some counts, by label, is near-constant where the responses are mixed. */
export function suspicionOf(data: Responses): (keys: readonly number[]) => boolean {
  const items = data.items.length;
  let leaders: number[] | undefined;
  return (keys) => {
    const usual = keys.indexOf(Math.max(...keys));
    const rareCount = items - keys[usual];
    if (rareCount > RARE_SHARE * items) return false;
    leaders ??= countLeaders(data);
    const needed = Math.max(
      FEWEST_DISSENTING_ITEMS,
      MIXED_SHARE * items,
      MAJORITY_FACTOR * rareCount,
    );
    return sumOf(leaders) - leaders[usual] >= needed;
  };
}

/**
 * By label, the items on which it leads. Weak respondents outvote a usual answer by chance, so each item's
 * shares are first drawn to everyone's, as far as Spearman and Brown's reliability falls short of 1.
 */
function countLeaders(data: Responses): number[] {
  const { labels, byItem, count } = data;
  const correlation = Math.max(0, correlationOf(data) || 0);
  const overall = labels.map((_, label) => responsesOfKind(byItem, label) / count);
  const leaders = labels.map(() => 0);
  for (let item = 0; item < byItem.count; item++) {
    const votes = overall.map(
      (share, label) => correlation * labelCount(byItem, item, label) + (1 - correlation) * share,
    );
    const [first, last] = [
      votes.indexOf(Math.max(...votes)),
      votes.lastIndexOf(Math.max(...votes)),
    ];
    if (first === last && lineLength(byItem, item) > 0) leaders[first]++;
  }
  return leaders;
}
