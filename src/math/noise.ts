/**
 * The proposals' noise, t = v / h, where v is uniform on (−1, 1) and the height h is (1 − v²)^¼.
 * Its density is h⁵ / (1 + h⁴): nearly normal in the middle, with tails that fall as |t|⁻⁵.
 */

/** The standard deviation of the normal distribution that has the same density at 0. */
export const NOISE_SCALE = Math.sqrt(2 / Math.PI);

/** @param uniform (1 + v) / 2. */
export function heightOfUniform(uniform: number): number {
  return Math.sqrt(Math.sqrt(4 * uniform * (1 - uniform)));
}

export function noiseOf(uniform: number, height: number): number {
  return (2 * uniform - 1) / height;
}

/** The root of h⁴ + t²·h² = 1. */
export function heightOfNoise(noise: number): number {
  const square = noise * noise;
  return Math.sqrt(2 / (square + Math.sqrt(square * square + 4)));
}

export function noiseDensity(height: number): number {
  const power = height * height * (height * height);
  return (height * power) / (1 + power);
}
