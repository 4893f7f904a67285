/** Wordings, decimals, rankings and covariates. */
import { describe, expect, test } from 'vitest';
import { forEachInLine, kindOf } from '../../src/data/responses.js';
import { loadResponses } from '../../src/options/load.js';
import { codesOf, read, refusal, rowsOf } from './helpers.js';

/** Every item gets every value. */
function tableOf(values, more: (row) => string = () => '', names = '') {
  const rows = Array.from({ length: 2 * values.length }, (_, row) => {
    const cells = [0, 1, 2, 3].map(
      (item) => values[(row * 2 + (row >= values.length) + item) % values.length],
    );
    return `p${row};${cells.join(';')}${more(row)}`;
  });
  return [`id;q1;q2;q3;q4${names}`, ...rows].join('\n');
}

describe('with no flag', () => {
  test.each([
    'Strongly disagree,Disagree,Neutral,Agree,Strongly agree',
    'Strongly Disagree,Disagree,Somewhat disagree,Neither agree nor disagree,Somewhat agree,Agree,Strongly Agree',
    'Disagree strongly,Disagree a little,Agree a little,Agree strongly',
    'Never,Rarely,Sometimes,Often,Always',
    'Never,Sometimes,About half the time,Most of the time,Always',
    'Extremely unlikely,Somewhat unlikely,Neither likely nor unlikely,Somewhat likely,Extremely likely',
    'Not at all likely,Not so likely,Somewhat likely,Very likely,Extremely likely',
    'Definitely not,Probably not,Might or might not,Probably yes,Definitely yes',
    'Not at all important,Slightly important,Moderately important,Very important',
    '5 - Never,4 - Seldom,3 - Often',
  ])('reads levels: %s', async (levels) => {
    const responses = await read(tableOf(levels.split(',').toSorted()));
    expect([kindOf(responses), responses.labels.join()]).toEqual(['levels', levels]);
  });

  test('takes "don\'t know" for no level, and other questions for no items', async () => {
    const other = (row) =>
      `;${row % 3 ? 'Yes' : 'No'};${row % 2 ? 'Male' : 'Female'};${20 + (row % 4)}`;
    const text = tableOf(
      ['Agree', 'Don’t know', 'Disagree', 'Neutral', 'Agree'],
      other,
      ';q5;q6;q7',
    );
    const responses = await read(text);
    expect([responses.labels.join(), responses.items.length]).toEqual([
      'Disagree,Neutral,Agree',
      4,
    ]);
    expect([responses.count, codesOf(responses)]).toEqual([32, ['columns-ignored', 'no-level']]);
    const ordinal = ['Disagree', "Don't know", 'Neutral', 'Agree'];
    expect(await refusal(read(text, { ordinal }))).toMatch(/is no level/);
  });

  test.each([['.'], [',']])('reads decimals with the mark %s', async (mark) => {
    const values = ['0.5', '1.25', '3', '-2.5', '7.1'].map((text) => text.replace('.', mark));
    const responses = await read(tableOf(values, (row) => `;${row % 2 ? 'yes' : 'no'}`, ';smoker'));
    expect([kindOf(responses), responses.count]).toEqual(['numbers', 40]);
    expect(Math.min(...responses.byItem.numbers)).toBe(-2.5);
  });

  test('does not take times for the responses', async () => {
    const rows = (labels) =>
      Array.from(
        { length: 24 },
        (_, at) => `w${at % 4},t${at >> 2},${labels[at % labels.length]},${at / 7}`,
      );
    const long = (labels) => read(['worker,task,class,seconds', ...rows(labels)].join('\n'));
    expect(kindOf(await long(['yes', 'no', 'no']))).toBe('binary');
    expect(await refusal(long(['cat', 'dog', 'fox']))).toMatch(/third value/);
  });

  test('refuses small whole numbers, and names --ordinal first', async () => {
    const message = await refusal(read(tableOf([1, 2, 3, 4, 5])));
    expect(message).toMatch(/ratings or codes/);
    expect(/--[a-z]+/.exec(message)[0]).toBe('--ordinal');
  });
});

