import { expect, test } from 'vitest';
import { loadQMatrix, type QMatrix, type QMatrixSource } from '../../src/data/q-matrix.js';
import { write } from './helpers.js';

const ITEMS = ['q1', 'q2', 'q3', 'q4'];
const ROWS = [
  [1, 0],
  [1, 1],
  [0, 1],
  [0, 1],
];

/** In a text, a slash ends a line. */
function load(source: QMatrixSource, items: string[] | null = ITEMS): Promise<QMatrix> {
  const given = typeof source === 'string' ? write(source.replaceAll('/', '\n')) : source;
  return loadQMatrix(given, 'skill', items ?? undefined);
}

test.each<[string, QMatrixSource, string[]?]>([
  ['plain', 'item,add,carry/q1,1,0/q2,1,1/q3,0,1/q4,0,1'],
  ['in another order and case', 'item;add;carry/Q4;0;1/Q3;0;1/Q1;1.0;0/Q2;1;1'],
  ['transposed', 'skill,q1,q2,q3,q4/add,1,1,0,0/carry,0,1,1,1'],
  ['ticked, under a title', 'My test//item,add,carry/q1,x,/q2,x,x/q3,,x/q4,,x'],
  [
    'with row numbers and wordings',
    ',id,add,carry,text/0,q1,1,0,a/1,q2,1,1,b/2,q3,0,1,c/3,q4,0,1,d',
  ],
  ["R's row names", 'add\tcarry/q1\t1\t0/q2\t1\t1/q3\t0\t1/q4\t0\t1'],
  ['with totals', 'item,add,carry,Total/q1,1,0,1/q2,1,1,2/q3,0,1,1/q4,0,1,1/Total,2,3,5'],
  ['without ids', 'add,carry/1,0/1,1/0,1/0,1'],
  ['numbered', ',add,carry/1,TRUE,FALSE/2,TRUE,TRUE/3,FALSE,TRUE/4,FALSE,TRUE'],
  ['bare', '1,0/1,1/0,1/0,1', ['skill1', 'skill2']],
  ['bare and transposed', '1,1,0,0/0,1,1,1', ['skill1', 'skill2']],
  ['long', 'item,skill/q1,add/q2,add/q2,carry/q3,carry/q4,carry'],
  ['long, by number', 'item,factor/q1,1/q2,1/q2,2/q3,2/q4,2', ['1', '2']],
  ['listed by skill', 'add,q1,q2/carry,q2,q3,q4'],
  ['rows', ROWS, ['skill1', 'skill2']],
  ['names by id', { q1: ['add'], q2: ['add', 'carry'], q3: ['carry'], q4: ['carry'] }],
  [
    'marks by name',
    { q1: { add: 1 }, q2: { add: 1, carry: true }, q3: { carry: 1 }, q4: { carry: 1 } },
  ],
])('reads a Q-matrix: %s', async (_, source, columns = ['add', 'carry']) => {
  expect(await load(source)).toEqual({ items: ITEMS, columns, rows: ROWS });
});

test('takes the longer side for the items, where none are known', async () => {
  const read = await load('skill,q1,q2,q3,q4/add,1,1,0,0/carry,0,1,1,1', null);
  expect(read).toEqual({ items: ITEMS, columns: ['add', 'carry'], rows: ROWS });
});

test.each([
  ['item,a,b/q1,1,0/q2,1,1/q3,0,1/q9,0,1', /names "q9", and the responses have no such item/],
  ['item,a,b/q1,1,0/q2,1,1/q3,0,1', /leaves out the item "q4"/],
  ['item,a,b/q1,1,0/q2,1,1/q3,0,1/q3,0,1/q4,0,1', /"q3" twice/],
  ['1,0/1,1/0,1', /3 rows of 2, but the responses have 4 items/],
  ['item,a,b/q1,1,0/q2,1,0.5/q3,0,1/q4,0,1', /has "0.5" in the row "q2"/],
  ['item,a,b/q1,1,0/q2,0,0/q3,0,1/q4,0,1', /no skill to item "q2"/],
  ['item,a,b/q1,1,0/q2,1,0/q3,1,0/q4,1,0', /no item to the skill "b"/],
  ['item,a,a/q1,1,0/q2,1,1/q3,0,1/q4,0,1', /the skill "a" twice/],
])('refuses %s', async (text, message) => {
  await expect(load(text)).rejects.toThrow(message);
});
