/** The search for respondents who share their errors. docs/guide/families.md gives the reasons for its rules. */
import type { Undecided } from '../../data/families.js';
import { lineLength, type Responses } from '../../data/responses.js';
import { logGamma } from '../../math/special.js';
import type { ByUnit } from '../../model/distributions.js';
import { findCandidates } from './candidates.js';
import { beyondChance, CONFUSED_LABELS, HARD_ITEMS, PLAIN, type Habit } from './habits.js';
import { thin } from './thin.js';
import { fitTree, type Group, type Tree } from './tree.js';

export interface Search {
  readonly families: readonly Group[];
  readonly undecided: Undecided | null;
}

const MOST_CANDIDATES = 16;

/** Jeffreys's odds for "decisive", and Kass and Raftery's for "strong". */
const DECISIVE = Math.log(100);
const STRONG = Math.log(20);

/** Two such members agree half of the way from chance to identity. */
const LEAST_FIDELITY = Math.SQRT1_2;

/** The most that difficulty does under the default priors: the intraclass correlation of a uniform chance. */
const LEAST_SHARED = 1 / 3;

/** A member's rate of straying from the family's answer is half-normal, of about this scale. */
const STRAYING = { scale: 0.25, shape: 4 };

const CAMP = { share: 0.2, kappa: 0.25 };

/** A known answer may be wrong too, so none counts for more than these odds. */
const KNOWN_ERROR = 0.01;

const ITEMS_TO_ASK = 5;

export function searchFamilies(whole: Responses, known: ByUnit<number> = {}): Search {
  const candidates = findCandidates(whole).slice(0, MOST_CANDIDATES);
  if (candidates.length === 0) return { families: [], undecided: null };
  const { data, items } = thin(whole, candidates, known);
  const fits = new Map<string, Tree>();
  const fit = (families: readonly Group[], habit = CONFUSED_LABELS): Tree => {
    const key = `${habit.levels} ${families.join(';')}`;
    if (!fits.has(key)) fits.set(key, fitTree(data, families, habit));
    return fits.get(key) as Tree;
  };
  /** Beyond what its parameters, and the choice among all groups of its size, would gain by luck. */
  const gain = (others: readonly Group[], group: Group, habit?: Habit): number =>
    fit([...others, group], habit).logLikelihood -
    fit(others, habit).logLikelihood -
    logChoose(data.respondents.length, group.length) -
    data.labels.length;
  const isFamily = (others: readonly Group[], group: Group): boolean =>
    fidelity(data, fit([...others, group]), group) >= LEAST_FIDELITY &&
    sharedErrors(data, fit([...others, group]), group) >= LEAST_SHARED &&
    gain(others, group) > DECISIVE &&
    gain(others, group, HARD_ITEMS) > DECISIVE;

  // A group comes before one within it only if each further member is decisive too.
  const merit = (group: Group): number => gain([], group) - DECISIVE * group.length;
  const ranked = candidates
    .filter((group) => gain([], group) > DECISIVE)
    .sort((first, second) => merit(second) - merit(first));
  let families: Group[] = [];
  for (const group of ranked) {
    const isApart = !families.flat().some((member) => group.includes(member));
    if (isApart && isFamily(families, group)) families.push(group);
  }
  // One that came early may have stood in for those that came later.
  const without = (group: Group): Group[] => families.filter((other) => other !== group);
  for (const group of families) if (!isFamily(without(group), group)) families = without(group);
  const camp = families.find((group) => isCamp(data, fit([...without(group), group]), group));
  const split = families.length === 1 ? families[0] : camp;
  return split
    ? chooseRoot(data, fit([split]), split, items, known)
    : { families: families.sort(byFirstMember), undecided: null };
}

/** Each member's vote weighs as in Nitzan & Paroush (1982). */
export function weighMembers(whole: Responses, groups: readonly Group[]): number[][] {
  if (groups.length === 0) return [];
  const labels = whole.labels.length;
  const { counts } = fitTree(thin(whole, groups).data, groups, PLAIN);
  return groups.map((members) =>
    members.map((member) => {
      const rate = beyondChance(counts[member], labels);
      return Math.log1p((labels * rate) / (1 - rate));
    }),
  );
}

