import { expect, test } from 'vitest';
import { consensus, fit, inspect, readResponses } from '../../src/index.js';
import { refusal, rowsOf, write } from '../data/helpers.js';
import { flip, study } from '../data/study.js';
import { condorcet } from '../support/command.js';

const QUIZ = 'id,town,q1,q2,q3\nKEY,,yes,no,no\nann,Ur,yes,no,99\nbob,Ai,Y,no,yes\n';

test('gives the layout, each role, the labels, the rows left out and the first responses', async () => {
  const result = await inspect(write(QUIZ));
  expect(result).toMatchObject({
    respondents: 2,
    items: 3,
    responses: 5,
    labels: [
      { label: 'no', count: 2 },
      { label: 'yes', count: 3, values: ['yes', 'Y'] },
    ],
    yes: 'yes',
    missingCodes: ['99'],
    files: [{ layout: 'wide', rows: 2, leftOut: [{ count: 1 }] }],
  });
  expect(result.files[0].columns.map(({ role }) => role).join()).toBe(
    'respondent,other,response,response,response',
  );
  expect(result.first.slice(1, 3)).toEqual([
    { respondent: 'ann', item: 'q2', response: 'no' },
    { respondent: 'bob', item: 'q1', response: 'yes' },
  ]);
});

test('the command prints that, and fit its gist', async () => {
  const path = write(QUIZ);
  const { stdout } = await condorcet(['inspect', path]);
  expect(stdout).toMatch(/Not used +town \(it does not hold the labels\)/);
  expect(stdout).toMatch(/yes +Yes +3/);
  expect(JSON.parse((await condorcet(['inspect', path, '--json'])).stdout)).toEqual(
    await inspect(path),
  );
  expect((await condorcet(['fit', path, '--method', 'em'])).stdout).toMatch(
    /Not used +town; 1 row left out/,
  );
});

test('records are read as a file is, wide or long', async () => {
  const wide = [
    { person: 'ann', tea: true, ice: false, at: new Date(0) },
    { person: 'bob', tea: true, ice: null, at: new Date(1e9) },
  ];
  const long = wide.flatMap((record) =>
    ['tea', 'ice'].map((item) => ({ rater: record.person, item, vote: record[item] })),
  );
  for (const records of [wide, long]) {
    expect(rowsOf(await readResponses(records))).toEqual(['10', '1.']);
    const { items, respondents } = await fit(records, { method: 'em' });
    expect([...items, ...respondents].map(({ id }) => id).sort()).toEqual([
      'ann',
      'bob',
      'ice',
      'tea',
    ]);
  }
});

test("the library's errors name options, and leave the user's text alone", async () => {
  const message = await refusal(
    fit(['a', 'b', '--no-c'].map((label, item) => ({ worker: 1, item, label }))),
  );
  expect(message).toMatch(/"--no-c".*`multipleChoice: true`/);
  expect(message.replaceAll('"--no-c"', '')).not.toMatch('--');

  const records = flip(study(5, 50).rows).map(([a, b, c, d, e]) => ({ a, b, c, d, e }));
  expect(await refusal(consensus(records))).toMatch(/`transpose: true`.*`layout: "wide"`/);
});
