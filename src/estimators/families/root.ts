/**
 * One family splits the respondents in two, and the likelihood is the same whichever side holds the key.
 * Only known answers tell them apart, and that respondents who often stray are no near-copies.
 */
import type { ByUnit } from '../../model/distributions.js';
import type { Thinned } from './thin.js';
import type { Group, Tree } from './tree.js';

/** A member's rate of straying is half-normal, of about this scale. Its precision is Gamma, of this shape. */
const STRAYING = { scale: 0.25, shape: 4 };

/** A known answer may be wrong too, so none gives longer odds than 1 to this. */
const KNOWN_ERROR = 0.01;

const ITEMS_TO_ASK = 5;

/** That the tree's one family is the family, and not everyone else. */
export function logOddsOfFamily(
  { data, items }: Thinned,
  tree: Tree,
  members: Group,
  known: ByUnit<number>,
): { byPrior: number; byKnown: number } {
  const [labels, key, answer] = [data.labels.length, tree.answers(), tree.answers(1)];
  const logPrior = (side: Group): number => {
    const strays = side.map((each) => 1 - tree.fidelity([each]));
    const cost = strays.reduce((sum, rate) => sum + (rate / STRAYING.scale) ** 2 / 2, 0);
    return -STRAYING.shape * Math.log(STRAYING.shape + cost);
  };
  const rest = [...data.respondents.keys()].filter((each) => !members.includes(each));
  let byKnown = 0;
  items.forEach((origin, item) => {
    const label = known[origin];
    if (label === undefined) return;
    const at = item * labels + label;
    byKnown += Math.log((key[at] + KNOWN_ERROR) / (answer[at] + KNOWN_ERROR));
  });
  return { byPrior: logPrior(members) - logPrior(rest), byKnown };
}

/** The unknown items on which the two sides differ most surely. */
export function mostTelling({ data, items }: Thinned, tree: Tree, known: ByUnit<number>): number[] {
  const [key, answer] = [tree.answers(), tree.answers(1)];
  const apart = new Float64Array(items.length);
  key.forEach((chance, at) => {
    apart[Math.floor(at / data.labels.length)] += Math.abs(chance - answer[at]);
  });
  return [...apart.keys()]
    .sort((first, second) => apart[second] - apart[first])
    .map((item) => items[item])
    .filter((origin) => known[origin] === undefined)
    .slice(0, ITEMS_TO_ASK);
}
