import { describe, expect, test } from 'vitest';
import { readResponses } from '../../src/data/read.js';
import { codesOf, read, refusal, rowsOf, tableOf } from './helpers.js';

test('reads the example, and says how', async () => {
  const responses = await readResponses('examples/medical.csv');
  expect(responses.respondents).toEqual(['professor', 'actor', 'student']);
  expect(rowsOf(responses)[0]).toBe('101111110111011000100100100011000');
  expect(responses.source).toEqual({
    files: [
      {
        name: 'examples/medical.csv',
        format: 'text',
        encoding: 'utf-8',
        separator: ',',
        sheet: null,
        layout: 'wide',
        header: 'names',
        columns: { respondent: 'judge', item: null, response: null, group: null },
        ignoredColumns: [],
        rows: 3,
        filteredRows: 0,
      },
    ],
    values: [['0'], ['1']],
    yes: '1',
    missing: 0,
    missingCodes: [],
  });
});

test.each([
  ['no header or ids', '1,0,1\n0,,1\n1,1,0', '1 2 3', '1 2 3'],
  ['a header only', 'a,b,c\n1,0,1\n0,,1\n1,1,0', '1 2 3', 'a b c'],
  ['ids only', 'x,1,0,1\ny,0,,1\nz,1,1,0', 'x y z', '1 2 3'],
  ['numeric ids only', '1,1,0,1\n2,0,,1\n3,1,1,0', '1 2 3', '1 2 3'],
  ['ids from zero only', '0,1,0,1\n1,0,,1\n2,1,1,0', '0 1 2', '1 2 3'],
  ['a title and no header', 'My data,,,\nx,1,0,1\ny,0,,1\nz,1,1,0', 'x y z', '1 2 3'],
  ["R's write.csv", '"","a","b","c"\n"1",1,0,1\n"2",0,NA,1\n"3",1,1,0', '1 2 3', 'a b c'],
  ["R's write.table", '"a" "b" "c"\n"x" 1 0 1\n"y" 0 NA 1\n"z" 1 1 0', 'x y z', 'a b c'],
  ["pandas' defaults", ',0,1,2\n0,1,0.0,1\n1,0,,1\n2,1,1.0,0', '0 1 2', '0 1 2'],
  ['an index beside ids', ',judge,a,b,c\n0,x,1,0,1\n1,y,0,,1\n2,z,1,1,0', 'x y z', 'a b c'],
  ['item numbers', '"1";"2";"3"\n1;0;1\n0;NA;1\n1;1;0', '1 2 3', '1 2 3'],
  ['item numbers from zero', '0,1,2\n1,0,1\n0,,1\n1,1,0', '1 2 3', '0 1 2'],
  ['item numbers and ids', 'who,1,2,3\n7,1,0,1\n1,0,,1\n4,1,1,0', '7 1 4', '1 2 3'],
  ['ids in the last column', 'a,b,c,Rater ID\n1,0,1,x\n0,,1,y\n1,1,0,z', 'x y z', 'a b c'],
  ['an empty id column', 'judge,a,b,c\n,1,0,1\n,0,,1\n,1,1,0', '1 2 3', 'a b c'],
  ['items named like ids', 'judge,worker,c\n1,0,1\n0,,1\n1,1,0', '1 2 3', 'judge worker c'],
  ['items named like labels', 'id,x,y,z\np,1,0,1\nq,0,,1\nr,1,1,0', 'p q r', 'x y z'],
  ['items named as other labels', 'n,y,t\n1,0,1\n0,,1\n1,1,0', '1 2 3', 'n y t'],
  ['a timestamp first', 'Timestamp,a,b,c\n9:01,1,0,1\n9:02,0,,1\n9:03,1,1,0', '1 2 3', 'a b c'],
])('reads %s', async (_, content, respondents, items) => {
  const responses = await read(content);
  expect(tableOf(responses)).toEqual({
    respondents: respondents.split(' '),
    items: items.split(' '),
    rows: ['101', '0.1', '110'],
  });
  expect(responses.warnings).toEqual([]);
});

test('--header and --no-header settle a first row that could be either', async () => {
  const content = '1,2\n2,2\n1,1\n';
  expect(rowsOf(await read(content, { yes: [2] }))).toEqual(['01', '11', '00']);
  expect(rowsOf(await read(content, { yes: [2], header: true }))).toEqual(['11', '00']);
  expect(rowsOf(await read('u,v\nx,x\n', { yes: ['u'], header: false }))).toEqual(['10', '00']);
});

test('--transpose reads items in rows, and is asked for when they are named so', async () => {
  const content = 'item,ann,bob\nq1,1,0\nq2,1,1\nq3,,0\n';
  expect(tableOf(await read(content, { transpose: true }))).toEqual({
    respondents: ['ann', 'bob'],
    items: ['q1', 'q2', 'q3'],
    rows: ['11.', '010'],
  });
  expect(await refusal(read(content))).toMatch('--transpose');
  expect((await read(content, { layout: 'wide' })).items).toEqual(['ann', 'bob']);
});

