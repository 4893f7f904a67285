import { parse } from 'csv-parse/sync';
import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { fit, readResponses, simulate } from '../../src/index.js';
import { csvField, csvTable } from '../../src/store/csv.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const tableOf = (heading, cells) => [...csvTable([[heading, (cell) => cell]], cells)].join('');

test('a formula becomes text, and a sign or a number stays as it is', () => {
  expect(['=1+1', '@x', '-a', ' +b', '-1', '+', '', -2, null].map(csvField)).toEqual([
    "'=1+1",
    "'@x",
    "'-a",
    "' +b",
    '-1',
    '+',
    '',
    '-2',
    '',
  ]);
});

test('only a table that needs it starts with a byte-order mark', () => {
  expect(tableOf('id', ['a', 'b,c'])).toBe('id\na\n"b,c"\n');
  expect(tableOf('id', ['a', 'José'])).toBe('\uFEFFid\na\nJosé\n');
  expect(tableOf('名', [1])).toBe('\uFEFF名\n1\n');
});

test.each([1, 0.99])('simulated tables of density %d are such tables', async (density) => {
  const [out, truth] = [at(`${density}.csv`), at(`${density}-key.csv`)];
  const parameters = { respondents: ['=1+1', 'José', 'c'], items: ['@q', 'b', 'c', 'd'] };
  await simulate({ parameters, density, out, truth, seed: 1 });
  const [responses, key] = [out, truth].map((path) => readFileSync(path, 'utf8'));
  expect(responses).toMatch(/^\uFEFFrespondent,/);
  expect(parse(responses, { bom: true }).flat()).toEqual(expect.arrayContaining(["'=1+1", "'@q"]));
  expect(key).toMatch(/^item,answer\n'@q,/);
  expect((await readResponses(out)).respondents).toContain('José');
});

test('guarded text still matches the text that it stands for', async () => {
  const [out, truth] = [at('guarded.csv'), { '=a': 1, b: 0 }];
  const parameters = { items: Object.keys(truth) };
  await simulate({ parameters, respondents: 30, dontKnow: '-?', out, seed: 1 });
  const options = { chains: 4, warmup: 5, draws: 5, checks: false, dontKnow: '-?', truth };
  expect((await fit(out, options)).score.items).toBe(2);
});
