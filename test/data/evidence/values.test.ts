/** What the values of the responses mean. */
import { describe, expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf } from '../helpers.js';
import { csv, FOODS, numbered, study, yesNo } from '../study.js';

const survey = study(14, 12);

describe('a code far from the labels', () => {
  /** Each item has its own answer, and every seventh cell is the code. */
  const quiz = (labels, code) =>
    csv(
      ['id', numbered('q', 8)],
      ...numbered('p', 12).map((id, row) => [
        id,
        Array.from({ length: 8 }, (_, item) =>
          (8 * row + item) % 7 === 0
            ? code
            : labels[(item + Number(row % 4 === 0)) % labels.length],
        ),
      ]),
    );

  test.each([
    ['1 2 3 4', '99'],
    ['1 2 3 4 5', '9'],
    ['0 1 2', '-1'],
    ['1 2 3', '−9'],
    ['a b c', 'None'],
    ['cat dog fox', '-'],
    ['cat dog fox', '999'],
    ['0 1', '-99'],
    ['no yes', 'None'],
  ])('is missing: beside %s, %s', async (given, code) => {
    const labels = given.split(' ');
    const options = { multipleChoice: labels.length > 2 };
    const data = await read(quiz(labels, code), options);
    expect([data.labels, data.count, data.source.missingCodes, codesOf(data)[0]]).toEqual([
      labels,
      82,
      [code],
      'missing-code',
    ]);
    expect((await read(quiz(labels, code), { multipleChoice: true, include: [code] })).count).toBe(
      96,
    );
  });

  test.each(['5 6 7 8 9', '-2 -1 0 1 2', '-1 0 1', 'Mild None Severe', '12 45 99'])(
    'is not found in %s',
    async (given) => {
      const labels = given.split(' ');
      expect((await read(quiz(labels, 'NA'), { multipleChoice: true })).labels).toEqual(labels);
    },
  );

  test('is in doubt if it is the answer to some items', async () => {
    expect(
      await refusal(read(quiz(['a', 'b', 'c', 'None'], 'NA'), { multipleChoice: true })),
    ).toMatch('--include None');
  });

  test.each([
    ['cat dog fox', 'None'],
    ['0 1', '-1'],
  ])('is in doubt: beside %s, %s', async (labels, code) => {
    const message = await refusal(read(quiz(labels.split(' '), code), { multipleChoice: true }));
    expect(message).toMatch(`--missing ${code}. If it is a choice, use --include ${code}`);
  });
});

test.each([
  'reject accept',
  'Fail Pass',
  'disagree agree',
  'incorrect correct',
  'rejected approved',
  '- +',
])('of %s, the second is Yes', async (pair) => {
  const labels = pair.split(' ');
  const data = await read(
    csv(['id', FOODS], ...survey.rows.map((row, n) => [n, row.map((cell) => labels[cell])])),
  );
  expect([data.labels, rowsOf(data), data.warnings]).toEqual([labels, survey.expected, []]);
});

test('"pass" beside Yes and No is not Yes', async () => {
  expect(
    await refusal(
      read(csv(FOODS, ...survey.rows.map((row) => row.map(yesNo))).replace('Yes', 'pass')),
    ),
  ).toMatch('third value');
});