describe('rankings', () => {
  const ranksOf = ({ respondents, items, byRespondent }) =>
    respondents.map((_, respondent) => {
      const ranks = {};
      forEachInLine(byRespondent, respondent, (item, _label, rank) => (ranks[items[item]] = rank));
      return ['tea', 'milk', 'ale', 'gin'].map((item) => ranks[item] ?? '.').join('');
    });
  const RANKS = ['1234', '2143', '1134', '2.1.', '3241'];

  test.each([
    'id,tea,milk,ale,gin\nann,1,2,3,4\nbob,2,1,4,3\ncy,1.5,1.5,3,4\ndi,3,,1,\ned,3,2,4,1',
    'id,first,second,third,fourth\nann,tea,milk,ale,gin\nbob,Milk,tea,gin,ale\ncy,tea = milk,ale,gin,\ndi,ale,tea,,\ned,gin,milk,tea,ale',
    'id,choice4,choice3,choice2,choice1\nann,gin,ale,milk,tea\nbob,ale,gin,tea.,milk\ncy,,gin,ale,tea=milk\ndi,,,tea,ale\ned,ale,tea,milk,gin',
    'id,order\nann,tea > milk > ale > gin\nbob,milk>tea>gin>ale\ncy,tea = milk > ale > gin\ndi,ale > tea\ned,gin > milk > tea > ale',
    'id,order\nann,tea;milk;ale;gin;\nbob,milk;tea;gin;ale;\ncy,tea=milk;ale;gin;\ndi,ale;tea;\ned,gin;milk;tea;ale;',
    [
      'judge,item,rank',
      ...RANKS.flatMap((ranks, who) =>
        ['tea', 'milk', 'ale', 'gin'].map((item, at) => `j${who},${item},${ranks[at]}`),
      ),
    ].join('\n'),
  ])('are read alike in each form: %#', async (text) => {
    expect(ranksOf(await read(text, { ranked: true }))).toEqual(RANKS);
  });

  test('put the items that lists of favourites leave out last', async () => {
    const lists = [
      'tea > milk',
      'tea > ale',
      'milk > tea',
      'tea > milk',
      'tea > gin',
      'tea > milk',
    ];
    const text = ['id,order', ...[...lists, ...lists].map((list, at) => `p${at},${list}`)].join(
      '\n',
    );
    expect(ranksOf(await read(text, { ranked: true }))[1]).toBe('1323');
    expect(ranksOf(await read(text, { ranked: true, blankIs: 'missing' }))[1]).toBe('1.2.');
  });

  test('are refused where numbers could be items, or an item stands twice', async () => {
    const text = 'id,rank1,rank2,rank3\nann,2,3,1\nbob,2,1,3\ncy,3,2,1\ndi,2,3,1';
    expect(await refusal(read(text, { ranked: true }))).toMatch(/--ranked ranks.*--ranked order/);
    expect((await read(text, { ranked: 'order' })).items).toEqual(['2', '3', '1']);
    const twice = 'id,order\nann,a > b > c\nbob,b > a > b\ncy,c > a > b\ndi,b > c > a';
    expect(await refusal(read(twice, { ranked: true }))).toMatch(
      /line 3.*"b" is in this ranking twice/,
    );
  });
});

describe('covariates', () => {
  const WIDE =
    'id,years,smokes,q1,q2,q3\nann,20,no,1,0,1\nbob,30,no,1,1,0\ncy,,yes,0,1,1\ndi,70,yes,1,0,0\ned,40,No,1,1,1';

  test('are no items, and a missing one is what the others predict', async () => {
    const responses = await read(WIDE, { covariates: ['years', 'smokes'] });
    const [years, smokes] = responses.covariates;
    expect(rowsOf(responses)).toEqual(['101', '110', '011', '100', '111']);
    expect([years.centre, years.missing, smokes.category, smokes.reference]).toEqual([
      40,
      1,
      'yes',
      'no',
    ]);
    expect(years.centre + years.scale * years.values[2]).toBeCloseTo(70, 0);
  });

  test('are the same from a long file, from a list, and after reading', async () => {
    const rows = WIDE.split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const long = rows.flatMap(([id, years, , ...labels]) =>
      labels.map((label, at) => [id, `q${at}`, label, years].join()),
    );
    const { covariates } = await read(WIDE, { covariates: ['years'] });
    for (const responses of [
      await read(['worker,task,label,years', ...long].join('\n'), { covariates: ['years'] }),
      await loadResponses(await read(WIDE), { covariates: ['years'] }),
      await loadResponses(await read(WIDE), { covariates: { years: [20, 30, null, 70, 40] } }),
    ])
      expect(responses.covariates).toEqual(covariates);
  });

  test.each([
    [2000, 1990, 1980, 1950, 1980],
    [2000, null, 1980, 1950, 1980],
  ])('are refused if one follows from the others: %#', async (...born) => {
    const covariates = { age: [20, 30, 40, 70, 40], born };
    expect(await refusal(loadResponses(await read(WIDE), { covariates }))).toMatch(
      /"born", but it follows from/,
    );
  });

  test.each([
    [WIDE.replace('70', 'seventy'), 'years', /"years" of respondent "di".*is no number/],
    [WIDE.replace('70', '-99'), 'years', /could be a code/],
    [WIDE, 'smokes=never', /holds "no", "yes"/],
    [WIDE, 'height', /no such column/],
  ])('are refused where they are at fault: %#', async (text, column, message) => {
    expect(await refusal(read(text, { covariates: [column] }))).toMatch(message);
  });
});
