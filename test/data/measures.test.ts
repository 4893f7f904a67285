/** Responses that are levels or numbers. */
import { describe, expect, test } from 'vitest';
import { withOwnLevels } from '../../src/data/levels.js';
import { choicesOf, forEachInLine } from '../../src/data/responses.js';
import { loadResponses } from '../../src/options/load.js';
import { codesOf, read, refusal, rowsOf } from './helpers.js';

function numbersOf({ respondents, items, byRespondent }) {
  return respondents.map((_, respondent) => {
    const row = items.map(() => null);
    forEachInLine(byRespondent, respondent, (item, _label, number) => (row[item] = number));
    return row;
  });
}

describe('numbers', () => {
  const continuous = true;
  const TABLE = [
    [1.5, -0.25, 1200],
    [2.125, null, 950],
    [0, 3e-4, 1010.5],
  ];

  test.each([
    ['points', 'id,a,b,c\nann,1.5,-.25,1200\nbob,2.125,NA,950\ncy,0,3e-4,1010.5'],
    ['commas', 'id;a;b;c\nann;1,5;-0,25;1200\nbob;2,125;;950\ncy;0;0,0003;1010,5'],
    ['quoted commas', 'id,a,b,c\nann,"1,5","-0,25",1200\nbob,"2,125",,950\ncy,0,"3E-4","1010,5"'],
    ['no header', '1.5,-0.25,1200\n2.125,,950\n0,0.0003,1010.5'],
    ['numbered rows', 'case,a,b,c\n1,1.5,-0.25,1200\n2,2.125,,950\n3,0,0.0003,1010.5'],
    [
      'a long table',
      'rater,item,value\nann,a,1.5\nann,b,-0.25\nann,c,1200\nbob,a,2.125\nbob,c,950\ncy,a,0\ncy,b,0.0003\ncy,c,1010.5',
    ],
  ])('are read with %s', async (_, text) => {
    const responses = await read(text, { continuous });
    expect([responses.labels, numbersOf(responses)]).toEqual([[], TABLE]);
  });

  test('are read from a matrix, and may take any count of values', async () => {
    expect(numbersOf(await loadResponses(TABLE, { continuous }))).toEqual(TABLE);
    const rows = Array.from({ length: 400 }, (_, row) => [row / 7, Math.sqrt(row), row % 11]);
    const text = ['subject,a,b,c', ...rows.map((row, at) => [3 * at + 1000, ...row].join())].join(
      '\n',
    );
    expect(numbersOf(await read(text, { continuous }))).toEqual(rows);
  });

  test.each([
    ['id;a;b\nann;1,200;950\nbob;800;2,400', /"1,200" could part thousands or decimals/],
    ['id;a;b\nann;1.200;950,5\nbob;800;2,4', /"1.200" could part thousands or decimals/],
    ['id,a,b\nann,1.2,2\nbob,0.4,3.5\ncy,high,1', /line 4.*"high" is no number/],
    [
      'id,a,b\nann,1.2,2\nbob,-99,3.5\ncy,0.7,1',
      /"-99" is far from the other numbers[^]*--missing/,
    ],
  ])('are refused where they could be misread: %#', async (text, message) => {
    expect(await refusal(read(text, { continuous }))).toMatch(message);
  });
});

describe('levels', () => {
  const WORDS = 'id,q1,q2\nann,never,often\nbob,often,never\ncy,always,often\ndi,never,always';

  test('that are numbers rise, with a place for one that nobody chose', async () => {
    const responses = await read('id,q1,q2,q3\nann,1,2,2\nbob,4,1,2\ncy,2,2,2\ndi,4,1,2', {
      ordinal: true,
    });
    expect([responses.labels.join(), rowsOf(responses)]).toEqual([
      '1,2,3,4',
      ['011', '301', '111', '301'],
    ]);
    const own = withOwnLevels(responses);
    expect([0, 1, 2].map((item) => choicesOf(own, item).join(''))).toEqual(['1234', '12', '12']);
    expect(codesOf(own)).toEqual(['fewer-levels', 'unused-level']);
  });

  test('that are words take the order that is given', async () => {
    const responses = await read(WORDS, { ordinal: ['Never', 'seldom', 'often', 'always'] });
    expect(responses.labels).toEqual(['never', 'seldom', 'often', 'always']);
    expect(rowsOf(responses)).toEqual(['02', '20', '32', '03']);
    expect(await refusal(read(WORDS.replaceAll('often', 'mondays'), { ordinal: true }))).toMatch(
      /order is not known/,
    );
    expect(await refusal(read(WORDS, { ordinal: ['never', 'often'] }))).toMatch(
      /"always" is a response/,
    );
  });
});
