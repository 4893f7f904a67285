import { describe, expect, test } from 'vitest';
import { loadResponses } from '../../src/options/load.js';
import { loadAnswers } from '../../src/data/answers.js';
import { choicesOf } from '../../src/data/responses.js';
import { codesOf, read, refusal, rowsOf, tableOf, workbook, write } from './helpers.js';

const multipleChoice = true;
const QUIZ = 'id,q1,q2,q3\nann,b,A,c\nbob,a,a,C\ncat,c,,b\n';
const offered = (data) => data.items.map((_, item) => choicesOf(data, item).join(''));
const groupsOf = ({ groups }) => Array.from(groups.ofRespondent, (group) => groups.names[group]);

describe('multiple choice', () => {
  const rows = [
    ['id', 'q1', 'q2', 'q3'],
    ['ann', 'b', 'a', 'c'],
    ['bob', 'a', 'a', 'c'],
    ['cat', 'c', null, 'b'],
  ];
  const records = rows
    .slice(1)
    .flatMap(([worker, ...labels]) =>
      labels.map((label, item) => ({ worker, item: `q${item + 1}`, label })),
    );
  test.each([
    ['CSV', QUIZ],
    ['a workbook', workbook({ quiz: rows })],
    ['JSON records', JSON.stringify(records)],
  ])('is read from %s', async (_, content) => {
    const data = await read(content, { multipleChoice });
    expect(data.labels.map((label) => label.toLowerCase())).toEqual(['a', 'b', 'c']);
    expect(tableOf(data)).toEqual({
      respondents: ['ann', 'bob', 'cat'],
      items: ['q1', 'q2', 'q3'],
      rows: ['102', '002', '2.1'],
    });
    expect(data).toMatchObject({ multipleChoice, warnings: [], source: { yes: null } });
  });

  test.each([
    ['h,e,b h,h,f c,e,c', '--no-header', { header: false, items: ['1', '2', '3'] }, [3, 3]],
    ['r1,c,h,e r2,c,b,c r3,d,h,e r4,a,c,g', '--no-header', { header: false }, [4, 3]],
    ['1,c,b,a 2,b,b,b 3,b,c,b 4,b,b,b', '--no-header', { header: false }, [4, 3]],
    ['1,1,2,4 2,2,5,4 3,2,3,1 4,2,1,4', '--id 1', { id: '1' }, [4, 3]],
    [
      'pink,blue,green red,green,green blue,blue,green',
      '--id 1',
      { items: ['1', '2', '3'] },
      [3, 3],
    ],
    ['q1,q2,q3,q4 e,g,c,e a,d,g,d h,d,NA,f', '--id 1', { items: ['q*'] }, [3, 4]],
  ])('%s could be read in two ways, and is refused', async (lines, doubt, remedy, size) => {
    const content = lines.replaceAll(' ', '\n');
    expect(await refusal(read(content, { multipleChoice }))).toMatch(doubt);
    const settled = await read(content, { multipleChoice, ...remedy });
    expect([settled.respondents.length, settled.items.length]).toEqual(size);
  });

  test.each([
    ['10 9 -1 2.5', '-1 2.5 9 10'],
    ['c10 other c2 1', '1 c2 c10 other'],
    ['y t n f', 'f n t y'],
    ['ja nein', 'nein ja'],
  ])('%s are ordered as %s', async (given, expected) => {
    const { labels } = await loadResponses([given.split(' ')], { multipleChoice });
    expect(labels.join(' ')).toBe(expected);
  });

  test.each([
    ['no header or ids', '1,2,4,3\n2,2,3,1\n4,2,1,4\n1,3,3,4\n', 4, 4],
    ['numbered items and rows', ',1,2,3,4,5\n1,1,2,3,4,1\n2,2,2,3,1,1\n3,4,2,1,4,2\n', 3, 5],
    ['items named like labels', 'id,A,B,C\nx,A,B,A\ny,C,B,A\nz,C,C,B\nw,A,C,B\n', 4, 3],
    ['labels of their own', 'who,pet,hue\nx,cat,red\ny,dog,red\nz,cat,tan\nw,cat,tan\n', 4, 2],
    ['a column of places', 'id,town,a1,a2,a3\nx,Ur,p,q,r\ny,Ur,q,q,p\nz,Ai,r,p,p\n', 3, 3],
  ])('finds the table with %s', async (_, content, respondents, items) => {
    const data = await read(content, { multipleChoice });
    expect([data.respondents.length, data.items.length]).toEqual([respondents, items]);
    expect(data.count).toBe(respondents * items);
  });

  test('asks whether a first row that counts up is a header', async () => {
    const content = '1,2,3\n2,2,3\n3,1,1\n1,3,2\n';
    expect(await refusal(read(content, { multipleChoice }))).toMatch(/--header.*--no-header/);
    expect((await read(content, { multipleChoice, header: true })).count).toBe(9);
    expect((await read(content, { multipleChoice, header: false })).count).toBe(12);
  });

  test('takes 32 labels, and no more', async () => {
    const file = (labels) =>
      `worker,item,label\n${Array.from({ length: labels }, (_, n) => `w${n},q${n % 2},${n}\n`).join('')}`;
    const data = await read(file(32), { multipleChoice, choices: 'seen' });
    expect(choicesOf(data, 1).at(-1)).toBe('31');
    expect(await refusal(read(file(33), { multipleChoice }))).toMatch(/33 labels.*up to 32/);
  });

  test('is suggested for a third value, and warns of labels that may be none', async () => {
    expect(await refusal(read(QUIZ))).toMatch(/--multiple-choice.*--dont-know/);
    const quiz = 'id,q1,q2,q3,q4\nx,a,b,a,b\ny,b,a,b,a\nz,a,a,Don’t know,a\n';
    expect(codesOf(await read(quiz, { multipleChoice }))).toEqual([
      'dont-know-as-label',
      'stray-labels',
    ]);
    expect(codesOf(await read(quiz, { multipleChoice, dontKnow: "don't know" }))).toEqual([]);
    const codes = async (...row) => codesOf(await loadResponses([row, row], { multipleChoice }));
    expect(await codes('red', 'red.')).toEqual(['similar-labels']);
    expect(await codes('<b>red</b>', '**red**')).toEqual(['similar-labels']);
    expect(await codes('A', 'A+', '-1', '1', '1.5', '15')).toEqual([]);
  });
});

