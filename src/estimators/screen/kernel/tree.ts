/**
 * EM for ../../families/tree.ts. A node is the root (0) or a family, from 1. The root's states are
 * `[level][label]`. A voter is a respondent, or after them a family.
 */
import { beyondChance, estimate, HARD_ITEMS, levelsOf, PLAIN } from './habits';
import { Numbers, numbers, Table, Words } from './table';

/** A product of likelihoods stays above this, so that few items take a logarithm. */
const LEAST_PRODUCT: f64 = 1e-100;

export class Tree {
  states: i32;
  /** Of a voter's counts and chances. A respondent's chances are logarithms. */
  stride: i32;
  counts: Numbers;
  chances: Numbers;
  /** In logarithms. */
  prior: Numbers;
  stateCounts: Numbers;
  /** For one item, `[node][state]`: what each node's own respondents say, and then its posterior. */
  beliefs: Numbers;
  /** For one item, `[node][state]`: a family's likelihood, by the root's state. */
  messages: Numbers;
  logSum: f64 = 0;
  product: f64 = 1;

  /** @param parents Each respondent's node. */
  constructor(
    public table: Table,
    public parents: Words,
    public families: i32,
    public habit: i32,
  ) {
    const states = levelsOf(habit) * table.labels;
    const size = (parents.length + families) * states * table.labels;
    this.states = states;
    this.stride = states * table.labels;
    this.counts = numbers(size);
    this.chances = numbers(size);
    this.prior = numbers(states);
    this.stateCounts = numbers(states);
    this.beliefs = numbers((1 + families) * states);
    this.messages = numbers((1 + families) * states);
  }

  /** A member has only to repeat its family's answer, and so meets no hard items. */
  habitOf(voter: i32): i32 {
    const isMember = voter < this.parents.length && this.parents[voter] > 0;
    return isMember && this.habit == HARD_ITEMS ? PLAIN : this.habit;
  }

  /** Turns log weights into weights, the largest of which is 1. */
  exponentiate(first: i32, end: i32): void {
    const beliefs = this.beliefs;
    let largest = beliefs[first];
    for (let at = first + 1; at < end; at++) if (beliefs[at] > largest) largest = beliefs[at];
    for (let at = first; at < end; at++)
      beliefs[at] = beliefs[at] == largest ? 1 : Math.exp(beliefs[at] - largest);
    this.logSum += largest;
  }
}

/** The start is a vote, in which a family counts once. */
export function treeOf(table: Table, parents: Words, families: i32, habit: i32): Tree {
  const tree = new Tree(table, parents, families, habit);
  const labels = table.labels;
  for (let voter = 0; voter < parents.length + families; voter++) {
    const seen = levelsOf(tree.habitOf(voter)) * labels;
    for (let at = 0; at < labels * seen; at++) {
      const chance: f64 = at / seen == at % labels ? 4 : 1;
      tree.chances[voter * tree.stride + at] = voter < parents.length ? Math.log(chance) : chance;
    }
  }
  return tree;
}

/** @returns The log-likelihood. */
export function expect(tree: Tree): f64 {
  tree.logSum = 0;
  tree.product = 1;
  tree.counts.fill(0);
  tree.stateCounts.fill(0);
  for (let item = 0; item < tree.table.columns.count; item++) {
    infer(tree, item, 1);
    exchange(tree, item, true);
    addRow(changetype<usize>(tree.stateCounts), changetype<usize>(tree.beliefs), tree.states);
  }
  return tree.logSum + Math.log(tree.product);
}

export function maximise(tree: Tree): void {
  const labels = tree.table.labels;
  const levels = tree.states / labels;
  for (let voter = 0; voter < tree.parents.length + tree.families; voter++) {
    const first = voter * tree.stride;
    const habit = tree.habitOf(voter);
    estimate(habit, tree.counts, tree.chances, first, labels);
    const end = voter < tree.parents.length ? first + levelsOf(habit) * labels * labels : first;
    for (let at = first; at < end; at++) tree.chances[at] = Math.log(tree.chances[at]);
  }
  // An item's difficulty says nothing of its key.
  const items = tree.table.columns.count;
  for (let state = 0; state < tree.states; state++) {
    let ofLevel: f64 = 1;
    let ofLabel: f64 = 1;
    for (let other = 0; other < tree.states; other++) {
      if (other / labels == state / labels) ofLevel += tree.stateCounts[other];
      if (other % labels == state % labels) ofLabel += tree.stateCounts[other];
    }
    tree.prior[state] = Math.log(
      ((ofLevel / <f64>(items + levels)) * ofLabel) / <f64>(items + labels),
    );
  }
}

