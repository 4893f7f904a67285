/** What the cells of a long table show, whatever its columns are called. */
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf } from '../helpers.js';
import { csv, JUDGES, study } from '../study.js';

const panel = study(5, 200);

/** The panel as a long file. Each column is a function of the judge, the item and the response. */
function long(columns) {
  const rows = panel.rows.flatMap((row, judge) =>
    row.map((said, item) => Object.values(columns).map((cell) => cell({ judge, item, said }))),
  );
  return csv(Object.keys(columns), ...rows);
}
const noise = seedrandom('noise');
const who = ({ judge }) => JUDGES[judge];
const what = ({ item }) => 100 + item;
const said = (cell) => cell.said;
const truth = ({ item }) => panel.key[item];
const number = ({ judge, item }) => 1 + 200 * judge + item;
const mark = (cell) => Number(said(cell) === truth(cell));

describe('a long file', () => {
  test.each([
    ['a true answer under the usual name', { judge: who, item: what, label: truth, output: said }],
    ['a true answer and an unknown name', { judge: who, item: what, answer: truth, mine: said }],
    ['a mark beside them', { judge: who, item: what, gold: truth, ok: mark, mine: said }],
    ['no usual names', { no: number, x: what, y: who, z: said }],
    ['one usual name', { no: number, x: what, coder: who, z: said, truth }],
    ['a trait of the respondent', { a: who, senior: ({ judge }) => judge % 2, b: what, c: said }],
    [
      'a wording and an id',
      { a: who, text: (cell) => `Is ${what(cell)} hot`, b_id: what, c: said },
    ],
    [
      'a kind of task',
      { worker: who, task: ({ item }) => `kind${item % 2}`, image: what, label: said },
    ],
    ["the item's plain id", { id: what, annotator: who, annotation_id: number, sentiment: said }],
    ['rows numbered as id', { id: number, user_id: who, post_id: what, vote: said }],
    ['a name that may be the respondent', { subject: what, reader: who, diagnosis: said }],
    ['a last name like a label', { model: who, tweet: what, y: said }],
    ['marks as the only responses', { student: who, item: what, correct: said, time: number }],
    ['lists of one label', { worker: who, item: what, label: (cell) => `['${said(cell)}']` }],
  ])('is read with %s', async (_, columns) => {
    const data = await read(long(columns));
    expect([data.respondents, data.items[0], rowsOf(data), data.warnings]).toEqual([
      JUDGES,
      '100',
      panel.expected,
      [],
    ]);
  });

  test.each([
    [
      'only a mark beside the truth',
      { judge: who, item: what, label: truth, ok: mark },
      /judge,item,ok.*judge,item,label/,
    ],
    [
      'two unknown responses',
      { judge: who, item: what, a: said, b: mark },
      /judge,item,a.*judge,item,b/,
    ],
    [
      'responses that show nothing',
      { a: who, b: what, c: () => Number(noise() < 0.5) },
      /--columns a,b,c.*--columns b,a,c/,
    ],
    [
      'an item that is only a kind',
      { worker: who, task: ({ item }) => item % 4, x: what, label: said },
      /--columns worker,x,label.*--duplicates first/,
    ],
    [
      'a third id',
      { judge: who, item: ({ item }) => item >> 1, run: ({ item }) => `r${item % 2}`, label: said },
      /--where run=r0.*judge,item\+run,label.*--duplicates first/,
    ],
    [
      'several labels in a cell',
      { worker: who, item: what, label: () => '"[a, b]"' },
      /"\[a, b\]" is not one label/,
    ],
  ])('is refused with %s', async (_, columns, message) => {
    expect(await refusal(read(long(columns)))).toMatch(message);
  });

  test('is read as --columns says, whatever the evidence', async () => {
    const data = await read(long({ judge: who, item: what, label: truth, output: said }), {
      columns: ['judge', 'item', 'label'],
    });
    expect(new Set(rowsOf(data))).toEqual(new Set([panel.key.join('')]));
  });

  test('has no respondent called gold', async () => {
    const data = await read(
      long({
        worker: ({ judge }) => (judge === 2 ? 'gold' : JUDGES[judge]),
        item: what,
        label: said,
      }),
    );
    expect([data.respondents.join(), codesOf(data)]).toEqual(['ann,bob,di,ed', ['answer-key']]);
  });
});