test('other columns and a row of totals are left out, with a warning', async () => {
  const responses = await read(
    'id,village,gender,a,b,height\nx,Up,F,1,0,170\ny,Up,M,1,1,181\nz,Down,F,0,1,165\nTotal,,,2,2,\n',
  );
  expect(rowsOf(responses)).toEqual(['10', '11', '01']);
  expect(codesOf(responses)).toEqual(['summary-row', 'columns-ignored']);
  expect(responses.warnings[1].message).toMatch('"village", "gender", "height"');
});

test('names that follow a timestamp are left out, and the warning offers --id', async () => {
  const { warnings } = await read('Timestamp,Who are you?,a,b\n9:00,Ann,1,0\n9:05,Bo,1,1\n');
  expect(warnings[0].message).toMatch(/"Who are you\?".*--id/);
});

test('respondents and items with no responses are kept', async () => {
  const named = await read('id,a,b,c\nx,,,\ny,1,,0\nz,0,,1\n');
  expect(rowsOf(named)).toEqual(['...', '1.0', '0.1']);
  expect(codesOf(named)).toEqual(['empty-respondents', 'empty-items']);
  expect(rowsOf(await read('a,b\n1,0\n,\n0,1\n,\n'))).toEqual(['10', '..', '01']);
  expect(rowsOf(await read('x,,\ny,1,0\nz,0,1\n'))).toEqual(['..', '10', '01']);
});

test.each([
  ['one respondent', 'id,a,b,c\nx,1,0,1\n', ['101'], 'one-respondent'],
  ['one bare row', '1,0,1\n', ['101'], 'one-respondent'],
  ['one item', 'id,a\nx,1\ny,0\n', ['1', '0'], 'one-item'],
  ['one bare column', 'Is it hot\nyes\nno\nyes\n', ['1', '0', '1'], 'one-item'],
  ['unanimous data', 'id,a,b\nx,1,1\ny,1,1\n', ['11', '11'], 'unanimous'],
])('warns of %s', async (_, content, rows, code) => {
  const responses = await read(content);
  expect([rowsOf(responses), codesOf(responses)]).toEqual([rows, [code]]);
});

test.each([
  ['a repeated id', 'id,a,b\nx,1,0\ny,1,1\nx,0,0\n', /line 4.*"x" is also on line 2/],
  ['a repeated id that is a label', 'respondent,a,b\n1,1,0\n1,0,1\n', /"1" is also on line 2/],
  ['a header that lacks a name', 'a,b\n1,0,1\n0,1,1\n1,1,0\n', /column 1 has no name/],
  ['a blank id', 'id,a,b\nx,1,0\n,1,1\n', /line 3, column 1.*blank/],
  ['a repeated item', 'id,a,b,a\nx,1,0,1\ny,1,1,0\n', /columns 2 and 4 are both named "a"/],
  ['an item with no name', 'id,a,,c\nx,1,0,1\ny,1,1,0\n', /column 3 has no name/],
  ['a row of units', 'id,a,b\nunit,y/n,y/n\nx,1,0\ny,0,1\n', /line 2.*second header/],
  ['a stray value in the first row', '1,0,7,1\n1,1,0,0\n0,1,1,0\n', /line 1, column 3/],
  ['a stray value in the first column', '1,0\n7,1\n1,1\n0,0\n', /line 2, column 1/],
  ['a first row of stray values', '9,9,9\n1,1,0\n0,1,1\n1,0,0\n', /--no-header/],
  ['a column of counts', 'id,a,b,kids\nx,1,0,2\ny,0,1,0\nz,1,1,3\n', /"kids".*--items/],
  ['an item that few could answer', 'a,b,c\n1,0,7\n0,7,7\n1,1,7\n', /"7".*4 cells/],
  ['no responses', 'id,a,b\nx,NA,\ny,,NA\n', /every response is blank or missing/],
])('refuses %s', async (_, content, message) => {
  expect(await refusal(read(content))).toMatch(message);
});

test("reads pandas' defaults where every number could be a response", async () => {
  expect(rowsOf(await read(',0,1\n0,1,0\n1,0,1\n'))).toEqual(['10', '01']);
});

test('warns of a row that may have been commented out', async () => {
  const responses = await read('id,a,b\nx,1,0\n#y,0,0\nz,1,1\n');
  expect([responses.respondents, codesOf(responses)]).toEqual([['x', '#y', 'z'], ['comment-read']]);
});

test('--duplicates merges rows with one id', async () => {
  const content = 'id,a,b\nx,1,\ny,1,1\nx,0,0\n';
  expect(rowsOf(await read(content, { duplicates: 'first' }))).toEqual(['10', '11']);
  expect(rowsOf(await read(content, { duplicates: 'last' }))).toEqual(['00', '11']);
});