function byFirstMember(first: Group, second: Group): number {
  return first[0] - second[0];
}

/** How far the members repeat their family's answer, from 0 at chance to 1. */
function fidelity({ labels }: Responses, { counts }: Tree, members: Group): number {
  const pooled = counts[members[0]].map((_, at) =>
    members.reduce((sum, member) => sum + counts[member][at], 0),
  );
  return beyondChance(pooled, labels.length);
}

/** A sizeable group whose answers hardly follow the key may be a culture, with a key of its own. It is the tree's last. */
function isCamp({ labels, respondents }: Responses, { counts }: Tree, { length }: Group): boolean {
  const isSizeable = length > 2 && length >= CAMP.share * respondents.length;
  return isSizeable && beyondChance(counts[counts.length - 1], labels.length) < CAMP.kappa;
}

function logChoose(all: number, some: number): number {
  return logGamma(all + 1) - logGamma(some + 1) - logGamma(all - some + 1);
}

/** Of the members' variance given the key, the share that is the family's. It is the tree's last. */
function sharedErrors({ labels }: Responses, { counts }: Tree, members: Group): number {
  const size = labels.length;
  const family = counts[counts.length - 1];
  const indices = [...labels.keys()];
  const sum = (term: (index: number) => number): number =>
    indices.reduce((total, index) => total + term(index), 0);
  /** Gini's variance of what is given, by what is seen, times the count. */
  const spread = (count: (given: number, seen: number) => number): number =>
    sum((seen) => {
      const total = sum((given) => count(given, seen));
      return total - sum((given) => count(given, seen) ** 2) / (total || 1);
    });
  const byAnswer = indices.map((answer) => sum((key) => family[answer * size + key]) || 1);
  let [own, whole] = [0, 0];
  for (const member of members.map((each) => counts[each])) {
    own += spread((given, answer) => member[given * size + answer]);
    whole += spread((given, key) =>
      sum(
        (answer) =>
          (member[given * size + answer] * family[answer * size + key]) / byAnswer[answer],
      ),
    );
  }
  return 1 - own / whole;
}

/**
 * One family splits the respondents in two, and the likelihood is the same whichever side holds the key.
 * Only known answers tell them apart, and that respondents who often stray are no near-copies.
 *
 * @param origins Each item's place among all the items.
 */
function chooseRoot(
  data: Responses,
  tree: Tree,
  group: Group,
  origins: Group,
  known: ByUnit<number>,
): Search {
  const labels = data.labels.length;
  const rest = [...data.respondents.keys()].filter(
    (each) => !group.includes(each) && lineLength(data.byRespondent, each) > 0,
  );
  // The half-normal's density, with its precision integrated out under a Gamma prior.
  const logPrior = (side: Group): number => {
    const strays = side.map((each) => 1 - beyondChance(tree.counts[each], labels));
    const cost = strays.reduce((sum, rate) => sum + (rate / STRAYING.scale) ** 2 / 2, 0);
    return -STRAYING.shape * Math.log(STRAYING.shape + cost);
  };
  const [key, answer] = tree.answers;
  let logOdds = isCamp(data, tree, group) ? 0 : logPrior(group) - logPrior(rest);
  origins.forEach((origin, item) => {
    const label = known[origin];
    if (label === undefined) return;
    const at = item * labels + label;
    logOdds += Math.log((key[at] + KNOWN_ERROR) / (answer[at] + KNOWN_ERROR));
  });
  if (Math.abs(logOdds) > STRONG)
    return { families: [logOdds > 0 ? group : rest], undecided: null };

  const apart = new Float64Array(data.items.length);
  key.forEach((chance, at) => (apart[Math.floor(at / labels)] += Math.abs(chance - answer[at])));
  const items = [...apart.keys()]
    .sort((first, second) => apart[second] - apart[first])
    .map((item) => origins[item])
    .filter((origin) => known[origin] === undefined)
    .slice(0, ITEMS_TO_ASK);
  const groups = logOdds > 0 ? [group, rest] : [rest, group];
  return { families: [], undecided: { groups, items } };
}
