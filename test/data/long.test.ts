import { expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf, tableOf } from './helpers.js';

const BODY = 'ann,007,1\nbob,007,0\nann,7,0\nbob,7,1\n';
const EXPECTED = { respondents: ['ann', 'bob'], items: ['007', '7'], rows: ['10', '01'] };
const eachRow = (replacement) => BODY.replace(/(.*),(.*),(.*)/g, replacement);

test.each([
  ['the usual names', `worker,item,label\n${BODY}`],
  ['other names', `Rater ID,Question,Rating\n${BODY}`],
  ['another order', `answer,task,annotator\n${eachRow('$3,$2,$1')}`],
  ['extra columns', `id,worker,task,gold,label,score\n${eachRow('5,$1,$2,1,$3,0.5')}`],
  ['an id and a text for the item', `worker,question,task_id,label\n${eachRow('$1,Is $2?,$2,$3')}`],
  ['one unknown name of three', `worker,item,is_hot\n${BODY}`],
  ['a title', `Batch 3\n\nworker,item,label\n${BODY}`],
  ['a header one cell short', `worker item label\n${eachRow('r $1 $2 $3')}`],
  [
    'Mechanical Turk',
    `HITId,Title,WorkerId,Input.question,Answer.comment,Answer.hot,Approve,Reject\n${eachRow('$2,"Hot, or not",$1,x,ok,$3')}`,
  ],
  [
    'Toloka',
    `INPUT:item,OUTPUT:hot,ASSIGNMENT:task_id,ASSIGNMENT:worker_id\n${eachRow('x,$3,$2,$1')}`,
  ],
  ['--columns by name', `who,what,said\n${BODY}`, { columns: ['who', 'WHAT', 'said'] }],
  ['--columns by position', `who,what,said\n${BODY}`, { columns: ['1', '2', '3'] }],
  ['--columns and no header', eachRow('$3,$1,$2'), { columns: [2, 3, 1] }],
  ['--columns and a header of numbers', `0,1,2\n${BODY}`, { columns: [1, 2, 3] }],
  ['--where', `worker,item,label,wave\n${eachRow('$&,a')}eve,8,3,b\n`, { where: { wave: 'A' } }],
  [
    'several files',
    ['worker,item,label\nann,007,1\nbob,007,0', 'task;rater;vote\n7;ann;0\n7;bob;1'],
  ],
])('reads %s', async (_, content, options?) => {
  const responses = await read(content, options);
  expect(tableOf(responses)).toEqual(EXPECTED);
  expect(responses.warnings).toEqual([]);
});

test('a+b names an item by two columns, and never merges two items', async () => {
  const responses = await read('w,left,right,same\nx,a,b,1\nx,a+b,c,0\nx,a,b+c,1\ny,a,b,0\n', {
    columns: ['w', 'left+right', 'same'],
  });
  expect(responses.items).toEqual(['a+b', 'a\\+b+c', 'a+b\\+c']);
  expect(responses.source.files[0].columns.item).toBe('left+right');
});

test('a repeated pair keeps its first response, unless told otherwise', async () => {
  const content = `worker,item,label\nbob,7,NA\n${BODY}ann,7,1\nbob,007,0\n`;
  const first = await read(content);
  expect(rowsOf(first)).toEqual(['10', '01']);
  expect(first.warnings[0].message).toMatch(/line 7.*"ann".*"7".*2 repeats, with 1 conflict/);
  expect(rowsOf(await read(content, { duplicates: 'last' }))).toEqual(['10', '11']);
  expect((await read(content, { duplicates: 'all' })).count).toBe(6);
  expect(await refusal(read(content, { duplicates: 'error' }))).toMatch('line 7');
});

test.each([
  ['Ann,8,1', 'similar-ids'],
  ['ａｎｎ,8,1', 'similar-ids'],
  ['ann.,8,1', 'similar-ids'],
  ['ann,7.0,1', 'similar-ids'],
  ['NA,7,1', 'missing-id'],
  ['eve,7,', 'empty-respondents'],
])('warns of the row %s', async (row, code) => {
  expect(codesOf(await read(`worker,item,label\n${BODY}${row}\n`))).toEqual([code]);
});

test('a space is a space, whether or not it breaks', async () => {
  expect((await read('worker,item,label\nx,a b,1\ny,a\u00a0b,0\n')).items).toEqual(['a b']);
});

test('reads 5,000 voters on one item', async () => {
  const votes = Array.from({ length: 5000 }, (_, voter) => `${voter},q,${voter % 2}\n`);
  const responses = await read(`voter,question,vote\n${votes.join('')}`);
  expect([responses.count, codesOf(responses)]).toEqual([5000, ['one-item']]);
});

test.each([
  ['unknown names', `who,what,said\n${BODY}`, {}, /--columns/],
  [
    'unknown names and row numbers',
    'id,w,q,x\n1,a,p,1\n2,b,p,0\n3,a,r,1\n4,c,s,1',
    {},
    /--columns/,
  ],
  ['no header', BODY, {}, /--columns/],
  ['no header, when long', BODY, { layout: 'long' }, /--columns/],
  ['a bare log of numbers', '0,0,1\n0,1,0\n1,0,1\n1,1,1\n2,0,0\n2,1,1\n', {}, /--columns/],
  [
    'two responses',
    `WorkerId,HITId,Answer.a,Answer.b\n${eachRow('$&,1')}`,
    {},
    /"Answer.a", "Answer.b"/,
  ],
  [
    'two items',
    `worker,task,label,question\nann,x,1,p\nann,y,0,q\nbob,x,0,q\nbob,y,1,p`,
    {},
    /worker,task,label.*worker,question,label/,
  ],
  ['no response column', `worker,item\n${eachRow('$1,$2')}`, {}, /no column holds responses/],
  ['a blank id', `worker,item,label\n${BODY},7,1`, {}, /line 6, column 1 \("worker"\)/],
  ['a wrong name', `worker,item,label\n${BODY}`, { columns: ['worker', 'x', 'label'] }, /"x"/],
  ['a column twice', BODY, { columns: [1, 1, 3] }, /twice/],
  ['--transpose', `worker,item,label\n${BODY}`, { transpose: true }, /for wide files/],
])('refuses %s', async (_, content, options, message) => {
  expect(await refusal(read(content, options))).toMatch(message);
});
