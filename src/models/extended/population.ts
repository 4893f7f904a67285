/** The hierarchical model's normal populations, on the logit scale. */

/** Each location is normal about 0, with about the spread of a uniform probability's logit. */
export const LOCATION_PRIOR_SD = 2;

/** Each scale is half-normal. */
export const SCALE_PRIOR_SD = 1.5;

/** A location beyond this, five standard deviations out, is rejected. It keeps kernels in float32. */
export const LOCATION_BOUND = 10;

/** With fewer responses than this to a key, on average, steps that hold the keys mix too slowly. */
const SPARSE = 8;

/** Whether each sweep begins with a Hamiltonian step. */
export function needsToGlide(responses: number, keys: number): boolean {
  return responses < SPARSE * keys;
}

/** Named as the model's variables are. */
export interface Populations {
  /** `[culture]`. */
  readonly abilityLocation: ArrayLike<number>;
  readonly abilityScale: number;
  /** `[label]`: mean log weights, which add up to 0. The logit of Yes is Yes's less No's. */
  readonly biasLocation: ArrayLike<number>;
  /** The standard deviation of the log ratio of any two labels' weights. */
  readonly biasScale: number;
  readonly guessRateLocation: number;
  readonly guessRateScale: number;
  readonly difficultyScale: number;
}
