/** Exports as their tools write them. */
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { describe, expect, test } from 'vitest';
import { readResponses } from '../../src/data/read.js';
import { scratchFolder } from '../support/command.js';
import { codesOf, read, refusal, rowsOf, tableOf, workbook } from './helpers.js';
import { csv, flip, numbered, study, yesNo } from './study.js';

const { key, rows, expected } = study(8, 4);
const ASKED = ['Is tea hot?', 'Is ice hot?', 'Is soup hot?', 'Is snow hot?'];
const TAGS = ['tea', 'ice', 'soup', 'snow'];
const TIME = '2026-03-01 09:00:00';
const lines = (line) => rows.map((row, n) => line(row, n));
const jsonLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const importIds = (ids) => ids.map((id) => `"{""ImportId"":""${id}""}"`);
const coded = (row) => row.map((cell) => 2 - cell);

test.each([
  [
    'Google Forms',
    csv(
      ['Timestamp', 'Total score', ASKED.map((q) => [q, `${q} [Score]`, `${q} [Feedback]`])],
      ...lines((row) => [
        TIME,
        '3.00 / 4',
        row.map((cell, q) => [yesNo(cell), `${+(cell === key[q])}.00 / 1`, '']),
      ]),
    ),
    ASKED,
  ],
  [
    'Microsoft Forms, with responses like the points',
    csv(
      [
        'ID',
        'Start time',
        'Email',
        'Name',
        'Total points',
        ASKED.map((q) => [q, `Points - ${q}`, `Feedback - ${q}`]),
      ],
      ...lines((row, n) => [
        n + 1,
        TIME,
        'anonymous',
        '',
        n % 2,
        row.map((cell, q) => [cell, +(cell === key[q]), '']),
      ]),
    ),
    ASKED,
  ],
  [
    'Qualtrics, with numbers for a preview and spam',
    csv(
      ['Status', 'Finished', 'ResponseId', TAGS, 'tea_DO_1', 't_Click Count', 'arm'],
      ['Response Type', 'Finished', 'Response ID', ASKED, 'Order', 'Clicks', 'arm'],
      importIds([
        'status',
        'finished',
        '_recordId',
        'QID1',
        'x1_QID2',
        'QID3#1_2',
        'QID4_TEXT',
        'QID1_DO',
        'QID9_CLICK_COUNT',
        'arm',
      ]),
      [1, 1, 'R_a', 1, 1, 1, 1, 1, 1, 1],
      [8, 1, 'R_b', 1, 1, 1, 1, 1, 1, 1],
      ...lines((row, n) => [n % 2 ? 16 : 0, 1, `R_${n}`, coded(row), 1 + (n % 2), 2, 1]),
    ),
    TAGS,
    { yes: [1] },
  ],
  [
    "Qualtrics' workbook",
    workbook({
      Sheet0: [
        ['Status', 'Finished', 'ResponseId', ...TAGS],
        ['Response Type', 'Finished', 'Response ID', ...ASKED],
        ['Survey Preview', 'True', 'R_a', 'No', 'No', 'No', 'No'],
        ...lines((row, n) => ['IP Address', 'True', `R_${n}`, ...row.map(yesNo)]),
      ],
    }),
    TAGS,
  ],
  [
    "Qualtrics' legacy format",
    csv(
      ['V1', 'V7', 'V10', TAGS, 't_4'],
      ['ResponseID', 'Status', 'Finished', ASKED, 'Timing-Click Count'],
      ...lines((row, n) => [`R_${n}`, 0, 1, coded(row), 2]),
    ),
    TAGS,
    { yes: [1] },
  ],
  [
    'SurveyMonkey, with a column for each choice of a matrix',
    csv(
      ['Respondent ID', 'Collector ID', 'Hot?', new Array(7).fill('')],
      ['', '', TAGS.map((tag) => [`${tag} - Yes`, `${tag} - No`])],
      ...lines((row, n) => [100 + n, 1, row.map((cell) => (cell ? ['Yes', ''] : ['', 'No']))]),
    ),
    TAGS.map((tag) => `Hot? - ${tag}`),
  ],
  [
    'SurveyMonkey, with dashes in the choices',
    csv(
      ['Respondent ID', 'Collector ID', ASKED.map((q) => [q, ''])],
      ['', '', ASKED.map(() => ['1 - Cold', '2 - Hot'])],
      ...lines((row, n) => [
        100 + n,
        1,
        row.map((cell) => (cell ? ['', '2 - Hot'] : ['1 - Cold', ''])),
      ]),
    ),
    ASKED,
  ],
  [
    'REDCap',
    csv(
      ['record_id', 'food_timestamp', TAGS, 'food_complete'],
      ...lines((row, n) => [n + 1, TIME, row, n % 3]),
    ),
    TAGS,
  ],
  [
    'KoboToolbox',
    csv(
      ['start', TAGS, '_id', '_uuid', '_submission_time', '_validation_status', '_notes', '_index'],
      [TIME, 1, 1, 1, 1, 7, 'u', TIME, 'Not Approved', '', 1],
      ...lines((row, n) => [TIME, row, 50 + n, `u${n}`, TIME, '', '', n + 2]),
    ),
    TAGS,
  ],
  [
    'ODK',
    csv(
      ['SubmissionDate', TAGS, 'KEY', 'SubmitterID', 'AttachmentsPresent', 'ReviewState', 'Edits'],
      [TIME, 1, 1, 1, 1, 'uuid:x', 1, 0, 'rejected', 0],
      ...lines((row, n) => [TIME, row, `uuid:${n}`, 1, 0, 'approved', n % 2]),
    ),
    TAGS,
  ],
])('reads %s', async (_, content, items, options?) => {
  const data = await read(content, options);
  expect([data.items, rowsOf(data)]).toEqual([items, expected]);
});

