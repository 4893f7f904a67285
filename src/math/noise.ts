/**
 * The proposals' noise, t = v / h, where v is uniform on (−1, 1) and the height h is (1 − v²)^¼.
 * Its density is h⁵ / (1 + h⁴): nearly normal in the middle, with tails that fall as |t|⁻⁵.
 */

/** The standard deviation of the normal distribution that has the same density at 0. */
export const NOISE_SCALE = Math.sqrt(2 / Math.PI);