test('several files are stacked, and their items matched by name', async () => {
  expect(tableOf(await read(['a,b\n1,0\n0,0\n', 'c;a\n1;1\n0;1\n']))).toEqual({
    respondents: ['1', '2', '3', '4'],
    items: ['a', 'b', 'c'],
    rows: ['10.', '00.', '1.1', '1.0'],
  });
});

describe('a Qualtrics export', () => {
  const lines = [
    'StartDate,Status,IPAddress,Progress,Finished,ResponseId,LocationLatitude,Q1,Q2,Q3_1,Q4',
    'Start Date,Response Type,IP Address,Progress,Finished,Response ID,Location Latitude,' +
      '"Is tea hot, or not?",Is ice hot?,"Which are\nhot? - Soup",Anything to add?',
    ['startDate', 'status', 'ip', 'progress', 'finished', '_id', 'lat', 1, 2, 3, 4]
      .map((id) => `"{""ImportId"":""${id}""}"`)
      .join(),
    '2024-01-01,0,192.0.2.1,100,1,R_a,51.123,1,0,1,"Fun, thanks"',
    '2024-01-02,0,192.0.2.2,100,1,R_b,52.456,1,1,0,',
    '2024-01-03,4,192.0.2.3,40,0,R_c,53.789,0,,,',
  ];
  const content = lines.join('\n');

  test('gives its questions, and nothing of its metadata', async () => {
    const responses = await read(content);
    expect(tableOf(responses)).toEqual({
      respondents: ['R_a', 'R_b', 'R_c'],
      items: ['Q1', 'Q2', 'Q3_1'],
      rows: ['101', '110', '0..'],
    });
    expect(responses.itemTexts[0]).toBe('Is tea hot, or not?');
    expect(JSON.stringify(responses)).not.toMatch(/192\.0|51\.123|thanks/);
  });

  test('may have lost its third row', async () => {
    const responses = await read(lines.toSpliced(2, 1).join('\n'));
    expect(rowsOf(responses)).toEqual(['101', '110', '0..']);
    expect(responses.itemTexts[1]).toBe('Is ice hot?');
  });

  test.each([
    [['Q2', 'q1'], 'Q1 Q2'],
    [['Q1:Q3_1'], 'Q1 Q2 Q3_1'],
    [['Q1-Q2'], 'Q1 Q2'],
    [['9-10'], 'Q2 Q3_1'],
    [[8, 'Q?_*'], 'Q1 Q3_1'],
    [['1:Q2'], 'Q1 Q2'],
    [['Finished', 'Q1'], 'Finished Q1'],
  ])('--items %j', async (items, expected) => {
    expect((await read(content, { items })).items).toEqual(expected.split(' '));
  });

  test('--where and --id pick rows and ids', async () => {
    const responses = await read(content, { where: { finished: true }, id: 'StartDate' });
    expect(responses.respondents).toEqual(['2024-01-01', '2024-01-02']);
    expect(responses.source.files[0].filteredRows).toBe(1);
    const either = await read(content, { where: { ResponseId: ['R_a', 'R_c'], Status: 0 } });
    expect(either.respondents).toEqual(['R_a']);
  });

  test.each([
    [{ items: ['Q9'] }, /--items names "Q9".*no such column/],
    [{ items: ['Z*'] }, /--items names "Z\*"/],
    [{ id: 'who' }, /--id names "who"/],
    [{ where: { Progress: 50 } }, /leaves no rows.*"100", "40"/],
  ])('refuses %j', async (options, message) => {
    expect(await refusal(read(content, options))).toMatch(message);
  });
});

describe('a SurveyMonkey export', () => {
  const start = 'Respondent ID,Collector ID,Start Date,Email Address';

  test('has its two rows joined', async () => {
    const responses = await read(
      `${start},Is tea hot?,Are these hot?,\n,,,,Response,Soup,Ice\n` +
        '11,5,1/2/24,a@example.org,Yes,Yes,No\n12,5,1/3/24,,No,Yes,No\n',
    );
    const items = ['Is tea hot?', 'Are these hot? - Soup', 'Are these hot? - Ice'];
    expect(tableOf(responses)).toEqual({ respondents: ['11', '12'], items, rows: ['110', '010'] });
    expect([responses.itemTexts, responses.warnings]).toEqual([items, []]);
  });

  test('may tick a box with its own text', async () => {
    const content =
      `${start},Which are hot?,,,Why?\n,,,,Soup,Ice,Tea,Open-Ended Response\n` +
      '11,5,1/2/24,,Soup,,Tea,Steam\n12,5,1/3/24,,Soup,Ice,,Guess\n13,5,1/3/24,,,,,\n';
    const responses = await read(content, { blankIs: 'no' });
    expect([rowsOf(responses), responses.labels]).toEqual([
      ['101', '110', '000'],
      ['No', 'Yes'],
    ]);
    expect(await refusal(read(content))).toMatch('--blank-is no');
  });
});
