/** How much of a family a group is. Each takes a tree whose last family it is. */
import type { Group, Tree } from './tree.js';

/** Of the members' variance given the key, the share that is the family's. */
export function sharedErrors(tree: Tree, members: Group, labels: number): number {
  const family = tree.counts(tree.lastVoter);
  const indices = Array.from({ length: labels }, (_, label) => label);
  const sum = (term: (label: number) => number): number =>
    indices.reduce((total, label) => total + term(label), 0);
  /** Gini's variance of what is given, by what is seen, times the count. */
  const spread = (count: (given: number, seen: number) => number): number =>
    sum((seen) => {
      const total = sum((given) => count(given, seen));
      return total - sum((given) => count(given, seen) ** 2) / (total || 1);
    });
  const byAnswer = indices.map((answer) => sum((key) => family[answer * labels + key]) || 1);
  const keyGiven = (answer: number, key: number): number =>
    family[answer * labels + key] / byAnswer[answer];
  let [own, whole] = [0, 0];
  for (const member of members.map((each) => tree.counts(each))) {
    own += spread((given, answer) => member[given * labels + answer]);
    whole += spread((given, key) =>
      sum((answer) => member[given * labels + answer] * keyGiven(answer, key)),
    );
  }
  return 1 - own / whole;
}

/** Of the items: those whose likeliest key is another without the family. */
export function shareTurned(tree: Tree, without: Tree, labels: number): number {
  const [own, other] = [tree.answers(), without.answers()];
  let turned = 0;
  for (let first = 0; first < own.length; first += labels) {
    let [key, rival] = [first, first];
    for (let at = first + 1; at < first + labels; at++) {
      if (own[at] > own[key]) key = at;
      if (other[at] > other[rival]) rival = at;
    }
    turned += Number(key !== rival);
  }
  return (turned * labels) / own.length;
}
