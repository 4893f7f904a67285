/** The search for respondents who share their errors. docs/guide/families.md gives the reasons for its rules. */
import type { Undecided } from '../../data/families.js';
import { lineLength, type Responses } from '../../data/responses.js';
import { logChoose } from '../../math/special.js';
import type { ByUnit } from '../../model/distributions.js';
import { Screen } from '../screen/screen.js';
import { findCandidates } from './candidates.js';
import { sharedErrors, shareTurned } from './measures.js';
import { logOddsOfFamily, mostTelling } from './root.js';
import { thin } from './thin.js';
import { CONFUSED_LABELS, HARD_ITEMS, PLAIN, Tree, type Group, type Habit } from './tree.js';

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

/** Looser copies are worth merging only where, counted apart, they turn this share of the key. */
const LEAST_TURNED = 0.05;

/** The most that difficulty does under the default priors: the intraclass correlation of a uniform chance. */
const LEAST_SHARED = 1 / 3;

/** A group this large, whose answers follow the key this little, may be a culture with a key of its own. */
const CAMP = { members: 3, share: 0.2, kappa: 0.25 };

export function searchFamilies(whole: Responses, known: ByUnit<number> = {}): Search {
  const candidates = findCandidates(whole).slice(0, MOST_CANDIDATES);
  if (candidates.length === 0) return { families: [], undecided: null };
  const part = thin(whole, candidates, known);
  const fit = remembering(part.data);
  const chosen = chooseFamilies(part.groups, fit, whole);
  const inWhole = (group: Group): Group => candidates[part.groups.indexOf(group)];

  const isCamp = (group: Group): boolean => {
    if (group.length < Math.max(CAMP.members, CAMP.share * whole.respondents.length)) return false;
    const tree = fit([...without(chosen, group), group]);
    return tree.fidelity([tree.lastVoter]) < CAMP.kappa;
  };
  const split = chosen.length === 1 ? chosen[0] : chosen.find(isCamp);
  if (split === undefined)
    return {
      families: chosen.map(inWhole).sort(([first], [second]) => first - second),
      undecided: null,
    };

  const tree = fit([split]);
  const { byPrior, byKnown } = logOddsOfFamily(part, tree, split, known);
  const logOdds = byKnown + (isCamp(split) ? 0 : byPrior);
  const members = new Set(inWhole(split));
  const rest = [...whole.respondents.keys()].filter(
    (each) => !members.has(each) && lineLength(whole.byRespondent, each) > 0,
  );
  const groups = logOdds >= 0 ? [[...members], rest] : [rest, [...members]];
  return Math.abs(logOdds) > STRONG
    ? { families: [groups[0]], undecided: null }
    : { families: [], undecided: { groups, items: mostTelling(part, tree, known) } };
}

type Fitter = (families: readonly Group[], habit?: Habit) => Tree;

function remembering(data: Responses): Fitter {
  const [screen, fits] = [new Screen(data), new Map<string, Tree>()];
  return (families, habit = CONFUSED_LABELS) => {
    const key = `${habit} ${families.join(';')}`;
    const tree = fits.get(key) ?? new Tree(screen, families, habit);
    fits.set(key, tree);
    return tree;
  };
}

function chooseFamilies(
  candidates: readonly Group[],
  fit: Fitter,
  { respondents, labels }: Responses,
): Group[] {
  /** Beyond what its parameters, and the choice among all groups of its size, would gain by luck. */
  const gain = (others: readonly Group[], group: Group, habit?: Habit): number =>
    fit([...others, group], habit).logLikelihood -
    fit(others, habit).logLikelihood -
    logChoose(respondents.length, group.length) -
    labels.length;
  const isFamily = (others: readonly Group[], group: Group): boolean =>
    (fit([...others, group]).fidelity(group) >= LEAST_FIDELITY ||
      shareTurned(fit([...others, group]), fit(others), labels.length) >= LEAST_TURNED) &&
    sharedErrors(fit([...others, group]), group, labels.length) >= LEAST_SHARED &&
    gain(others, group) > DECISIVE &&
    gain(others, group, HARD_ITEMS) > DECISIVE;
  // A set comes before one within it only if each further member is decisive too.
  const merit = (families: readonly Group[]): number =>
    families.reduce(
      (sum, { length }) => sum - logChoose(respondents.length, length) - DECISIVE * length,
      fit(families).logLikelihood,
    );
  const greedily = (order: readonly Group[]): Group[] => {
    let families: Group[] = [];
    for (const group of order) {
      const isApart = !families.flat().some((member) => group.includes(member));
      if (isApart && isFamily(families, group)) families.push(group);
    }
    // One that came early may only have stood in for those that came later.
    for (const group of families)
      if (!isFamily(without(families, group), group)) families = without(families, group);
    return families;
  };

  const ranked = candidates
    .filter((group) => gain([], group) > DECISIVE)
    .sort((first, second) => merit([second]) - merit([first]));
  const first = greedily(ranked);
  // The best single group may be all who are outside a family, and so shut out two true ones.
  const second = first.length > 0 ? greedily(without(ranked, first[0])) : [];
  return second.length > 0 && merit(second) > merit(first) ? second : first;
}

function without(groups: readonly Group[], group: Group): Group[] {
  return groups.filter((other) => other !== group);
}

/** For each group, what each member's vote weighs (Nitzan & Paroush 1982). */
export function weighMembers(whole: Responses, families: readonly Group[]): number[][] {
  if (families.length === 0) return [];
  const labels = whole.labels.length;
  const { data, groups } = thin(whole, families);
  const tree = new Tree(new Screen(data), groups, PLAIN);
  return groups.map((members) =>
    members.map((member) => {
      const rate = tree.fidelity([member]);
      return Math.log1p((labels * rate) / (1 - rate));
    }),
  );
}
