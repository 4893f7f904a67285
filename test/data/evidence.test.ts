/** What the cells of a table show, whatever its columns are called. */
import seedrandom from 'seedrandom';
import { describe, expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf } from './helpers.js';
import { csv, flip, numbered, study, yesNo } from './study.js';

const FOODS = 'tea rice fig kale plum leek corn nut yam oat pea ham'.split(' ');
const JUDGES = ['ann', 'bob', 'cy', 'di', 'ed'];
const survey = study(14, 12);
const panel = study(5, 200);

/** The survey as a wide file, with more columns before and after its items. */
function wide(items, before = {}, after = {}) {
  const cells = (columns, row) => Object.values(columns).map((cell) => cell(row));
  return csv(
    ['id', Object.keys(before), items, Object.keys(after)],
    ...survey.rows.map((row, n) => [`p${n + 1}`, cells(before, n), row, cells(after, n)]),
  );
}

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

describe('respondents in the columns', () => {
  const across = (names, corner = 'id', more = () => []) =>
    csv([corner, names], ...flip(panel.rows).map((row, item) => [item + 1, row, more(item, row)]));
  const majority = (_, row) => Number(row.filter(Boolean).length > 2);

  test('are shown by agreement alone, and either flag is believed', async () => {
    const content = across(JUDGES);
    expect(await refusal(read(content))).toMatch(/columns agree.*--transpose.*--layout wide/);
    expect(rowsOf(await read(content, { transpose: true }))).toEqual(panel.expected);
    expect((await read(content, { layout: 'wide' })).items).toEqual(JUDGES);
  });

  test.each([
    [numbered('coder', 5), 'id'],
    [JUDGES.map((name) => `${name}@example.org`), 'id'],
    [JUDGES, 'item'],
  ])('need no flag if the names agree: %s under %s', async (names, corner) => {
    expect(rowsOf(await read(across(names, corner)))).toEqual(panel.expected);
  });

  test('are not sought in a scored test', async () => {
    expect((await read(across(numbered('q', 5)))).respondents).toHaveLength(200);
  });

  test('may be named as variants of each other', async () => {
    const names = ['gpt', 'gpt-mini', 'o1', 'o1-mini', 'llama'];
    expect((await read(across(names), { transpose: true })).respondents).toEqual(names);
  });

  test('are not joined by the true answers or the majority', async () => {
    const content = across([...JUDGES, 'Ground truth', 'majority_vote'], 'id', (item, row) => [
      panel.key[item],
      majority(item, row),
    ]);
    expect((await read(content, { transpose: true })).respondents).toEqual(JUDGES);
  });

  test('have an unknown column outside their run refused', async () => {
    const content = across([...numbered('m', 5), 'final'], 'id', majority);
    expect(await refusal(read(content, { transpose: true }))).toMatch(
      /--exclude final.*--include final/,
    );
    expect(rowsOf(await read(content, { transpose: true, exclude: ['final'] }))).toEqual(
      panel.expected,
    );
    expect(rowsOf(await read(content, { transpose: true, include: ['final'] }))).toHaveLength(6);
  });

  test('have a majority under any name refused', async () => {
    const { rows } = study(5, 150);
    const content = csv(
      ['id', JUDGES, 'overall'],
      ...flip(rows).map((row, item) => [item, row, majority(item, row)]),
    );
    expect(await refusal(read(content, { transpose: true }))).toMatch(
      /"overall".*never dissenting/,
    );
  });
});

