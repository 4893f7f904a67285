/**
 * The model beyond the paper's: several cultures, multiple choice, hierarchical priors and
 * "don't know", in any combination. docs/internals/extensions.md states it.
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
  /** Whether a yes/no bias is also regressed on ability, if `hierarchical`. */
  readonly isCorrelated?: boolean;
  /** Whether the difficulties have their stated prior, even if `hierarchical`. */
  readonly keepsDifficultyPrior?: boolean;
  /** Among more than two labels: the shapes of the biases' Dirichlet prior, where they are not all α. */
  readonly biasShapes?: readonly number[];
  /** `[culture][respondent]`: what chains number their cultures after, where those are inferred. */
  readonly pivot?: readonly number[];
}
