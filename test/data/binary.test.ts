import { readFileSync } from 'node:fs';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf, tableOf, workbook } from './helpers.js';

const sample = (name) => readFileSync(`test/fixtures/formats/${name}`);

describe('Parquet', () => {
  test("keeps pandas' index, over several row groups", async () => {
    expect(tableOf(await read(sample('wide.parquet')))).toEqual({
      respondents: ['Zoë', 'O’Neil', '007'],
      items: ['q1', 'q2', 'q3'],
      rows: ['101', '0.1', '110'],
    });
  });

  test("unnests Argilla's lists, and keeps long ids apart", async () => {
    expect(tableOf(await read(sample('argilla.parquet')))).toEqual({
      respondents: ['u1', 'u2'],
      items: ['9007199254740993', '9007199254740992'],
      rows: ['10', '00'],
    });
  });
});

test.each(['plain.sav', 'compressed.sav'])('%s has labels and missing codes', async (name) => {
  const data = await read(sample(name));
  expect(data).toMatchObject({
    respondents: ['Aurélie-Zoë à', 'Bob', 'Cy', 'Di'],
    labels: ['No', 'Sí'],
    itemTexts: ['Is thé hot?', 'Is ice hot?', 'Q3'],
    warnings: [],
  });
  expect(rowsOf(data)).toEqual(['111', '0..', '.00', '1.1']);
  expect(rowsOf(await read(sample(name), { items: ['Q1'], yes: [2] }))).toEqual([
    '0',
    '1',
    '.',
    '0',
  ]);
  for (const dontKnow of ["don't know", 8])
    expect(rowsOf(await read(sample(name), { dontKnow }))[2]).toBe('200');
});

test.each(['wide.parquet', 'plain.sav', 'compressed.sav'])(
  '%s cut short is refused',
  async (name) => {
    const whole = sample(name);
    for (let length = 8; length < whole.length - 16; length += 37)
      expect(await refusal(read(whole.subarray(0, length)))).toMatch('damaged');
  },
);

describe("UCINET's DL", () => {
  const expected = { respondents: ['ann', 'b b'], items: ['x', 'y', 'z'], rows: ['101', '0.1'] };
  test.each([
    'DL NR=2, NC=3\nFORMAT = FULLMATRIX DIAGONAL PRESENT\nROW LABELS:\nann\n"b b"\nCOLUMN LABELS:\nx,y,z\nDATA:\n1 0 1\n0 1E38 1\n',
    'dl nr = 2 nc = 3 labels embedded\r\ndata:\r\n x y z\r\nann 1 0\r\n1\r\n"b b" 0 . 1\r\n',
    'dl\nnr 2 nc 3\nrow labels embedded\ncol labels:\nx y z\ndata:\nann 1.000 0.000 1.000\n"b b" 0 NA 1',
  ])('reads %j', async (content) => {
    expect(tableOf(await read(content))).toEqual(expected);
  });

  test.each([
    ['dl n=2 format=edgelist1\ndata:\n1 2', /no full matrix/],
    ['dl nr=2 nc=2 nm=2\ndata:\n1 0 0 1 1 1 0 0', /several matrices/],
    ['dl nr=2 nc=2\ndata:\n1 0 0', /3 values, where its size calls for 4/],
  ])('refuses %j', async (content, message) => {
    expect(await refusal(read(content))).toMatch(message);
  });
});

describe('a workbook', () => {
  const data = [
    ['id', 'q1', 'q2', 'q3'],
    ...'abcdef'.split('').map((id, n) => [id, n % 2, 1, +(n > 1)]),
  ];
  const edited = (sheets, edits) => {
    const parts = unzipSync(workbook(sheets));
    for (const [path, [from, to]] of Object.entries(edits))
      parts[path] = strToU8(strFromU8(parts[path]).replace(from, to));
    return zipSync(parts);
  };
  const sheetOf = async (content, options?) => (await read(content, options)).source.files[0].sheet;

  test('may start with a chart, which counts as a position', async () => {
    const content = edited(
      { Chart: [], Data: data },
      { 'xl/_rels/workbook.xml.rels': ['/worksheet"', '/chartsheet"'] },
    );
    expect([await sheetOf(content), await sheetOf(content, { sheet: 2 })]).toEqual([
      'Data',
      'Data',
    ]);
  });

  test('has a hidden sheet read only on request', async () => {
    const content = edited(
      { Old: data, Data: data },
      { 'xl/workbook.xml': ['name="Old"', '$& state="hidden"'] },
    );
    expect([await sheetOf(content), await sheetOf(content, { sheet: 'old' })]).toEqual([
      'Data',
      'Old',
    ]);
    expect(codesOf(await read(content))).toEqual([]);
  });

  test('may start with a codebook, but not with a smaller rival', async () => {
    const codebook = [
      ['name', 'type'],
      ['q1', 'yes/no'],
      ['q2', 'yes/no'],
      ['q3', 'yes/no'],
    ];
    for (const Codebook of [codebook, codebook.map(([name, type]) => [type, 'x', name])])
      expect(await sheetOf(workbook({ Codebook, Data: data }))).toBe('Data');
    expect(await refusal(read(workbook({ Pilot: data.slice(0, 5), Main: data })))).toMatch(
      /--sheet Pilot.*--sheet Main/,
    );
  });

  test('gives numbers as Excel shows them', async () => {
    const content = edited(
      {
        Data: [
          ['id', 'a', 'b'],
          [1.1, 1, 0],
          [2, 0, 0],
        ],
      },
      { 'xl/worksheets/s0.xml': ['>1.1<', '>1.1000000000000001<'] },
    );
    expect((await read(content)).respondents).toEqual(['1.1', '2']);
  });
});

describe('a zip archive', () => {
  const zip = (files) =>
    zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)])));

  test('may hold one table', async () => {
    const content = zip({
      'Quiz.csv': 'id,a,b\nx,1,0\ny,0,0\n',
      '__MACOSX/._Quiz.csv': '\0\0',
      'photo.jpg': '',
    });
    expect(rowsOf(await read(content))).toEqual(['10', '00']);
  });

  test('may hold a file for each respondent', async () => {
    const content = zip({
      'ann.csv': 'id,label\n1,yes\n2,no\n',
      'bob.csv': 'id,label\n1,no\n2,no\n',
    });
    expect(tableOf(await read(content))).toEqual({
      respondents: ['ann', 'bob'],
      items: ['1', '2'],
      rows: ['10', '00'],
    });
  });

  test('may not hold different tables, or none', async () => {
    expect(await refusal(read(zip({ 'a.csv': 'id,a\nx,1\n', 'b.csv': 'id,b\nx,1\n' })))).toMatch(
      'different columns',
    );
    expect(await refusal(read(zip({ 'a.txt': '' })))).toMatch(/zip archive.*Unpack/);
  });
});
