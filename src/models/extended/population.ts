/** The hierarchical model's normal populations, on the logit scale. */

/** Each location is normal about 0, with about the spread of a uniform probability's logit. */
export const LOCATION_PRIOR_SD = 2;

/** Each scale is half-normal. */
export const SCALE_PRIOR_SD = 1.5;

/** The slope of logit bias on logit ability is normal about 0. */
export const SLOPE_PRIOR_SD = 0.5;
