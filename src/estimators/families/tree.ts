/**
 * A quick fit, by EM, of a tree: the key is the root, each family has a hidden answer that hangs from
 * it, and each respondent hangs from their family's answer or else from the key.
 */
import type { Screen } from '../screen/screen.js';

export type Group = readonly number[];

/**
 * How a voter errs. Beside the plain General Condorcet Model are two accounts of why independent
 * respondents err alike, and a family must be more than either explains: some items are hard, and on
 * those everyone guesses; or some labels are easily confused (Dawid & Skene 1979).
 */
export const [PLAIN, HARD_ITEMS, CONFUSED_LABELS] = [0, 1, 2] as const;
export type Habit = typeof PLAIN | typeof HARD_ITEMS | typeof CONFUSED_LABELS;

const MOST_ITERATIONS = 50;

/** In log-likelihood for each item. A family gains a hundred times as much. */
const TOLERANCE = 2e-4;

/** A voter is a respondent, or after them a family. Under `HARD_ITEMS`, use only the likelihood. */
export class Tree {
  readonly logLikelihood: number = -Infinity;
  readonly lastVoter: number;
  private readonly address: number;

  constructor(
    private readonly screen: Screen,
    families: readonly Group[],
    habit: Habit,
  ) {
    const { kernel, data } = screen;
    const parents = new Int32Array(data.respondents.length);
    families.forEach((members, family) => {
      for (const member of members) parents[member] = family + 1;
    });
    this.lastVoter = parents.length + families.length - 1;
    this.address = kernel.treeOf(screen.table, screen.put(parents), families.length, habit);
    kernel.expect(this.address);
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      const last = this.logLikelihood;
      kernel.maximise(this.address);
      this.logLikelihood = kernel.expect(this.address);
      if (Math.abs(this.logLikelihood - last) < TOLERANCE * data.items.length) break;
    }
  }

  /** Expected counts, as `[given][seen]`. */
  counts(voter: number): Float64Array {
    const { screen } = this;
    return screen.numbers(screen.kernel.countsOf(this.address, screen.put([voter]))).slice();
  }

  /** How far some voters repeat what they see, from 0 at chance to 1: Cohen's kappa. */
  fidelity(voters: Group): number {
    return this.screen.kernel.fidelityOf(this.address, this.screen.put(voters));
  }

  /** `[item][label]`: the posterior of the key, or of the answer of a family, from 1. */
  answers(node = 0): Float64Array {
    return this.screen.numbers(this.screen.kernel.answersOf(this.address, node)).slice();
  }
}
