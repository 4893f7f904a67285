/** What `ltrm`, `crm` and `ranking` are made from, beside the responses. docs/guide/ratings.md has the models. */
import type { Specification } from '../model.js';
import type { Pivot } from '../pivot.js';

export interface RatingSpecification extends Specification {
  /** Where the responses have groups, their number. */
  readonly cultures: number;
  readonly hierarchical: boolean;
  /** The models work on a standard scale. These are its 0 and its 1 in the responses' own units. */
  readonly centre: number;
  readonly unit: number;
  /** A slider's ends. `centre` and `unit` are then in logits. */
  readonly bounds?: readonly [number, number] | null;
  /** The least noise that numbers can show, since they are rounded. On the standard scale. */
  readonly leastNoise?: number;
  /** Respondents whose responses hardly vary. */
  readonly flat?: readonly number[];
  /** Where cultures are inferred. */
  readonly pivot?: Pivot;
  /** `[culture][item]`: where chains start the truths, on the standard scale. Default: anywhere. */
  readonly starts?: readonly (readonly number[])[];
}

/** The standard deviations of the normal priors, on the standard scale. A scale's is of its logarithm. */
export const SPREADS = { ability: 0.75, bias: 0.5, scale: 0.3, difficulty: 0.5 };

/** The means and standard deviations of the global variables' normal priors, likewise. */
export const POPULATIONS = {
  abilityLocation: [0.5, 1.5],
  truthMean: [0, 1],
  truthSd: [0, 0.75],
  biasSlope: [0, 0.5],
} as const;

/** A learned spread is log-normal about half of the fixed one, with this standard deviation. */
export const LEARNED_SPREAD = 0.6;
