/** The rest of a study: covariates, the informal model, plans, and tables for a paper. */
import { readFileSync, writeFileSync } from 'node:fs';
import { strFromU8, unzipSync } from 'fflate';
import { describe, expect, test } from 'vitest';
import { consensus, fit, plan, predict, report } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { correlation } from '../../src/math/vectors.js';
import { latexText } from '../../src/report/latex.js';
import { scratchFolder } from '../support/command.js';

const at = scratchFolder();
const BRIEF = { chains: 4, warmup: 100, draws: 100, threads: 1, checks: false, seed: 1 };
const times = (length, of) => Array.from({ length }, (_, index) => of(index));

describe('covariates', () => {
  const random = randomStream('study', 'people');
  const key = times(20, () => Number(random() < 0.5));
  const rows = times(40, (who) => {
    const age = 20 + 1.5 * who;
    const knowing = 1 / (1 + Math.exp(-0.05 * (age - 50) - 0.3 * drawNormal(random)));
    const answers = key.map((answer) => (random() < knowing ? answer : Number(random() < 0.5)));
    return [`p${who}`, who === 3 ? '' : age, who % 2 ? '=A&B' : 'C_1', ...answers].join();
  });
  const header = ['id', 'age', 'town', ...times(20, (item) => `q${item}`)].join();

  test('give an effect in the user’s units, which a saved run keeps and shows', async () => {
    writeFileSync(at('study.csv'), [header, ...rows].join('\n'));
    const options = { ...BRIEF, covariates: ['age', 'town'], keep: ['town'], out: at('run') };
    const { effects, respondents, population } = await fit(at('study.csv'), options);
    const [{ estimate, missing }, town] = effects;
    expect([respondents.length, missing, town.covariate]).toEqual([40, 1, 'town: C_1']);
    expect(Math.abs(estimate.mean - 0.05)).toBeLessThan(3 * estimate.sd);
    expect(estimate.lower).toBeGreaterThan(0);
    expect(Math.abs(population.abilityBiasCorrelation.mean)).toBeLessThan(1);
    expect(readFileSync(at('run', 'respondents.csv'), 'utf8')).toMatch(
      /,town\r?\n.*,C_1\r?\n.*,'=A&B/,
    );
    expect(readFileSync(at('run', 'report.html'), 'utf8')).toMatch(
      /Ability rises with age[^]*gave an eigenvalue ratio of/,
    );

    await report(at('run'), { out: at('paper.tex') });
    await report(at('run'), { out: at('paper.docx') });
    const word = strFromU8(unzipSync(readFileSync(at('paper.docx')))['word/document.xml']);
    const effect = `Effect on ability of age & ${estimate.mean.toFixed(3)}`;
    expect(readFileSync(at('paper.tex'), 'utf8')).toContain(effect);
    expect(word).toMatch(/We analysed[^]*<w:tbl>[^]*town: C_1 \(against =A&#38;B\)/);

    // With the same answers, the older is taken to be the abler.
    const twins = [25, 75, 999].map((age) => rows[20].replace(/^p20,\d+/, `new${age},${age}`));
    writeFileSync(at('new.csv'), [header, ...twins].join('\n'));
    const [young, old, unknown] = (await predict(at('run'), at('new.csv'), { missing: ['999'] }))
      .respondents;
    expect(old.ability.mean).toBeGreaterThan(young.ability.mean + 0.1);
    expect(unknown.ability.mean).toBeLessThan(old.ability.mean);

    const withTraits = (traits, names = header) => {
      writeFileSync(
        at('new.csv'),
        `${names}\n${rows[20].replace(/^p20,\d+,C_1/, `new,${traits}`)}`,
      );
      return predict(at('run'), at('new.csv'));
    };
    await expect(withTraits('old,C_1')).rejects.toThrow(/"age" of respondent "new": "old" is no n/);
    await expect(withTraits('999,C_1')).rejects.toThrow(/could be a code/);
    await expect(withTraits('75,D')).rejects.toThrow(/"D", but the run knows only "=A&B".*"C_1"/);
    const blank = await withTraits('75,');
    expect(blank.warnings.at(-1).message).toMatch(/"town" is missing for 1 respondent/);
    const absent = await withTraits('75', header.replace('age,town', 'Age'));
    expect(absent.warnings).toEqual(blank.warnings);
    expect(absent.respondents[0].ability).toEqual(blank.respondents[0].ability);
  });

  test('are read by predict however few the file has, and whatever it is to keep', async () => {
    const write = (name, lines) => (writeFileSync(at(name), lines.join('\n')), at(name));
    const answers = rows[20].split(',').slice(3);
    const asked = header.split(',').slice(3);
    const study = [`${header},paid`, ...rows.map((row, who) => `${row},${Number(who % 3 === 0)}`)];
    const covariates = ['age', 'town', 'paid'];
    await fit(write('three.csv', study), { ...BRIEF, covariates, out: at('three') });
    const scored = async (names, values, options) => {
      const file = write('few.csv', [`id,${names},${asked}`, `new,${values},${answers}`]);
      const { respondents, warnings } = await predict(at('three'), file, options);
      return [respondents[0].ability, warnings];
    };
    const expected = await scored('age,town,paid', ',,1');
    expect(await scored('paid', '1')).toEqual(expected);
    expect(await scored('paid,note', '1,late', { keep: ['note'] })).toEqual(expected);

    const long = asked.map((item, place) => `new,${item},${answers[place]},${place ? 30 : 70}`);
    await expect(
      predict(at('three'), write('long.csv', ['respondent,item,response,age', ...long])),
    ).rejects.toThrow(/has "30", but had "70"/);
  });

  test('that a file lacks are not sought by predict in the names of items', async () => {
    const write = (name, lines) => (writeFileSync(at(name), lines.join('\n')), at(name));
    const asked = header.split(',').slice(3).with(0, 'Does age matter?');
    const answers = rows[20].split(',').slice(3);
    const study = write('aged.csv', [[...header.split(',').slice(0, 3), ...asked].join(), ...rows]);
    await fit(study, { ...BRIEF, covariates: ['age'], items: asked, out: at('aged') });
    const file = write('ageless.csv', [`id,${asked}`, `new,${answers}`]);
    const { respondents } = await predict(at('aged'), file, { items: asked });
    expect(respondents[0].responses).toBe(answers.filter(Boolean).length);
  });

  test('are refused by a model without an ability', async () => {
    const options = { model: 'dawid-skene', covariates: { age: [1, 2, 3] } };
    await expect(fit([[0], [1], [1]], options)).rejects.toThrow(/does not take `covariates`/);
  });
});

test('the scale that a verdict suggests has no “don’t know”', async () => {
  const random = randomStream('study', 'scale');
  const levels = ['cold', 'cool', 'mild', 'warm', 'hot'];
  const near = (item) => Math.round((item % 5) + 0.7 * drawNormal(random));
  const rows = times(25, () =>
    times(20, (item) =>
      random() < 0.04 ? 'Not sure' : levels[Math.max(0, Math.min(4, near(item)))],
    ),
  );
  const { trust } = await fit(rows, {
    multipleChoice: true,
    method: 'em',
    starts: 1,
    threads: 1,
    seed: 1,
  });
  const { message } = trust.reasons.find(({ code }) => code === 'looks-like-ratings');
  expect(message).not.toContain('Not sure');
});

test('no text becomes a LaTeX command', () => {
  expect(latexText('--a-b–c')).toBe('-{}-a-b--c');
  expect(latexText('\\input{x} 5% $_\n^^5c')).toBe(
    '\\textbackslash{}input\\{x\\} 5\\% \\$\\_ \\textasciicircum{}\\textasciicircum{}5c',
  );
});

describe('the informal model', () => {
  const RATINGS = [
    [1, 2, 4, 5, 3, 5],
    [2, 1, 4, 4, null, 5],
    [1, 3, 3, 5, 2, 3],
  ];

  test('solves three raters exactly, and weights their ratings', async () => {
    const result = await consensus(RATINGS, { ordinal: true, out: at('classical') });
    const pair = (...both) => {
      const shared = [0, 1, 2, 3, 4, 5].filter((item) => both.every((who) => RATINGS[who][item]));
      return correlation(...both.map((who) => shared.map((item) => RATINGS[who][item])));
    };
    expect(result.agreement[1][2]).toBeCloseTo(pair(1, 2), 12);
    expect(result.agreement[0][2]).toBeCloseTo(pair(0, 2), 12);
    const [first, , third] = result.respondents.map(({ competence }) => competence);
    expect(result.items[4].value).toBeCloseTo((3 * first + 2 * third) / (first + third), 12);
    expect(readFileSync(at('classical', 'items.csv'), 'utf8')).toMatch(
      /answer,value,mean_response/,
    );
    await expect(consensus(RATINGS, { ordinal: true, out: at('classical') })).rejects.toThrow(
      /already/,
    );
  });

  test('correlates rankings as Spearman does, with ties at their mean rank', async () => {
    const ranks = [
      [1, 2, 3, 4],
      [1, 1, 3, 4],
      [2, 1, 4, 3],
    ];
    const { agreement, items } = await consensus(ranks, { ranked: true });
    expect(agreement[0][1]).toBeCloseTo(correlation([1, 2, 3, 4], [1.5, 1.5, 3, 4]), 12);
    expect(items.map(({ answer }) => answer)).toEqual([1, 2, 3, 4]);
  });
});

describe('plan', () => {
  const SMALL = { threads: 1, seed: 1, replicates: 6, items: 100 };

  test('gets as many answers right as a vote of equals must', async () => {
    const options = { ...SMALL, model: 'gcm1', ability: 0.6, baseRate: 0.5, respondents: [3, 15] };
    const { designs, needed } = await plan({ ...options, out: at('plan') });
    // Each is right with the chance 0.8.
    const exact = 0.8 ** 3 + 3 * 0.8 ** 2 * 0.2;
    expect(Math.abs(designs[0].accuracy.mean - exact)).toBeLessThan(
      3 * Math.sqrt((exact * (1 - exact)) / 600),
    );
    expect(needed).toEqual([{ items: 100, respondents: 15 }]);
    expect(readFileSync(at('plan', 'report.html'), 'utf8')).toContain(
      '15 respondents with 100 items',
    );
  });

  test('takes its respondents from a pilot, and nothing else with it', async () => {
    const expert = times(30, (item) => item % 2);
    await fit(
      times(8, () => expert),
      { ...BRIEF, model: 'gcm1', out: at('pilot') },
    );
    const { needed } = await plan({ ...SMALL, replicates: 2, items: 30, pilot: at('pilot') });
    expect(needed[0].respondents).toBe(3);
    await expect(plan({ pilot: at('pilot'), ability: 0.5 })).rejects.toThrow(/drop `ability`/);
  });
});
