import { expect, test } from 'vitest';
import { NOISE_SCALE } from '../../src/math/noise.js';
import { heightOfNoise, heightOfUniform, noiseDensity, noiseOf } from '../support/noise.js';

const quantile = (uniform) => noiseOf(uniform, heightOfUniform(uniform));

test.each([1e-9, 1e-4, 0.03, 0.3, 0.5, 0.8, 0.999])(
  'the density at quantile %d is one over the slope of the quantile function',
  (uniform) => {
    const step = 1e-4 * Math.min(uniform, 1 - uniform);
    const slope = (quantile(uniform + step) - quantile(uniform - step)) / (2 * step);
    expect(slope * noiseDensity(heightOfNoise(quantile(uniform)))).toBeCloseTo(1, 6);
  },
);

test('the middle is as dense as that of a normal distribution of its scale', () => {
  expect(noiseDensity(heightOfNoise(0))).toBeCloseTo(1 / Math.sqrt(2 * Math.PI) / NOISE_SCALE, 12);
});
