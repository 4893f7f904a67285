/**
 * A quick fit, by EM, of a tree: the key is the root, each family has a hidden answer that hangs from
 * it, and each respondent hangs from their family's answer or else from the key.
 */
import type { Responses } from '../../data/responses.js';
import { PLAIN, type Habit } from './habits.js';

export type Group = readonly number[];

export interface Tree {
  readonly logLikelihood: number;
  /** For each respondent and then each family, expected counts as `[given][level][seen]`. */
  readonly counts: readonly Float64Array[];
  /** `[item][label]`: the posterior of the key, and then of each family's answer. */
  readonly answers: readonly Float64Array[];
}

const MOST_ITERATIONS = 50;

/** In log-likelihood for each item. A family gains a hundred times as much. */
const TOLERANCE = 2e-4;

export function fitTree(data: Responses, families: readonly Group[], habit: Habit): Tree {
  const fit = new TreeFit(data, families, habit);
  fit.expect();
  for (let iteration = 0, last = -Infinity; iteration < MOST_ITERATIONS; iteration++) {
    fit.maximise();
    fit.expect();
    if (Math.abs(fit.logLikelihood - last) < TOLERANCE * data.items.length) break;
    last = fit.logLikelihood;
  }
  return fit;
}

class TreeFit implements Tree {
  logLikelihood = 0;
  readonly counts: Float64Array[];
  readonly answers: Float64Array[];
  private readonly labels: number;
  /** For each respondent: 0 for the key, or their family's number from 1. */
  private readonly parents: Uint32Array;
  private readonly habits: Habit[];
  /** As `counts`. A respondent's are logarithms. */
  private readonly chances: Float64Array[];
  /** Of the root's states, `[level][label]`. */
  private readonly prior: Float64Array;
  private readonly stateCounts: Float64Array;
  /** For one item, at each node: what its own children say, and then its posterior. */
  private readonly beliefs: Float64Array[];
  /** For one item, at each family: its members' likelihood, by the root's state. */
  private readonly messages: Float64Array[];

  constructor(
    private readonly data: Responses,
    families: readonly Group[],
    habit: Habit,
  ) {
    const labels = (this.labels = data.labels.length);
    const states = habit.levels * labels;
    this.parents = new Uint32Array(data.respondents.length);
    families.forEach((members, family) => {
      for (const member of members) this.parents[member] = family + 1;
    });
    const ofMember = habit.levels > 1 ? PLAIN : habit;
    this.habits = [
      ...Array.from(this.parents, (parent) => (parent ? ofMember : habit)),
      ...families.map(() => habit),
    ];
    this.counts = this.habits.map(({ levels }) => new Float64Array(levels * labels * labels));
    // The start is a vote, in which a family counts once.
    this.chances = this.counts.map(({ length }, voter) =>
      new Float64Array(length).map((_, at) => {
        const chance = Math.floor((at * labels) / length) === at % labels ? 4 : 1;
        return voter < this.parents.length ? Math.log(chance) : chance;
      }),
    );
    this.prior = new Float64Array(states);
    this.stateCounts = new Float64Array(states);
    this.beliefs = [states, ...families.map(() => labels)].map((size) => new Float64Array(size));
    this.messages = this.beliefs.map(() => new Float64Array(states));
    this.answers = this.beliefs.map(() => new Float64Array(data.items.length * labels));
  }

  expect(): void {
    this.logLikelihood = 0;
    for (const counts of [...this.counts, this.stateCounts, ...this.answers]) counts.fill(0);
    for (let item = 0; item < this.data.items.length; item++) {
      this.gather(item);
      this.inferKey();
      for (let node = 1; node < this.beliefs.length; node++) this.inferFamily(node);
      this.tally(item);
    }
  }