test('Mechanical Turk loses only its rejected work, and --where says what it drops', async () => {
  const statuses = ['Approved', 'Submitted', 'Rejected'];
  const content = csv(
    ['WorkerId', 'HITId', 'Answer.a', 'AssignmentStatus'],
    ...statuses.flatMap((status, n) => [
      [`w${n}`, 'x', 1, status],
      [`w${n}`, 'y', 0, status],
    ]),
  );
  const data = await read(content);
  expect([data.respondents, codesOf(data)]).toEqual([['w0', 'w1'], ['rejected-work']]);
  const chosen = await read(content, { where: { AssignmentStatus: ['Approved', 'Rejected'] } });
  expect(chosen.respondents).toEqual(['w0', 'w2']);
  expect(chosen.source.files[0].leftOut).toEqual([
    { count: 2, reason: expect.stringMatching('"Submitted"') },
  ]);
});

describe('responses nested under each item', () => {
  const users = numbered('u', 8);
  const choice = (question, label) => ({
    from_name: question,
    type: 'choices',
    value: { choices: [label] },
  });
  const tasks = (result) =>
    flip(rows).map((column, item) => ({
      id: item + 1,
      data: { text: ASKED[item], is_new: item > 1 },
      cancelled_annotations: 1,
      total_predictions: 1,
      comment_count: 0,
      predictions: [{ model_version: 'm', result: [choice('ok', 'No')] }],
      annotations: [
        ...column.map((cell, n) => ({
          id: 9 * item + n,
          completed_by: users[n],
          was_cancelled: false,
          result: result(cell),
        })),
        { id: 99, completed_by: { id: 'skipper' }, was_cancelled: true, result: [] },
      ],
    }));
  const records = (fields) =>
    jsonLines(flip(rows).map((column, item) => ({ id: item + 1, ...fields(column.map(yesNo)) })));
  const remark = { from_name: 'why', type: 'textarea', value: { text: ['Steam'] } };

  test.each([
    [
      'Label Studio',
      JSON.stringify([
        ...tasks((cell) => [choice('ok', yesNo(cell)), remark]),
        { id: 9, annotations: [] },
      ]),
    ],
    [
      'Argilla',
      records((labels) => ({
        status: 'completed',
        responses: { ok: labels.map((value, n) => ({ value, user_id: users[n] })) },
      })),
    ],
    [
      'Argilla 1',
      records((labels) => ({
        responses: [
          ...labels.map((value, n) => ({
            user_id: users[n],
            values: { ok: { value } },
            status: 'submitted',
          })),
          { user_id: 'quitter', values: { ok: { value: 'No' } }, status: 'discarded' },
        ],
      })),
    ],
    [
      "a team's own records",
      records((labels) => ({
        votes: labels.map((label, n) => ({ rater: users[n], label: [label] })),
      })),
    ],
  ])('are read from %s', async (_, content) => {
    expect(tableOf(await read(content))).toEqual({
      respondents: users,
      items: ['1', '2', '3', '4'],
      rows: expected,
    });
  });

  test('may answer several questions, which is for the user to settle', async () => {
    const content = JSON.stringify(
      tasks((cell) => [choice('hot', yesNo(cell)), choice('wet', 'No')]),
    );
    expect(await refusal(read(content))).toMatch(
      /--where question_name=hot.*--columns annotator,item_id\+question_name,label/,
    );
    expect(rowsOf(await read(content, { where: { question_name: 'hot' } }))).toEqual(expected);
    expect(
      (await read(content, { columns: ['annotator', 'item_id+question_name', 'label'] })).items,
    ).toHaveLength(8);
  });

  test('may not be regions of an image', async () => {
    const box = {
      from_name: 'tag',
      type: 'rectanglelabels',
      value: { x: 1, rectanglelabels: ['Cat'] },
    };
    expect(
      await refusal(read(JSON.stringify(tasks(() => [box])), { multipleChoice: true })),
    ).toMatch('not one label');
  });
});

