/** Which columns and rows of a wide table hold responses. */
import { describe, expect, test } from 'vitest';
import { codesOf, read, refusal, rowsOf } from '../helpers.js';
import { csv, FOODS, numbered, study } from '../study.js';

const survey = study(14, 12);

/** The survey as a wide file, with more columns before and after its items. */
function wide(items, before = {}, after = {}) {
  const cells = (columns, row) => Object.values(columns).map((cell) => cell(row));
  return csv(
    ['id', Object.keys(before), items, Object.keys(after)],
    ...survey.rows.map((row, n) => [`p${n + 1}`, cells(before, n), row, cells(after, n)]),
  );
}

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

  test('is refused if a few numbered questions have choices of their own', async () => {
    const content = wide(Q, {}, { q13: (row) => 'abc'[row % 3], q14: (row) => 'de'[row % 2] });
    const multipleChoice = true;
    expect(await refusal(read(content, { multipleChoice }))).toMatch(
      /--items q1:q14 --choices seen.*--items q1:q12/,
    );
    expect(
      (await read(content, { multipleChoice, items: ['q1:q14'], choices: 'seen' })).items,
    ).toHaveLength(14);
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