/** Leaves each node's posterior in its beliefs. @param weight Of the item, in the families' counts. */
function infer(tree: Tree, item: i32, weight: f64): void {
  const labels = tree.table.labels;
  const states = tree.states;
  const beliefs = tree.beliefs;
  const messages = tree.messages;
  const chances = tree.chances;
  for (let at = 0; at < beliefs.length; at++) beliefs[at] = at < states ? tree.prior[at] : 0;
  exchange(tree, item, false);

  tree.exponentiate(0, states);
  for (let node = 1; node <= tree.families; node++) {
    const first = node * states;
    const from = (tree.parents.length + node - 1) * tree.stride;
    tree.exponentiate(first, first + labels);
    for (let state = 0; state < states; state++) {
      let sum: f64 = 0;
      for (let label = 0; label < labels; label++)
        sum += beliefs[first + label] * chances[from + label * states + state];
      messages[first + state] = sum;
      beliefs[state] *= sum;
    }
    if (node < tree.families) normalise(tree);
  }
  normalise(tree);

  for (let node = 1; node <= tree.families; node++) {
    const first = node * states;
    // On an item that no member answered, the counts would only repeat the last estimate.
    let share: f64 = 0;
    for (let label = 0; label < labels; label++) if (beliefs[first + label] != 1) share = weight;
    for (let state = 0; state < states; state++)
      messages[first + state] = beliefs[state] / messages[first + state];
    for (
      let label = 0, at = (tree.parents.length + node - 1) * tree.stride;
      label < labels;
      label++
    ) {
      let sum: f64 = 0;
      for (let state = 0; state < states; state++, at++) {
        const joint = messages[first + state] * beliefs[first + label] * chances[at];
        tree.counts[at] += share * joint;
        sum += joint;
      }
      beliefs[first + label] = sum;
    }
  }
}

/** Of the root's beliefs. Their sum goes to the likelihood. */
function normalise(tree: Tree): void {
  let total: f64 = 0;
  for (let state = 0; state < tree.states; state++) total += tree.beliefs[state];
  const scale = 1 / total;
  for (let state = 0; state < tree.states; state++) tree.beliefs[state] *= scale;
  tree.product *= total;
  if (tree.product > LEAST_PRODUCT && tree.product < 1 / LEAST_PRODUCT) return;
  tree.logSum += Math.log(tree.product);
  tree.product = 1;
}

/** Adds each response's log chances to its node's beliefs; or, on the way back, those beliefs to its counts. */
function exchange(tree: Tree, item: i32, isBack: bool): void {
  const columns = tree.table.columns;
  const labels = tree.table.labels;
  const others = columns.others;
  const parents = tree.parents;
  const states = tree.states;
  const stride = tree.stride;
  const beliefs = changetype<usize>(tree.beliefs);
  const cells = changetype<usize>(isBack ? tree.counts : tree.chances);
  for (let label = 0; label < labels; label++) {
    const end = columns.start(item, label + 1);
    for (let at = columns.start(item, label); at < end; at++) {
      const node = parents[others[at]];
      const size = node > 0 ? labels : states;
      const belief = beliefs + 8 * <usize>(node * states);
      const cell = cells + 8 * <usize>(others[at] * stride + label * size);
      addRow(isBack ? cell : belief, isBack ? belief : cell, size);
    }
  }
}

function addRow(target: usize, source: usize, length: i32): void {
  for (; length > 1; length -= 2, target += 16, source += 16)
    v128.store(target, f64x2.add(v128.load(target), v128.load(source)));
  if (length > 0) store<f64>(target, load<f64>(target) + load<f64>(source));
}

/** `[item][label]`: the posterior of a node's answer. */
export function answersOf(tree: Tree, node: i32): Numbers {
  const labels = tree.table.labels;
  const answers = numbers(tree.table.columns.count * labels);
  for (let item = 0; item < tree.table.columns.count; item++) {
    infer(tree, item, 0);
    for (let state = 0; state < (node > 0 ? labels : tree.states); state++)
      answers[item * labels + (state % labels)] += tree.beliefs[node * tree.states + state];
  }
  return answers;
}

/** `[given][seen]`, added over some voters of a tree without levels. */
export function countsOf(tree: Tree, voters: Words): Numbers {
  const pooled = numbers(tree.stride);
  for (let place = 0; place < voters.length; place++)
    for (let at = 0; at < tree.stride; at++)
      pooled[at] += tree.counts[voters[place] * tree.stride + at];
  return pooled;
}

export function fidelityOf(tree: Tree, voters: Words): f64 {
  return beyondChance(countsOf(tree, voters), 0, tree.table.labels, 1);
}
