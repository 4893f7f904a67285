import fc from 'fast-check';
import { expect, test } from 'vitest';
import { bestAssignment } from '../../src/math/assignment.js';

function bestTotal([row, ...rest], taken = []) {
  if (row === undefined) return 0;
  return Math.max(
    ...row.map((score, column) =>
      taken.includes(column) ? -Infinity : score + bestTotal(rest, [...taken, column]),
    ),
  );
}

test('finds what trying every permutation finds', () => {
  const matrices = fc.integer({ min: 1, max: 6 }).chain((size) => {
    const length = { minLength: size, maxLength: size };
    return fc.array(fc.array(fc.integer({ min: -9, max: 9 }), length), length);
  });
  fc.assert(
    fc.property(matrices, (scores) => {
      const columns = bestAssignment(scores);
      expect(new Set(columns).size).toBe(scores.length);
      expect(columns.reduce((sum, column, row) => sum + scores[row][column], 0)).toBe(
        bestTotal(scores),
      );
    }),
  );
});
