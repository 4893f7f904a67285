import { expect, test } from 'vitest';
import { responsesFromMatrix } from '../../src/data/matrix.js';
import { InputError } from '../../src/platform/errors.js';
import { codesOf, tableOf } from './helpers.js';

test('takes numbers, booleans, nulls and typed rows', () => {
  const responses = responsesFromMatrix([[1, null, false], Uint8Array.of(0, 1, 1)]);
  expect(tableOf(responses)).toEqual({
    respondents: ['1', '2'],
    items: ['1', '2', '3'],
    rows: ['1.0', '011'],
  });
  expect([responses.labels, responses.count]).toEqual([['0', '1'], 5]);
});

test('warns of thin data, which still has two labels', () => {
  const responses = responsesFromMatrix([[true, true, null]]);
  expect(responses.labels).toEqual(['false', 'true']);
  expect(codesOf(responses)).toEqual(['one-respondent', 'empty-items', 'unanimous']);
});

test.each([
  [[[1, 2]], 'Row 1, column 2 of the matrix is 2'],
  [[[1], ['1']], 'Row 2, column 1 of the matrix is the text "1"'],
  [[[NaN]], 'is NaN'],
  [[[undefined]], 'is undefined'],
  [[[1, 0], [1]], 'Row 2 of the matrix has 1 cell, but row 1 has 2'],
  [[1, 0], 'row 1 is 1'],
  [{}, 'must be an array of rows'],
  [[], 'no responses'],
  [[[null]], 'no responses'],
])('refuses %j', (matrix, message) => {
  expect(() => responsesFromMatrix(matrix)).toThrow(InputError);
  expect(() => responsesFromMatrix(matrix)).toThrow(message);
});
