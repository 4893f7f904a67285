import { execFileSync } from 'node:child_process';
import { tmpdir } from 'node:os';
import { gzipSync } from 'node:zlib';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { readDelimited } from '../../src/data/formats/delimited.js';
import { Dictionary, Sheet } from '../../src/data/formats/sheet.js';
import { readResponses } from '../../src/data/read.js';
import { codesOf, read, refusal, tableOf, workbook, write } from './helpers.js';

const CLEAN = 'id,q1,q2,q3\nZoë,1,0,1\nO’Neil,0,NA,1\n007,1,1,0\n';
const EXPECTED = {
  respondents: ['Zoë', 'O’Neil', '007'],
  items: ['q1', 'q2', 'q3'],
  rows: ['101', '0.1', '110'],
};
const ROWS = [
  ['id', 'q1', 'q2', 'q3'],
  ['Zoë', 1, 0, 1],
  ['O’Neil', 0, null, 1],
  ['007', 1, 1, 0],
];
const RECORDS = ROWS.slice(1).map((row) => Object.fromEntries(row.map((v, c) => [ROWS[0][c], v])));
const jsonLines = (values, end = '\n') => values.map((v) => JSON.stringify(v) + end).join('');
const windows1252 = (text) => Buffer.from(text.replaceAll('’', '\x92'), 'latin1');

test.each([
  ['commas', CLEAN],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['semicolons', CLEAN.replaceAll(',', ';')],
  ['semicolons and decimal commas', CLEAN.replaceAll(',', ';').replace(/;([01])/g, ';$1,0')],
  ['bars', CLEAN.replaceAll(',', '|')],
  ['spaces', CLEAN.replaceAll(',', ' ')],
  ['aligned columns', CLEAN.replaceAll(',', '   ').replace(/^.+$/gm, '  $& ')],
  ['spaces round separators', CLEAN.replaceAll(',', ' , ')],
  ['quotes everywhere', CLEAN.replace(/[^,\n]+/g, ' "$&" ')],
  ['a line that names the separator', `sep=;\n${CLEAN.replaceAll(',', ';')}`],
  ['Windows line ends', CLEAN.replaceAll('\n', '\r\n')],
  ['old Mac line ends', CLEAN.replaceAll('\n', '\r')],
  ['mixed line ends', CLEAN.replace('\n', '\r\n').replace('1\n', '1\r')],
  ['no last line end', CLEAN.trimEnd()],
  ['blank lines', `\n\n${CLEAN.replaceAll('\n', '\n  \n')}`],
  ['rows of bare separators', `,,,\n${CLEAN.replaceAll('\n', '\n,,,\n')}`],
  ['a title', `Survey of hot and cold, spring\n\n${CLEAN}`],
  ['a padded title', `Survey,,,\n,,,\n${CLEAN}`],
  ['notes above', `Exported,today\nWave,1\nBy,me\nFrom,here\nTo,there\n${CLEAN}`],
  ['padded notes above', `Exported,today,,\nWave,1,,\n${CLEAN}`],
  ['group names above the header', `,Part A,,Part B\n${CLEAN}`],
  ['comments', `# a, "b, c, d\n#more\n${CLEAN.replace('007', '# eve,1,1,1\n007')}#end\n`],
  ['a code fence', `\`\`\`csv\n${CLEAN}\`\`\`\n`],
  ['trailing empty columns', CLEAN.replaceAll('\n', ',,\n')],
  ['a trailing separator on the data only', CLEAN.replace(/(,\d)\n/g, '$1,\n')],
  ['a trailing separator on the header only', CLEAN.replace('\n', ',\n')],
  ['a repeated header', CLEAN.replace('007', 'id,q1,q2,q3\n007')],
  ['a byte-order mark', `\ufeff${CLEAN}`],
  ['decomposed accents', CLEAN.normalize('NFD')],
  ['invisible characters', CLEAN.replace('Zoë', '\u200bZoë\u00a0')],
  ['a stray NUL', CLEAN.replace('Zoë', 'Zoë\0').replace('\n', '\n'.repeat(99))],
  ['full-width digits', CLEAN.replace('007,1', '００７,１')],
  ['an end-of-file mark', `${CLEAN}\x1a`],
  ['UTF-16LE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le')],
  ['UTF-16BE', Buffer.from(`\ufeff${CLEAN}`, 'utf16le').swap16()],
  ['UTF-16 with no mark', Buffer.from(CLEAN, 'utf16le')],
  ['Windows-1252', windows1252(CLEAN)],
  ['gzip', gzipSync(CLEAN)],
  ['JSON records', JSON.stringify(RECORDS, null, 2)],
  ['JSON rows', JSON.stringify(ROWS)],
  ['JSON in a wrapper', JSON.stringify({ count: 3, data: RECORDS })],
  ['JSON split by pandas', JSON.stringify({ columns: ROWS[0], data: ROWS.slice(1) })],
  ['JSON Lines', jsonLines(RECORDS, '\r\n\n')],
  ['JSON Lines of rows, gzipped', gzipSync(jsonLines(ROWS))],
  ['a workbook', workbook({ Data: ROWS })],
  [
    'a workbook with a title',
    workbook({ Empty: [], Notes: [['Read me']], Data: [['Survey'], [], ...ROWS] }),
  ],
  ['a table away from the corner', workbook({ Data: [[], ...ROWS.map((row) => [null, ...row])] })],
])('reads %s', async (_, content) => {
  const responses = await read(content);
  expect(tableOf(responses)).toEqual(EXPECTED);
  expect(responses.warnings).toEqual([]);
});

