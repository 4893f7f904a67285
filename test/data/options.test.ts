import { Command } from 'commander';
import { expect, test } from 'vitest';
import { addInputOptions } from '../../src/cli/flags/input.js';
import { checkReadOptions } from '../../src/data/options.js';
import { read, refusal } from './helpers.js';

function parse(line) {
  const command = new Command().exitOverride().configureOutput({ writeErr: () => undefined });
  return addInputOptions(command).parse(line.split(' ').filter(Boolean), { from: 'user' }).opts();
}

test.each([
  ['', {}],
  ['--header --transpose --sheet 2', { header: true, transpose: true, sheet: '2' }],
  ['--no-header --layout wide --id who', { header: false, layout: 'wide', id: 'who' }],
  ['--items a:b,c* --items d\\,e', { items: ['a:b', 'c*', 'd,e'] }],
  ['--where a=1 --where a=2 --where b=x=y', { where: { a: ['1', '2'], b: ['x=y'] } }],
  ['--columns w,a+b,3 --duplicates last', { columns: ['w', 'a+b', '3'], duplicates: 'last' }],
  ['--yes 4,5 --missing -99 --blank-is no', { yes: ['4', '5'], missing: ['-99'], blankIs: 'no' }],
])('the flags "%s" are read options', (line, expected) => {
  expect(parse(line)).toEqual(expected);
  expect(() => checkReadOptions(parse(line))).not.toThrow();
});

test.each(['--where a', '--columns a,b', '--layout tall', '--yes a,,b'])('refuses %s', (line) => {
  expect(() => parse(line)).toThrow(line.split(' ')[0]);
});

test.each([
  [null, 'must be an object'],
  [{ layout: 'tall' }, '--layout must be one of wide, long'],
  [{ header: 'yes' }, '--header must be true or false'],
  [{ items: 'a,b' }, '--items must be a list'],
  [{ columns: ['a', 'b'] }, '--columns must be a list of three'],
  [{ where: 'a=1' }, '--where must be an object'],
  [{ where: new Map([['a', 1]]) }, '--where must be an object'],
  [{ transposed: true }, 'There is no option "transposed"'],
  [{ strict: true }, 'exit status of the command'],
  [{ yes: [] }, '--yes must be a list'],
  [{ signal: true }, '--signal must be an AbortSignal'],
  [{ layout: 'long', items: ['a'] }, '--items is for wide files, and --layout long for long'],
])('the library refuses %j', async (options, message) => {
  expect(await refusal(read('1,0\n', options))).toMatch(message);
});

test('the library takes the options that ask only for what it does anyway', async () => {
  const { count } = await read('1,0\n0,1\n', { json: true, quiet: true, onProgress: () => 0 });
  expect(count).toBe(4);
});
