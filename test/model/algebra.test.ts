import fc from 'fast-check';
import { expect, test } from 'vitest';
import { derivative, difference, substitution } from '../../src/model/algebra.js';
import * as math from '../../src/model/expression.js';

const [x, y] = [0, 1].map(() => math.field(math.GLOBAL));
const at = (expression, first, second) =>
  substitution(
    new Map([
      [x, first],
      [y, second],
    ]),
  )(expression);

/** Smooth, but for kinks that a random point misses. */
const positive = (value) => math.add(math.square(value), 0.5);
const OPERATIONS = [
  math.add,
  math.subtract,
  math.multiply,
  (left, right) => math.min(left, math.add(right, 0.1)),
  (left, right) => math.max(left, math.add(right, 0.1)),
  (left, right) => math.divide(left, positive(right)),
  (left, right) => math.choose(math.less(left, 0.37), left, right),
  (value) => math.log(positive(value)),
  (value) => math.sqrt(positive(value)),
  (value) => math.abs(math.add(value, 0.01)),
  math.sigmoid,
  (left, right) => math.divide(math.add(right, positive(left)), math.add(positive(left), 1)),
  (left, right) => math.add(left, math.multiply(math.subtract(1, left), right)),
];

const { expression } = fc.letrec((tie) => ({
  expression: fc.oneof(
    { maxDepth: 4 },
    fc.constantFrom(x, y, 0, 1, -2),
    fc
      .tuple(fc.constantFrom(...OPERATIONS), tie('expression'), tie('expression'))
      .map(([apply, left, right]) => apply(left, right)),
  ),
}));

const RUNS = { seed: 16, numRuns: 300 };

test('derivatives match finite differences', () => {
  fc.assert(
    fc.property(expression, (each) => {
      const slope = (at(each, 0.7 + 1e-6, -0.4) - at(each, 0.7 - 1e-6, -0.4)) / 2e-6;
      expect(at(derivative(x)(each), 0.7, -0.4)).toBeCloseTo(slope, 5);
    }),
    RUNS,
  );
});

test('a difference by terms is the plain one, whatever the two shapes', () => {
  fc.assert(
    fc.property(expression, expression, (first, second) => {
      for (const after of [second, at(first, y, x)]) {
        const expected = at(after, 0.7, -0.4) - at(first, 0.7, -0.4);
        expect(at(difference(after, first), 0.7, -0.4)).toBeCloseTo(expected, 9);
      }
    }),
    RUNS,
  );
});

test('a complement is 1 less the value, and keeps its precision in the usual forms of guessing', () => {
  fc.assert(
    fc.property(expression, (each) => {
      expect(at(math.complement(each), 0.7, -0.4)).toBeCloseTo(1 - at(each, 0.7, -0.4), 9);
    }),
    RUNS,
  );
  for (const chance of [
    math.add(y, math.multiply(math.subtract(1, y), math.sigmoid(x))),
    math.divide(math.add(math.exp(x), y), math.add(math.exp(x), 1)),
  ])
    expect(at(math.complement(chance), 50, 0.25) / Math.exp(-50)).toBeCloseTo(0.75, 12);
});

test('equal expressions are one object, and the odds of a sigmoid are an exponential', () => {
  expect(math.add(math.exp(x), y)).toBe(math.add(math.exp(x), y));
  expect(math.odds(math.sigmoid(x))).toBe(math.exp(x));
});
