import { expect, test } from 'vitest';
import { readAnswers } from '../../src/data/answers.js';
import { responsesFromMatrix } from '../../src/data/matrix.js';
import { read, refusal, workbook, write } from './helpers.js';

const responses = await read('id,q1,q2,q3\nx,yes,no,9\ny,no,no,yes\n', { missing: [9] });
const answers = async (content, data = responses, options?) => [
  ...(await readAnswers(write(content), data, options)),
];

test.each([
  ['a header', 'item,truth\nq3,yes\nq1,no\n'],
  ['no header', 'q3,yes\nq1,no\n'],
  ['unknown names', 'food\tis hot\nq3\tyes\nq1\tno\n'],
  ['a title', 'The key\n\nitem;answer\nq3;yes\nq1;no\n'],
  ['the answer first', 'gold,task\nyes,q3\nno,q1\n'],
  ['the answer first, and no header', 'yes,q3\nno,q1\n'],
  ['other spellings', 'item,truth\nQ3,1.0\nq1, FALSE\n'],
  ['missing answers', 'item,truth\nq3,yes\nq1,no\nq2,\nq2,9\n'],
  ['a repeat that agrees', 'q3,yes\nq1,no\nq3,yes\n'],
  ['row names', '"","food","hot"\n"1","q3","yes"\n"2","q1","no"\n'],
  ['more columns', 'note,item,answer\na,q3,yes\nb,q1,no\n'],
  ['a response beside the truth', 'item,answer,truth\nq3,no,yes\nq1,yes,no\n'],
  ['a label beside the gold', 'task,gold,label\nq3,yes,no\nq1,no,yes\n'],
  ["a saved run's columns", 'id,text,responses,answer,majority\nq3,,2,yes,no\nq1,,2,no,no\n'],
  ['JSON', '[{"item": "q3", "answer": true}, {"item": "q1", "answer": false}]'],
  ['the items across', 'q1,q3\nno,yes\n'],
  ['a JSON object', '{"q3": true, "q1": false}'],
  [
    'a workbook',
    workbook({
      Key: [
        ['q3', 'yes'],
        ['q1', 'no'],
      ],
    }),
  ],
])('reads answers with %s', async (_, content) => {
  expect(await answers(content)).toEqual([0, -1, 1]);
});

test('reads answers whose items are numbers', async () => {
  const matrix = responsesFromMatrix([[1, 0, 1]]);
  expect(await answers('1,0\n2,1\n', matrix)).toEqual([0, 1, -1]);
  expect(await answers('item,truth\n3.0,0\n', matrix)).toEqual([-1, -1, 0]);
});

test('reads the ids that a saved run has escaped', async () => {
  const data = await read('id,@a,b\nx,1,0\ny,0,1\n');
  expect(await answers("id,text,answer\n'@a,,1\nb,,0\n", data)).toEqual([1, 0]);
});

test('follows --yes', async () => {
  const scale = await read('a,b\n1,4\n5,2\n4,1\n', { yes: [4, 5] });
  expect(await answers('a,5\nb,2\n', scale)).toEqual([1, 0]);
  const reversed = await read('a,b\n1,0\n0,1\n', { yes: [0] });
  expect(await answers('a,0\nb,1\n', reversed)).toEqual([1, 0]);
});

test('unknown items are a warning where there is someone to tell', async () => {
  const warnings = [];
  const onWarning = (warning) => warnings.push(warning.code);
  expect(await answers('q9,yes\nq1,no\n', responses, { onWarning })).toEqual([0, -1, -1]);
  expect(warnings).toEqual(['unknown-items']);
  expect(await refusal(answers('q9,yes\n', responses, { onWarning }))).toMatch('same ids');
});

test.each([
  ['item,truth\nq1,maybe\n', /line 2, column 2.*"maybe" is not one of the labels, "no", "yes"/],
  ['q1,maybe\nq2,no\n', /line 1, column 2/],
  ['q1,yes\nq1,no\n', /line 2: item "q1" already has another answer/],
  ['q1,yes\nq9,no\n', /1 item that the responses do not: "q9"/],
  ['yes\nno\n', /has 1 column. It needs two/],
  ['item,gold,truth\nq1,yes,no\n', /answer could be any of the columns "gold", "truth"/],
  ['{"q1": true, "q1": false}', /"q1" twice/],
  ['item,truth\nq1,\n', /every answer is blank/],
])('refuses %j', async (content, message) => {
  expect(await refusal(answers(content))).toMatch(message);
});
