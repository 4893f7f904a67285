import { expect, test } from 'vitest';
import { drawBetaLogit, randomStream } from '../../src/math/random.js';
import { logGamma, sigmoid } from '../../src/math/special.js';
import { mean } from '../support/models.js';

test('logGamma gives known values', () => {
  expect(logGamma(0.5)).toBeCloseTo(Math.log(Math.PI) / 2, 12);
  expect(logGamma(1)).toBeCloseTo(0, 12);
  expect(logGamma(21)).toBeCloseTo(Math.log(2432902008176640000), 11);
});

test.each([
  [0.3, 0.6],
  [1, 1],
  [40, 7],
])('Beta(%f, %f) draws have the right mean and variance', (alpha, beta) => {
  const random = randomStream('seed', 'beta');
  const draws = Array.from({ length: 40_000 }, () => sigmoid(drawBetaLogit(random, alpha, beta)));
  const centre = alpha / (alpha + beta);
  const variance = (centre * (1 - centre)) / (alpha + beta + 1);
  // Four standard errors; no kurtosis here is over 4.
  const error = 4 / Math.sqrt(draws.length);
  expect(Math.abs(mean(draws) - centre)).toBeLessThan(error * Math.sqrt(variance));
  expect(Math.abs(mean(draws.map((draw) => (draw - centre) ** 2)) / variance - 1)).toBeLessThan(
    error * Math.sqrt(3),
  );
});

test('streams repeat, and differ by seed and by name', () => {
  const first = (seed, name) => randomStream(seed, name)();
  expect(first('1', 'chain 1')).toBe(first('1', 'chain 1'));
  expect(
    new Set([
      first('1', 'chain 1'),
      first('11', 'chain 1'),
      first('1', 'chain 11'),
      first('1', 'chain 2'),
    ]).size,
  ).toBe(4);
});
