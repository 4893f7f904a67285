import { expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf } from './helpers.js';

const table = (no, yes) => `id,a,b,c\nx,${yes},${no},${yes}\ny,${no},${no},${yes}\n`;

test.each([
  ['0', '1'],
  ['0.0', '1.0'],
  ['-1', '1'],
  ['−1', '+1'],
  ['No', 'Yes'],
  ['n', 'y'],
  ['FALSE', 'TRUE'],
  ['F', 'T'],
  ['FALSCH', 'WAHR'],
])('%s is No and %s is Yes', async (no, yes) => {
  const responses = await read(table(no, yes));
  expect([responses.labels, rowsOf(responses)]).toEqual([
    [no, yes],
    ['101', '001'],
  ]);
  expect(responses.warnings).toEqual([]);
});

test.each([
  ['cold', 'hot'],
  ['unsafe', 'safe'],
  ['not spam', 'spam'],
  ['2', '1'],
  ['9', '10'],
])('of %s and %s, says which counts as Yes', async (no, yes) => {
  const responses = await read(table(no, yes));
  expect([responses.labels, rowsOf(responses)]).toEqual([
    [no, yes],
    ['101', '001'],
  ]);
  expect(responses.warnings[0].message).toMatch(`"${yes}" counts as Yes`);
  expect((await read(table(yes, no))).labels).toEqual([no, yes]);

  const told = await read(table(no, yes), { yes: [no.toUpperCase()] });
  expect([told.labels, rowsOf(told), told.warnings]).toEqual([[yes, no], ['010', '110'], []]);
});

test('case and spaces make no difference, and other words draw a warning', async () => {
  const spelled = await read('a,b,c\nYes, yes ,NO\nYes,Y,NO\n');
  expect([spelled.labels, rowsOf(spelled)]).toEqual([
    ['NO', 'Yes'],
    ['110', '110'],
  ]);
  expect(spelled.warnings).toEqual([]);
  const mixed = await read('a,b,c\nyes,yes,no\n1,no,no\n');
  expect([rowsOf(mixed), codesOf(mixed)]).toEqual([['110', '100'], ['mixed-spellings']]);
});

test.each([
  ['1', ['0', '1'], '111'],
  ['0', ['0', '1'], '000'],
  ['Yes', ['No', 'Yes'], '111'],
  ['FALSE', ['FALSE', 'TRUE'], '000'],
  ['hot', ['not hot', 'hot'], '111'],
])('data that is all %s has two labels', async (value, labels, row) => {
  const responses = await read(table(value, value));
  expect([responses.labels, rowsOf(responses)]).toEqual([labels, [row, row]]);
});

test('a rare label in the first row does not make it a header', async () => {
  const content = 'p,cold,NA,hot\nq,cold,cold,cold\nr,NA,cold,cold\ns,hot,cold,cold\n';
  expect(rowsOf(await read(content))).toEqual(['0.1', '000', '.00', '100']);
  expect(rowsOf(await read('p,hot,cold,hot\nq,cold,cold,cold\n'))).toEqual(['101', '000']);
});

test('knows the codes for a missing response', async () => {
  const content = 'x,1,,NA,n/a,NaN,null,.,-99.0,skip,0\ny,0,1,0,1,0,1,0,1,0,1\n';
  const responses = await read(content, { missing: [-99, 'Skip'] });
  expect([rowsOf(responses)[0], responses.source.missing]).toEqual(['1........0', 8]);
});

test('a third value is an error with its line, column and count', async () => {
  expect(await refusal(read('id,a,b\nx,1,1\n\ny,1,2\nz,2,0\n'))).toMatch(
    /line 4, column 3 \("b"\): "2" is a third value, beside "0" and "1"; it is in 2 cells.*--missing "2"/,
  );
  expect(await refusal(read('a,b\n1,0\n-1,1\n0,1\n'))).toMatch(/--missing -1.*--missing 0/);
  expect(await refusal(read('id,a,b\nx,yes,no\ny,Not sure,no\n'))).toMatch(
    '1 cell. Use --dont-know "Not sure"',
  );
  const scores = Array.from({ length: 300 }, (_, n) => `w,${n},${n}\n`).join('');
  expect(await refusal(read(`worker,item,label\n${scores}`))).toMatch('hundreds of values');
});

test('--yes folds a scale in two', async () => {
  const content = 'a,b,c\n1,4,5\n5,2,4\n4,4,1\n';
  const responses = await read(content, { yes: [4, 5] });
  expect([responses.labels, rowsOf(responses)]).toEqual([
    ['1|2', '4|5'],
    ['011', '101', '110'],
  ]);
  expect(codesOf(responses)).toEqual(['values-merged']);
  expect(await refusal(read(table('cold', 'hot'), { yes: ['hto'] }))).toMatch('--yes names "hto"');
});

test('--blank-is no reads checkboxes', async () => {
  const ticked = await read('id,a,b,c\np,x,,x\nq,,NA,X\nr,,,\n', { blankIs: 'no' });
  expect([ticked.labels, rowsOf(ticked)]).toEqual([
    ['not x', 'x'],
    ['101', '0.1', '000'],
  ]);
  expect(await refusal(read(table('', 'x')))).toMatch('--blank-is no');
  expect(codesOf(await read(table('', '1')))).toContain('blanks-may-be-no');
  expect(rowsOf(await read(table('', 'x'), { blankIs: 'missing' }))).toEqual(['1.1', '..1']);
  expect(await refusal(read('a,b\nup,\ndown,up\nup,down\n', { blankIs: 'no' }))).toMatch('--yes');
});
