/** The hierarchical model's normal populations, on the logit scale. */

/** Each location is normal about 0, with about the spread of a uniform probability's logit. */
export const LOCATION_PRIOR_SD = 2;

/** Each scale is half-normal. */
export const SCALE_PRIOR_SD = 1.5;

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