describe('choices', () => {
  test.each([
    ['a row for each', 'item,label\nq1,a\nq1,b\nq1,c\nq2,a\nq2,d\nq3,b\nq3,c\n'],
    ['no header', 'q1,a\nq1,b\nq1,c\nq2,a\nq2,d\nq3,b\nq3,c\n'],
    [
      'a column for each',
      'question,text,option1,option2,option3\nq1,x,a,b,c\nq2,y,a,d,\nq3,z,B,c,\n',
    ],
    ['an object', { q1: ['a', 'b', 'c'], q2: ['d', 'a'], q3: ['b', 'c'] }],
  ])('come from %s, with a label that nobody gave', async (_, given) => {
    const choices = typeof given === 'string' ? write(given) : given;
    const data = await read(QUIZ.toLowerCase(), { multipleChoice, choices });
    expect(offered(data)).toEqual(['abc', 'ad', 'bc']);
    expect(rowsOf(data)).toEqual(['102', '002', '2.1']);
  });

  test('move "don\'t know" past a new label', async () => {
    const choices = { 1: ['a', 'b', '?'], 2: ['b', 'c'] };
    const data = await loadResponses(
      [
        ['b', '?'],
        ['b', 'c'],
      ],
      { multipleChoice, dontKnow: '?', choices },
    );
    expect([data.labels.join(''), ...rowsOf(data)]).toEqual(['abc', '13', '12']);
  });

  test('hold responses and answers to them', async () => {
    const choices = { q1: ['a', 'b'], q2: ['a', 'b'], q3: ['b', 'c'] };
    expect(await refusal(read(QUIZ, { multipleChoice, choices }))).toMatch(
      /Respondent "cat" answers item "q1" with "c"/,
    );
    expect(await refusal(read(QUIZ, { multipleChoice, choices: { q1: ['a', 'b'] } }))).toMatch(
      /fewer than two choices for 2 items: "q2", "q3"/,
    );
    const data = await read(QUIZ, { multipleChoice, choices: 'seen' });
    expect(codesOf(data)).toEqual(['one-choice']);
    expect([...(await loadAnswers({ q3: 'C' }, '--known', data))]).toEqual([-1, -1, 2]);
    expect(await refusal(loadAnswers({ q3: 'a' }, '--known', data))).toMatch(
      /not among the choices/,
    );
  });

  test('are suggested only where items plainly differ', async () => {
    const matrix = (labelsOf) =>
      Array.from({ length: 40 }, (_, row) =>
        Array.from({ length: 8 }, (_, item) => (row + item) % labelsOf(item)),
      );
    const codes = async (labelsOf) =>
      codesOf(await loadResponses(matrix(labelsOf), { multipleChoice }));
    expect(await codes((item) => (item < 4 ? 2 : 5))).toEqual(['choices-may-differ']);
    expect(await codes(() => 5)).toEqual([]);
  });
});