describe('one file for each respondent', () => {
  const at = scratchFolder();
  const readAll = (files, options?) =>
    readResponses(
      Object.entries(files).map(([name, text]) => {
        mkdirSync(dirname(at(name)), { recursive: true });
        writeFileSync(at(name), text);
        return at(name);
      }),
      options,
    );
  const doccano = (labels) =>
    jsonLines(
      labels.map((label, item) => ({ id: item + 1, text: ASKED[item], label, Comments: [] })),
    );

  test('is named by the file, even if it has no labels yet', async () => {
    const data = await readAll({
      'admin.jsonl': doccano([[], []]),
      'ann.jsonl': doccano([['Yes'], ['No']]),
      'bob.jsonl': doccano([['Yes'], ['Yes']]),
    });
    expect(tableOf(data)).toEqual({
      respondents: ['admin', 'ann', 'bob'],
      items: ['1', '2'],
      rows: ['..', '10', '11'],
    });
  });

  test('or by its folder; and the gold file is no respondent', async () => {
    const data = await readAll({
      'ann/a.csv': 'image,hot\nx,1\ny,0\n',
      'bob/a.csv': 'hot,image,why\n0,y,\n0,x,ice\n',
      'gold/a.csv': 'image,hot\nx,1\ny,1\n',
    });
    expect(tableOf(data)).toEqual({
      respondents: ['ann', 'bob'],
      items: ['x', 'y'],
      rows: ['10', '00'],
    });
  });

  test('and not by a column that is the same in all, or that only numbers the rows', async () => {
    const header = 'row,word,label,prediction\n';
    const data = await readAll({
      'a.csv': `${header}1,x,1,1\n2,y,0,1\n`,
      'b.csv': `${header}1,y,0,0\n2,x,1,1\n`,
    });
    expect(tableOf(data)).toEqual({
      respondents: ['a', 'b'],
      items: ['x', 'y'],
      rows: ['11', '10'],
    });
  });

  test('or for each item', async () => {
    const data = await readAll({
      'tea.csv': 'voter,vote\nann,1\nbob,1\n',
      'ice.csv': 'voter,vote\nann,0\nbob,1\n',
    });
    expect(tableOf(data)).toEqual({
      respondents: ['ann', 'bob'],
      items: ['tea', 'ice'],
      rows: ['10', '11'],
    });
  });
});
