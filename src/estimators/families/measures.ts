/** How much of a family a group is. Each takes a tree whose last family it is. */
import { beyondChance } from './habits.js';
import type { Group, Tree } from './tree.js';

/** How far the members repeat their family's answer, from 0 at chance to 1. */
export function fidelity({ counts }: Tree, members: Group, labels: number): number {
  const pooled = counts[members[0]].map((_, at) =>
    members.reduce((sum, member) => sum + counts[member][at], 0),
  );
  return beyondChance(pooled, labels);
}

/** Of the members' variance given the key, the share that is the family's. */
export function sharedErrors({ counts }: Tree, members: Group, labels: number): number {
  const family = counts[counts.length - 1];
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
  for (const member of members.map((each) => counts[each])) {
    own += spread((given, answer) => member[given * labels + answer]);
    whole += spread((given, key) =>
      sum((answer) => member[given * labels + answer] * keyGiven(answer, key)),
    );
  }
  return 1 - own / whole;
}

/** Of the items: those whose likeliest key is another without the family. */
export function shareTurned(tree: Tree, without: Tree, labels: number): number {
  const items = tree.answers[0].length / labels;
  const keyIn = ({ answers }: Tree, item: number): number => {
    const chances = answers[0].subarray(item * labels, (item + 1) * labels);
    return chances.indexOf(Math.max(...chances));
  };
  let turned = 0;
  for (let item = 0; item < items; item++)
    turned += Number(keyIn(tree, item) !== keyIn(without, item));
  return turned / items;
}
