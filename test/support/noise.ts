/** The noise of src/math/noise.ts, in float64. */

/** @param uniform (1 + v) / 2. */
export function heightOfUniform(uniform) {
  return Math.sqrt(Math.sqrt(4 * uniform * (1 - uniform)));
}

export function noiseOf(uniform, height) {
  return (2 * uniform - 1) / height;
}

/** The root of h⁴ + t²·h² = 1. */
export function heightOfNoise(noise) {
  const square = noise * noise;
  return Math.sqrt(2 / (square + Math.sqrt(square * square + 4)));
}

export function noiseDensity(height) {
  const power = height * height * (height * height);
  return (height * power) / (1 + power);
}