  maximise(): void {
    const { labels, prior, stateCounts } = this;
    this.chances.forEach((chances, voter) => {
      this.habits[voter].estimate(this.counts[voter], chances, labels);
      if (voter < this.parents.length)
        for (let at = 0; at < chances.length; at++) chances[at] = Math.log(chances[at]);
    });
    // An item's difficulty says nothing of its key.
    const levels = prior.length / labels;
    const [byLevel, byLabel] = [levels, labels].map((length) => new Float64Array(length).fill(1));
    stateCounts.forEach((count, state) => {
      byLevel[Math.floor(state / labels)] += count;
      byLabel[state % labels] += count;
    });
    const items = this.data.items.length;
    const total = (items + levels) * (items + labels);
    for (let state = 0; state < prior.length; state++)
      prior[state] = Math.log(
        (byLevel[Math.floor(state / labels)] * byLabel[state % labels]) / total,
      );
  }

  /** Leaves the log-likelihood of each node's own respondents in its belief. */
  private gather(item: number): void {
    const { starts, others, labels: kinds } = this.data.byItem;
    for (const belief of this.beliefs) belief.fill(0);
    for (let label = 0, group = item * kinds; label < this.labels; label++, group++) {
      for (let response = starts[group]; response < starts[group + 1]; response++) {
        const belief = this.beliefs[this.parents[others[response]]];
        const chances = this.chances[others[response]];
        for (let state = 0, at = label * belief.length; state < belief.length; state++, at++)
          belief[state] += chances[at];
      }
    }
  }

  private inferKey(): void {
    const [root] = this.beliefs;
    for (let node = 1; node < this.beliefs.length; node++) {
      const [belief, message] = [this.beliefs[node], this.messages[node]];
      const chances = this.chances[this.parents.length + node - 1];
      this.logLikelihood += exponentiate(belief);
      for (let state = 0; state < root.length; state++) {
        let sum = 0;
        for (let label = 0; label < belief.length; label++)
          sum += belief[label] * chances[label * root.length + state];
        message[state] = sum;
        root[state] += Math.log(sum);
      }
    }
    for (let state = 0; state < root.length; state++) root[state] += this.prior[state];
    this.logLikelihood += exponentiate(root);
  }

  private inferFamily(node: number): void {
    const [root, belief, message] = [this.beliefs[0], this.beliefs[node], this.messages[node]];
    const voter = this.parents.length + node - 1;
    const [chances, counts] = [this.chances[voter], this.counts[voter]];
    // On an item that no member answered, the counts would only repeat the last estimate.
    const weight = belief.some((value) => value !== belief[0]) ? 1 : 0;
    for (let label = 0, at = 0; label < belief.length; label++) {
      let sum = 0;
      for (let state = 0; state < root.length; state++, at++) {
        const joint = (root[state] * belief[label] * chances[at]) / message[state];
        counts[at] += weight * joint;
        sum += joint;
      }
      belief[label] = sum;
    }
  }

  private tally(item: number): void {
    const { labels, beliefs } = this;
    const { starts, others, labels: kinds } = this.data.byItem;
    for (let label = 0, group = item * kinds; label < labels; label++, group++) {
      for (let response = starts[group]; response < starts[group + 1]; response++) {
        const belief = beliefs[this.parents[others[response]]];
        const counts = this.counts[others[response]];
        for (let state = 0, at = label * belief.length; state < belief.length; state++, at++)
          counts[at] += belief[state];
      }
    }
    for (let node = 0; node < beliefs.length; node++)
      for (let state = 0; state < beliefs[node].length; state++)
        this.answers[node][item * labels + (state % labels)] += beliefs[node][state];
    for (let state = 0; state < beliefs[0].length; state++)
      this.stateCounts[state] += beliefs[0][state];
  }
}

/** Turns log weights into probabilities, and returns the logarithm of their sum before that. */
function exponentiate(values: Float64Array): number {
  let [largest, sum] = [-Infinity, 0];
  for (let at = 0; at < values.length; at++) largest = Math.max(largest, values[at]);
  for (let at = 0; at < values.length; at++) sum += values[at] = Math.exp(values[at] - largest);
  for (let at = 0; at < values.length; at++) values[at] /= sum;
  return largest + Math.log(sum);
}