describe("don't know", () => {
  test.each([
    ['id,a,b\nx,yes,DK\ny,dk,no\nz,DK,\n', { dontKnow: 'dk' }],
    ['id,a,b\nx,1,NA\ny,NA,0\nz,NA,\n', { dontKnow: 'NA' }],
    ['id,a,b\nx,5,3\ny,3,1\nz,3,\n', { dontKnow: 3, yes: [4, 5] }],
    ['worker,item,label\nx,a,1\nx,b,9\ny,a,9\ny,b,0\nz,a,9\n', { dontKnow: 9 }],
  ])('comes after the labels in %j', async (content, options) => {
    const data = await read(content, options);
    expect([data.labels.length, ...rowsOf(data)]).toEqual([2, '12', '20', '2.']);
  });

  test('is read from a matrix', async () => {
    const data = await loadResponses([[1, '?', null, false]], { dontKnow: '?' });
    expect([data.labels, data.dontKnow, rowsOf(data)]).toEqual([['0', '1'], '?', ['12.0']]);
  });
});

describe('groups', () => {
  test.each([
    ['village,who,a,b\nsouth,x,1,0\nNorth,y,0,0\nnorth,z,1,1\n', 'village'],
    ['id,a,sex,b\nx,1,0,0\ny,0,1,0\nz,1,1,1\n', 3],
    ['user,subject,item,label\nx,s,a,1\nx,s,b,0\ny,n,a,0\ny,n,b,0\nz,n,a,1\nz,n,b,1\n', 'subject'],
  ])('are no item, and the largest comes first: %j', async (content, group) => {
    const data = await read(content, { group });
    expect(tableOf(data)).toEqual({
      respondents: ['x', 'y', 'z'],
      items: ['a', 'b'],
      rows: ['10', '00', '11'],
    });
    expect([[...data.groups.ofRespondent], data.warnings]).toEqual([[1, 0, 0], []]);
  });

  test('may be a list', async () => {
    const matrix = [[1], [0], [1]];
    expect(groupsOf(await loadResponses(matrix, { group: [2, 'b', 2] }))).toEqual(['2', 'b', '2']);
    expect(await refusal(loadResponses(matrix, { group: [1, 2] }))).toMatch(/2 values for 3/);
    expect(await refusal(loadResponses(matrix, { group: 'town' }))).toMatch(/not in a file/);
  });

  test.each([
    ['worker,g,item,label\nx,n,a,1\nx,s,b,0\n', /line 3.*"x" is in the group "s", but was in "n"/],
    ['id,g,a\nx,n,1\ny,,0\n', /line 3.*"y" has no group/],
    ['id,g,a\nx,n,1\ny,N,0\n', /everyone in one group/],
    ['id,g,a\nx,n,1\ny,s,0\n', /2 groups of 2 respondents/],
    [
      `id,g,a\n${Array.from({ length: 66 }, (_, n) => `r${n},g${n >> 1},1\n`).join('')}`,
      /up to 32/,
    ],
  ])('refuses case %#', async (content, message) => {
    expect(await refusal(read(content, { group: 'g' }))).toMatch(message);
  });
});

test.each([
  [{ multipleChoice, yes: ['a'] }, /--yes is for yes\/no/],
  [{ multipleChoice, blankIs: 'no' }, /--blank-is no is for yes\/no/],
  [{ choices: 'seen' }, /Add --multiple-choice/],
  [{ dontKnow: 9, missing: ['9'] }, /--dont-know and --missing both/],
  [{ multipleChoice, dontKnow: 'dk' }, /--dont-know names "dk", but the responses are/],
  [{ group: 'q1', transpose: true }, /--transpose/],
  [{ group: 'q1', items: ['q1', 'q2'] }, /--group and --items both/],
])('refuses %j', async (options, message) => {
  expect(await refusal(read(QUIZ, options))).toMatch(message);
});
