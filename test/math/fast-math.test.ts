import { expect, test } from 'vitest';
import { exp, log } from '../../src/math/fast-math.js';

const grid = (from, to) =>
  Array.from({ length: 20_001 }, (_, step) => from + ((to - from) * step) / 20_000);
const points = [...grid(-690, 690), ...grid(-1, 1)];

test('exp is within 2e-13 of Math.exp, relatively', () => {
  const errors = points.map((value) => Math.abs(exp(value) / Math.exp(value) - 1));
  expect(Math.max(...errors)).toBeLessThan(2e-13);
  expect([exp(0), exp(-701), exp(-Infinity)]).toEqual([1, 0, 0]);
});

test('log is within 2e-13 of Math.log', () => {
  const errors = points.map(Math.exp).map((value) => Math.abs(log(value) - Math.log(value)));
  expect(Math.max(...errors)).toBeLessThan(2e-13);
});