test('reads standard input', () => {
  const script = `
    const { readResponses } = await import('./dist/src/data/read.js');
    const { respondents, source } = await readResponses('-');
    console.log(respondents.join(), source.files[0].name);`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    input: gzipSync(CLEAN),
  });
  expect(String(output)).toBe('Zoë,O’Neil,007 standard input\n');
});

describe('a file of several chunks', () => {
  const body = Array.from({ length: 30_000 }, (_, row) => `r${row},1,0,1\r\n`).join('');
  const long = `id,q1,q2,q3\r\n${body}`;

  test('may show itself to be Windows-1252 late, even at the end of a chunk', async () => {
    const start = long.slice(0, long.lastIndexOf('\n', 2 ** 18 - 20) + 1);
    const id = 'é'.padStart(2 ** 18 - start.length, 'x');
    const { respondents, source } = await read(windows1252(`${start}${id},1,1,1\n`));
    expect(respondents.at(-1)).toBe(id);
    expect(source.files[0].encoding).toBe('windows-1252');
  });

  test('may not change its encoding', async () => {
    const mixed = Buffer.concat([
      Buffer.from(`é${long}${body.replaceAll('r', 's')}`),
      windows1252('é,1,1,1\n'),
    ]);
    expect(await refusal(read(mixed))).toMatch(/not all UTF-8.*Save it again/);
  });

  test('has its lines counted', async () => {
    expect(await refusal(read(`${long}"a\nb",1,1,1\nz,1,7,1\n`))).toMatch('line 30004, column 3');
  });

  test('may be JSON Lines', async () => {
    const records = Array.from({ length: 9000 }, (_, n) => ({
      worker: n % 9,
      task: n,
      label: n % 2,
    }));
    expect((await read(jsonLines(records))).count).toBe(9000);
  });

  test('can be abandoned', async () => {
    const controller = new AbortController();
    const reading = read(long, { signal: controller.signal });
    controller.abort(new Error('enough'));
    await expect(reading).rejects.toThrow('enough');
  });
});

