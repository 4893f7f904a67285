/**
 * With one answer for every item, the model only describes who says Yes to what. That can fit
 * better than any real key, and a learned base rate can run away to it.
 */
import { partOf } from '../data/part.js';
import { labelCount, lineLength, type Responses } from '../data/responses.js';
import { likeliest, mean, sumOf } from '../math/vectors.js';
import { responsesOfKind } from '../model/kinds.js';
import { HARD_ITEMS, PLAIN, Tree } from './families/tree.js';
import { correlationOf, Residuals, zOf } from './screen/agreement.js';

/** A key is near-constant with at most this share of other answers than its usual one ... */
export const RARE_SHARE = 0.1;
/** ... and suspect if the majority gives those this many times as often ... */
const MAJORITY_FACTOR = 4;
/** ... and to at least this share of the items, and five. */
const MIXED_SHARE = 0.2;
const FEWEST_DISSENTING_ITEMS = 5;

/** Imbalances of a base rate. Between two labels, they are rates of 0.7 and 0.8. */
export const LOPSIDED = 0.4;
const FAR_FROM_CONSTANT = 0.6;

/** A quick fit takes so many responses. With fewer items, or a lower z of agreement, its base rate is mostly noise. */
const QUICK = { responses: 2 ** 15, items: 25, agreement: 10 };

/**
 * Gives whether a key is near-constant where the responses are mixed, by its expected counts of each label. One that only
 * leans one way on unsure items has not run away, unless its `answers` are then against nearly all the votes.
 */
export function suspicionOf(
  data: Responses,
): (keys: readonly number[], answers?: readonly number[]) => boolean {
  const items = data.items.length;
  let leaders: number[] | undefined;
  let isEven: boolean | undefined;
  const rareCount = (counts: readonly number[]): number => items - Math.max(...counts);
  const isConstant = (counts: readonly number[]): boolean =>
    rareCount(counts) <= RARE_SHARE * items;
  const isOutvoted = (counts: readonly number[], onItems: number): boolean => {
    leaders ??= countLeaders(data);
    return (
      sumOf(leaders) - leaders[likeliest(counts)] >= Math.max(FEWEST_DISSENTING_ITEMS, onItems)
    );
  };
  return (keys, answers = keys) => {
    if (isConstant(answers) && isOutvoted(answers, (1 - MIXED_SHARE) * items)) return true;
    const needed = Math.max(MIXED_SHARE * items, MAJORITY_FACTOR * rareCount(keys));
    return isConstant(keys) && (isOutvoted(keys, needed) || (isEven ??= hasEvenKey(data)));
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
    const [first, last] = [likeliest(votes), votes.lastIndexOf(Math.max(...votes))];
    if (first === last && lineLength(byItem, item) > 0) leaders[first]++;
  }
  return leaders;
}

/** The imbalances of two quick keys: among equally hard items, and among unequal ones. */
interface QuickKeys {
  readonly equal: number;
  readonly unequal: number;
  readonly isEqualBetter: boolean;
}

/** Difficulties can stand in for a key. `null` unless there is one without them that is far from constant. */
export function keyWithoutDifficulties(whole: Responses): QuickKeys | null {
  const { data } = partOf(whole, QUICK.responses);
  const screen = new Residuals(data);
  if (data.items.length < QUICK.items || zOf(screen.moments()) < QUICK.agreement) return null;
  const plain = new Tree(screen, [], PLAIN);
  const equal = keyImbalance(plain, data);
  if (equal > FAR_FROM_CONSTANT) return null;
  const rival = new Tree(screen, [], HARD_ITEMS);
  const isEqualBetter = plain.logLikelihood > rival.logLikelihood;
  return { equal, unequal: keyImbalance(rival, data), isEqualBetter };
}

function hasEvenKey(data: Responses): boolean {
  const quick = keyWithoutDifficulties(data);
  return quick !== null && quick.isEqualBetter && quick.equal < LOPSIDED;
}

export function keyImbalance(tree: Tree, { labels }: Responses): number {
  const keys = labels.map(() => 0);
  tree.answers().forEach((chance, at) => (keys[at % keys.length] += chance));
  return imbalanceOf(keys);
}

/** From 0, where all labels are equally common, to 1, where there is only one. */
export function imbalanceOf(amounts: readonly number[]): number {
  const even = mean(amounts);
  const excess = amounts.reduce((sum, amount) => sum + Math.max(0, amount - even), 0);
  return excess / (even * (amounts.length - 1));
}
