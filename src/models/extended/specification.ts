/**
 * The model beyond the paper's: several cultures, multiple choice, hierarchical priors and
 * "don't know", in any combination. docs/extensions.md states it.
 */
import type { GcmSpecification } from '../gcm/specification.js';

/**
 * Plain data. The responses bring the rest: their labels, each item's choices, a "don't know"
 * label, and groups. With more than two labels, a Beta(α, α) prior stands for a Dirichlet(α, …, α).
 */
export interface ExtendedSpecification extends GcmSpecification {
  /** Where the responses have groups, their number. */
  readonly cultures: number;
  /** Bias and base rate are reported by label, even if there are only two. */
  readonly multipleChoice: boolean;
  readonly hierarchical: boolean;
}

/** One value of every unknown that the likelihood holds. */
export interface ExtendedState {
  /** `[respondent]`, as logits. */
  readonly ability: ArrayLike<number>;
  /** `[label][respondent]`: the chance of each label in a guess among them all. */
  readonly bias: ArrayLike<number>;
  /** `[respondent]`: the chance of guessing, not saying "don't know". 1 without such a label. */
  readonly guessRate: ArrayLike<number>;
  /** `[culture][item]`, as logits. */
  readonly difficulty: ArrayLike<number>;
  /** `[culture][item]`: a label. */
  readonly key: ArrayLike<number>;
  /** `[respondent]`, from 0. */
  readonly culture: ArrayLike<number>;
  /** `[label]`: the chance of each as the key, for an item that offers them all. */
  readonly baseRate: ArrayLike<number>;
  /** `[culture]`. Unused where groups are known. */
  readonly share: ArrayLike<number>;
}