test('the tokenizer agrees with csv-parse wherever the chunks are cut', async () => {
  const cell = fc.string({
    unit: fc.constantFrom('a', '1', ',', '"', '\n', ' ', 'é'),
    maxLength: 5,
  });
  const rows = fc.array(fc.array(cell, { minLength: 2, maxLength: 4 }), { maxLength: 5 });
  const ends = fc.constantFrom('\n', '\r\n', '\r');
  await fc.assert(
    fc.asyncProperty(rows, ends, fc.integer({ min: 1, max: 9 }), async (table, end, size) => {
      const written = (text) => (/[,"\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text);
      const text = table.map((row) => row.map(written).join() + end).join('');
      async function* chunks() {
        for (let start = 0; start < text.length; start += size)
          yield text.slice(start, start + size);
      }
      const sheet = new Sheet({ name: 'test' }, new Dictionary(), 'line');
      await readDelimited(chunks(), ',', sheet);
      const found = Array.from({ length: sheet.rowCount }, (_, row) =>
        Array.from({ length: sheet.length(row) }, (_, column) => sheet.text(row, column)),
      );
      const oracle = parse(text, { relax_column_count: true, record_delimiter: end });
      expect(found).toEqual(oracle.map((row) => row.map((value) => value.trim())));
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('ids may start with # or hold quotes', async () => {
  const { respondents } = await read('#,a,b\n#1,1,0\n"Big" Joe,0,1\n5",1,1\n"x, ""y""",0,0\n');
  expect(respondents).toEqual(['#1', '"Big" Joe', '5"', 'x, "y"']);
});

test('JSON keeps long numbers, absent keys and nested keys', async () => {
  const responses = await read(
    '[{"worker": 9007199254740993, "task": "a", "Answer": {"hot": true}},' +
      '{"task": "a", "worker": 9007199254740992, "Answer": {"hot": false}},' +
      '{"task": "b", "worker": 9007199254740992}]',
  );
  expect(tableOf(responses)).toEqual({
    respondents: ['9007199254740993', '9007199254740992'],
    items: ['a', 'b'],
    rows: ['1.', '0.'],
  });
});

test('--sheet chooses among sheets, by name or position', async () => {
  const content = workbook({
    Pilot: [
      [true, false],
      [false, true],
    ],
    Main: ROWS,
  });
  expect((await read(content, { sheet: 1 })).labels).toEqual(['FALSE', 'TRUE']);
  expect(codesOf(await read(workbook({ Main: ROWS, Again: ROWS })))).toEqual(['several-sheets']);
  expect(tableOf(await read(content, { sheet: 'main' }))).toEqual(EXPECTED);
  expect(tableOf(await read(content, { sheet: 2 }))).toEqual(EXPECTED);
  expect(await refusal(read(content, { sheet: 'x' }))).toMatch('"Pilot", "Main"');
  expect(await refusal(read(CLEAN, { sheet: 'x' }))).toMatch('not a workbook');
});

const farCell = Object.assign([['a']], { 999_999: Object.assign([], { 9999: 1 }) });

test.each([
  ['an empty file', '', /is empty/],
  ['only comments', '# nothing\n', /is empty/],
  ['only a header', 'id,q1,q2,q3\n', /no rows of data/],
  ['a short row', CLEAN.replace('0,NA', '0'), /line 3 has 3 cells, but the table has 4/],
  ['a long row', CLEAN.replace('Zoë', 'Smith, Zoë'), /line 2 has 5 cells.*quotes/],
  ['a file cut short', CLEAN.slice(0, -4), /line 4 has 3 cells/],
  ['a last row cut to its id', CLEAN.slice(0, -7), /line 4 has 1 cell/],
  ['a short first row', '1,0\n1,0,1\n0,0,1\n', /line 1 has 2 cells/],
  ['an open quote', CLEAN.replace('007', '"007'), /line 4: a cell opens with a quotation mark/],
  ['compressed SPSS', '$FL3@(#) SPSS DATA FILE', /Save it as .sav/],
  ['Stata', '<stata_dta><header>', /Stata.*read_dta/],
  ['old Stata', 'r\x02\x01\0\x03\0', /Stata/],

  ['.xls', Buffer.from('d0cf11e0a1b11ae1', 'hex'), /Save it as .xlsx/],
  ['a web page', '<!DOCTYPE html><p>Sign in', /web page/],
  ['a binary file', Uint8Array.from({ length: 999 }, (_, n) => n * 37 + 5), /binary/],

  ['damaged gzip', gzipSync(CLEAN).subarray(0, 30), /damaged gzip/],
  ['a damaged workbook', workbook({ Data: ROWS }).subarray(0, 300), /damaged workbook/],
  ['a workbook with a far cell', workbook({ Data: farCell }), /limit for workbooks/],
  ['invalid JSON', '[{"a": 1},\n{"a" 2}]', /line 2: this is not valid JSON/],
  ['an invalid line of JSON', '{"a": 1}\n{"a": 0}\n{"a":\n', /line 3: this is not valid JSON/],
  ['JSON that may be by row or column', '{"a": {"x": 1}, "b": {"x": 0}}', /orient="records"/],
  ['JSON in a code fence', '```json\n[{"a": 1}]\n```\n', /not valid JSON/],
  ['JSON of mixed records', '[{"a": 1}, [0]]', /record 2/],
])('refuses %s', async (_, content, message) => {
  expect(await refusal(read(content))).toMatch(message);
});

test('refuses compression bombs', async () => {
  const member = gzipSync(Buffer.alloc(10_000_000, ' '));
  expect(await refusal(read(Buffer.concat(new Array(400).fill(member))))).toMatch('bomb');

  const archive = zipSync({ 'xl/workbook.xml': new Uint8Array(33_000_000) }, { level: 1 });
  expect(await refusal(read(archive))).toMatch('bomb');
});

test('refuses what is not a file', async () => {
  expect(await refusal(readResponses('nowhere.csv'))).toMatch('nowhere.csv: there is no such file');
  expect(await refusal(readResponses(tmpdir()))).toMatch('it is a folder');
  expect(await refusal(readResponses([]))).toMatch('Give the path');
  const path = write(CLEAN);
  expect(await refusal(readResponses([path, path]))).toMatch('given twice');
});
