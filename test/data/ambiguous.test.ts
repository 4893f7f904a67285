import { expect, test } from 'vitest';
import { readJsonDocument } from '../../src/data/formats/json-document.js';
import { codesOf, read, refusal, write } from './helpers.js';

const LOG = '1,ann,x,1\n2,bob,x,0\n3,ann,y,1\n4,bob,y,1\n';
const ITEM_ROWS = '1,a.png,0,0,0,1\n2,b.png,1,1,1,1\n3,c.png,1,1,0,1\n';
const WIDE = 'a,1,0,1\nb,0,0,1\nc,1,1,0\n';
const BARE = '1,0,1\n0,0,1\n1,1,0\n';
const CHECKBOXES =
  'Respondent ID,Collector ID,Hot?,,Cold?\n,,Chili,Tea,Response\n11,5,Chili,Tea,Yes\n12,5,Chili,,No\n13,5,,Tea,No\n';

function qualtrics(embedded) {
  const names = `ResponseId,Q1,Q2,${embedded}`;
  const ids = ['_recordId', 'QID1', '1_QID2', ...embedded.split(',')];
  const third = ids.map((id) => `"{""ImportId"":""${id}""}"`).join();
  return `${names}\n${names}\n${third}\na,1,0,1,1,0\nb,0,0,1,0,1\nc,1,1,0,0,1\n`;
}

test.each([
  ['row numbers', `response_id,user_id,question_id,answer\n${LOG}`, {}, 'ann bob', 'x y'],
  ['an id beside names', `id,name,task,label\n${LOG}`, {}, 'ann bob', 'x y'],
  ['role words', `id,task,vote,cat\n${WIDE}`, {}, 'a b c', 'task vote cat'],
  ['only role words', `judge,task,vote\n${BARE}${BARE}`, {}, '1 2 3 4 5 6', 'judge task vote'],
  [
    'items in rows',
    `id,image,label,p,q,r\n${ITEM_ROWS}`,
    { transpose: true, items: ['p:r'] },
    'p q r',
    'a.png b.png c.png',
  ],
  ['scores in Qualtrics', qualtrics('gc,SC0,term'), {}, 'a b c', 'Q1 Q2'],
  ['roles in Qualtrics', qualtrics('workerId,hitId,score'), {}, 'a b c', 'Q1 Q2'],
  ['embedded data on request', qualtrics('gc,SC0,term'), { items: ['Q1', 'gc'] }, 'a b c', 'Q1 gc'],
  [
    'raters across',
    `subject,rater1,rater2,rater3\n${WIDE}`,
    { transpose: true },
    'rater1 rater2 rater3',
    'a b c',
  ],
  [
    'raters as items',
    `id,judge1,judge2,x\n${WIDE}`,
    { layout: 'wide' },
    'a b c',
    'judge1 judge2 x',
  ],
  ["numpy's header", `# p,q,r\n${BARE}`, {}, '1 2 3', 'p q r'],
  [
    "numpy's header with spaces",
    `# q1 q2 q3\n${BARE.replaceAll(',', ' ')}`,
    {},
    '1 2 3',
    'q1 q2 q3',
  ],
  ["numpy's header, long", `# row,worker,item,label\n${LOG}`, {}, 'ann bob', 'x y'],
  ['a comment of three words', `# my own data\n${BARE.replaceAll(',', ' ')}`, {}, '1 2 3', '1 2 3'],
  ['a row commented out', `# 1,0,NA\n${BARE}`, {}, '1 2 3', '1 2 3'],
  [
    'a range over names of metadata',
    `id,phone,email,x\n${WIDE}`,
    { items: ['phone:x'] },
    'a b c',
    'phone email x',
  ],
  [
    'checkboxes and a question',
    CHECKBOXES,
    { blankIs: 'no' },
    '11 12 13',
    'Hot? - Chili Hot? - Tea Cold?',
  ],
  [
    'a filter in the first column',
    'g,p,q\nx,1,0\ny,0,0\nx,1,1\n',
    { where: { g: 'x' } },
    '1 2',
    'p q',
  ],
])('reads %s', async (_, content, options, respondents, items) => {
  const responses = await read(content, options);
  expect([responses.respondents.join(' '), responses.items.join(' ')]).toEqual([
    respondents,
    items,
  ]);
  expect(responses.warnings).toEqual([]);
});

test.each([
  ['id,who,task,label\n1,a,x,1\n2,b,x,0\n3,a,y,1\n', /"id" repeats.*--columns who,task,label/],
  [`id,question,answer,ann,bob,cy\n${ITEM_ROWS}`, /"ann", "bob", "cy".*--transpose/],

  [`subject,rater1,rater2,rater3\n${WIDE}`, /named like respondents.*--transpose/],
  [`"",Coder A,Coder B,Coder C\n${WIDE}`, /named like respondents/],
  [CHECKBOXES, /--blank-is no/],
  [
    'task,label\nx,1\nx,0\ny,1\ny,1\nz,0\nz,1\n',
    /each response to "task", but no column says whose/,
  ],
])('refuses %j', async (content, message) => {
  expect(await refusal(read(content))).toMatch(message);
});

test.each(['phone,email,address', 'status,finished,progress'])('%s may be items', async (names) => {
  const responses = await read(`respondent,${names}\n${WIDE}`);
  expect([responses.items.join(), codesOf(responses)]).toEqual([names, []]);
});

test.each([
  ['id,task,label\n1,x,1\n2,x,0\n3,y,1\n', ['one-response-per-respondent']],
  ['worker,task,label\na,x,1\na,y,0\nb,z,1\n', ['one-response-per-item']],
  ['voter,question,vote,town\na,x,1,Up\nb,x,0,Up\n', ['one-item']],
  ['ResponseId,Finished,p,q\nR_1,1,1,0\nR_2,1,0,0\n', []],
  [[`id,p,q,r\n${WIDE}`, 'id,s,t\nd,1,0\ne,0,0\n'], ['unlinked-files']],
  [[`id,p,q,r\n${WIDE}`, 'id,s,t\na,1,0\ne,0,0\n'], []],
])('warns of %j with %j', async (content, codes) => {
  expect(codesOf(await read(content))).toEqual(codes);
});

test('a JSON document may not have a key twice in one object', async () => {
  const load = (text) => readJsonDocument(write(text), '{}');
  expect(await refusal(load('{"a": {"b": 1}, "\\u0061" : 2}'))).toMatch('"a" twice');
  const fine = { a: { a: 'a', b: '"a": }' }, b: [{ a: 1 }, { a: 2 }] };
  expect(await load(JSON.stringify(fine))).toEqual(fine);
});