describe('a wide file', () => {
  const coin = (row) => row % 2;
  const Q = numbered('q', 12);
  const each = (names, name, cell) =>
    Object.fromEntries(names.map((item, column) => [name(item), (row) => cell(row, column)]));
  const points = (row, column) => Number(survey.rows[row][column] === survey.key[column]);

  test.each([
    ['columns outside the run', Q, { owns_a_car: coin, wave2: coin }, { kids: (row) => row % 4 }],
    ['points', FOODS, {}, each(FOODS, (item) => `Points - ${item}`, points)],
    ['scores after a space', FOODS, {}, each(FOODS, (item) => `${item} score`, points)],
    [
      'an order of display',
      FOODS,
      {},
      each(
        FOODS,
        (item) => `${item}_DO_1`,
        (row, c) => (row + c) % 2,
      ),
    ],
    ["one question's clicks", Q, {}, { 'q2_Click Count': coin, 'q30_Click Count': coin }],
    ['empty metadata', FOODS, { _tags: () => '' }, { _notes: () => '' }],
    ['a flag in other words', FOODS, { done: (row) => (row % 5 > 0).toString() }, {}],
  ])('has no items in %s', async (_, items, before, after) => {
    const data = await read(wide(items, before, after));
    expect([data.items, rowsOf(data)]).toEqual([items, survey.expected]);
  });

  test.each([
    'tea,iced tea,rice,iced rice,fig,iced_fig,kale,iced_kale,plum,leek,corn,nut',
    'q1,q2,q3_rev,q4,q5a,q5b,q6_1,q6_2,q7,q8,q9,q10',
    'Is 2 odd,Is 9 odd,Is 51 odd,Is 17 odd,Is 30 odd,Is 6 odd,Is 44 odd,Is pi odd,a,b,c,d',
    'b1,b2,b3,tea,rice,fig,kale,plum,leek,corn,gold,key',
    'a1,a2,a3,a4,a5,a6,b1,b2,b3,b4,b5,c1',
    'q1,q2,q3,q4,q5,q6,q1_post,q2_post,q3_post,q4_post,q5_post,q6_post',
    'q1,q2,q3,q4,q5,q6,q7,q8,q9,q10_rev,q11_rev,q12_rev',
    'X,X.1,X.2,X.3,X.4,X.5,X.6,X.7,X.8,X.9,X.10,X.11',
    'I10,I20,I25,E11,J45,K21,F32,M54,N18,G43,L40,H10',
  ])('keeps all of %s', async (names) => {
    expect((await read(wide(names.split(',')))).items.join()).toBe(names);
  });

  test('is refused if one run follows from another', async () => {
    const items = Q.map((item) => `${item}_said`);
    expect(
      (
        await read(
          wide(
            items,
            {},
            each(Q, (item) => `${item}_correct`, points),
          ),
        )
      ).items,
    ).toEqual(items);
    const content = wide(
      items,
      {},
      each(Q, (item) => `${item}_ok`, points),
    );
    expect(await refusal(read(content))).toMatch(/--items 'q\*_said'.*--items 'q\*_ok'/);
    expect((await read(content, { items: ['q*_said'] })).items).toEqual(items);
  });

  test.each([
    [
      [...Q.slice(0, 6), 'attention', ...Q.slice(6, 11)],
      'q1:q11. If they are not, use --items q1:q6,q7:q11',
    ],
    [[...FOODS.slice(0, 8), ...Q.slice(0, 4)], 'tea:q4. If they are not, use --items q1:q4'],
  ])('is refused if what is outside the run may be items: %s', async (names, flags) => {
    expect(await refusal(read(wide(names)))).toMatch(flags);
  });

  test('takes the details that --items asks for', async () => {
    const content = wide(
      Q,
      {},
      each(Q, (item) => `${item}_score`, points),
    );
    expect((await read(content, { items: ['q*'] })).items).toHaveLength(24);
  });

  test('keeps its other columns with their respondents, out of JSON', async () => {
    const data = await read([
      wide(Q, { town: (row) => `Ur${row % 2}` }),
      csv(['id', Q], ['late', survey.key]),
    ]);
    expect(data.otherColumns.get('town').slice(-3)).toEqual(['Ur0', 'Ur1', '']);
    expect(JSON.stringify(data)).not.toMatch('Ur0');
  });

  describe('with a key among its rows', () => {
    const withKey = (id) => wide(Q).replace('\n', `\n${csv([id, survey.key])}`);

    test.each(['KEY', 'Answer key', 'Answers', 'gold_v2', 'Key (Form A)'])(
      'leaves out %s',
      async (id) => {
        const data = await read(withKey(id));
        expect([rowsOf(data), codesOf(data)]).toEqual([survey.expected, ['answer-key']]);
        expect((await read(withKey(id), { include: [id] })).respondents[0]).toBe(id);
      },
    );

    test('asks about one under another name', async () => {
      expect(await refusal(read(withKey('Lösung')))).toMatch(
        /--exclude 'Lösung'.*--include 'Lösung'/,
      );
      expect(rowsOf(await read(withKey('Lösung'), { exclude: ['Lösung'] }))).toEqual(
        survey.expected,
      );
      expect(await refusal(read(withKey('Lösung'), { exclude: ['x'] }))).toMatch(
        '--exclude names "x"',
      );
    });

    test('keeps a surname', async () => {
      const ids = ['Abe', 'Cox', 'Gold', 'Key', 'Lee', 'Ng'];
      const content = csv(['name', Q], ...ids.map((id, row) => [id, survey.rows[row]]));
      expect((await read(content)).respondents).toEqual(ids);
    });
  });

  describe('of patterns', () => {
    const patterns = (name) => `a,b,c,${name}\n1,0,1,4\n1,1,1,2\n0,0,1,0\n0,1,0,1\n`;
    const rows = ['101', '101', '101', '101', '111', '111', '010'];

    test('is expanded', async () => {
      expect(rowsOf(await read(patterns('Freq')))).toEqual(rows);
      expect(rowsOf(await read(patterns('people'), { count: 'people' }))).toEqual(rows);
    });

    test('is not found in numbered rows', async () => {
      expect(
        (await read('Obs,a,b,c\n1,1,0,1\n2,1,1,1\n3,0,0,1\n4,0,1,0\n')).respondents,
      ).toHaveLength(4);
    });

    test('is refused if the column could be something else, or is no count', async () => {
      expect(await refusal(read(patterns('people')))).toMatch(/--count people.*--items a:c/);
      expect(await refusal(read(`${patterns('n')}1,1,0,0.5\n`, { count: 'n' }))).toMatch(
        /line 6.*no count/,
      );
      expect(await refusal(read(`${patterns('n')}1,1,0,999999999\n`))).toMatch('limit');
    });
  });
});

describe('a code far from the labels', () => {
  /** Each item has its own answer, and every seventh cell is the code. */
  const quiz = (labels, code) =>
    csv(
      ['id', numbered('q', 8)],
      ...numbered('p', 12).map((id, row) => [
        id,
        Array.from({ length: 8 }, (_, item) =>
          (8 * row + item) % 7 === 0
            ? code
            : labels[(item + Number(row % 4 === 0)) % labels.length],
        ),
      ]),
    );

  test.each([
    ['1 2 3 4', '99'],
    ['1 2 3 4 5', '9'],
    ['0 1 2', '-1'],
    ['1 2 3', '−9'],
    ['a b c', 'None'],
    ['cat dog fox', '-'],
    ['cat dog fox', '999'],
    ['0 1', '-99'],
    ['no yes', 'None'],
  ])('is missing: beside %s, %s', async (given, code) => {
    const labels = given.split(' ');
    const options = { multipleChoice: labels.length > 2 };
    const data = await read(quiz(labels, code), options);
    expect([data.labels, data.count, data.source.missingCodes, codesOf(data)[0]]).toEqual([
      labels,
      82,
      [code],
      'missing-code',
    ]);
    expect((await read(quiz(labels, code), { multipleChoice: true, include: [code] })).count).toBe(
      96,
    );
  });

  test.each(['5 6 7 8 9', '-2 -1 0 1 2', '-1 0 1', 'Mild None Severe', '12 45 99'])(
    'is not found in %s',
    async (given) => {
      const labels = given.split(' ');
      expect((await read(quiz(labels, 'NA'), { multipleChoice: true })).labels).toEqual(labels);
    },
  );

  test('is in doubt if it is the answer to some items', async () => {
    expect(
      await refusal(read(quiz(['a', 'b', 'c', 'None'], 'NA'), { multipleChoice: true })),
    ).toMatch('--include None');
  });

  test.each([
    ['cat dog fox', 'None'],
    ['0 1', '-1'],
  ])('is in doubt: beside %s, %s', async (labels, code) => {
    const message = await refusal(read(quiz(labels.split(' '), code), { multipleChoice: true }));
    expect(message).toMatch(`--missing ${code}. If it is a choice, use --include ${code}`);
  });
});

test.each([
  'reject accept',
  'Fail Pass',
  'disagree agree',
  'incorrect correct',
  'rejected approved',
  '- +',
])('of %s, the second is Yes', async (pair) => {
  const labels = pair.split(' ');
  const data = await read(
    csv(['id', FOODS], ...survey.rows.map((row, n) => [n, row.map((cell) => labels[cell])])),
  );
  expect([data.labels, rowsOf(data), data.warnings]).toEqual([labels, survey.expected, []]);
});

test('"pass" beside Yes and No is not Yes', async () => {
  expect(
    await refusal(
      read(csv(FOODS, ...survey.rows.map((row) => row.map(yesNo))).replace('Yes', 'pass')),
    ),
  ).toMatch('third value');
});
