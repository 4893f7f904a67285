/** `dina`, `dino`, `nida` and `rrum`, through the library's door. */
import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { diagnosisCase, FEW_SKILLS, MANY_SKILLS } from '../../bench/stated/diagnosis.js';
import { compare, fit, predict, simulate } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { mean } from '../../src/math/vectors.js';
import { range } from '../support/chains.js';

const folder = mkdtempSync(join(tmpdir(), 'condorcet-'));
afterAll(() => rmSync(folder, { recursive: true }));

const EM = { method: 'em', starts: 2, seed: 1, threads: 1 };
const COMPLETE = range(6).flatMap(() => [[0], [1], [2], [0, 1], [1, 2]]);

const marksOf = (needs) =>
  needs.map((own) =>
    range(1 + Math.max(...needs.flat())).map((skill) => Number(own.includes(skill))),
  );
const codesOf = ({ trust }) => trust.reasons.map(({ code }) => code);

/** A tenth of the responses are missing. */
function study(model, needs, respondents) {
  const [own, random] = [diagnosisCase(model, needs), randomStream('1', model)];
  const truth = own.drawState(own.questionnaire(respondents), random, true);
  const rows = range(respondents).map((row) =>
    needs.map((_, item) => (random() < 0.1 ? null : own.respond(truth, row, item, random))),
  );
  return { own, truth, rows, options: { model, qMatrix: marksOf(needs) } };
}

/** By the textbook, over every pattern of three skills. */
function marginalsAt({ own, rows }, { items, skills, profiles }, scale = 1) {
  const means = (owners, name) => owners.map((each) => scale * each[name]?.mean);
  const state = {
    ...{ slip: means(items, 'slip'), guess: means(items, 'guess') },
    ...{ skillSlip: means(skills, 'slip'), skillGuess: means(skills, 'guess') },
    penalties: range(3).flatMap((slot) => items.map(({ penalties }) => penalties?.[slot]?.mean)),
  };
  const patterns = profiles.flatMap(({ patterns: all, share }) =>
    all.map((bits) => ({ mastery: [...bits].map(Number), share: share.mean / all.length })),
  );
  let logLikelihood = 0;
  const mastery = rows.map((row) => {
    const logs = patterns.map(({ mastery, share }) =>
      row.reduce(
        (sum, label, item) =>
          sum + (label === null ? 0 : own.logChance({ ...state, mastery }, 0, item, label)),
        Math.log(share),
      ),
    );
    const weights = logs.map((log) => Math.exp(log - Math.max(...logs)));
    logLikelihood += Math.max(...logs) + Math.log(8 * mean(weights));
    return range(3).map(
      (skill) =>
        mean(weights.map((weight, at) => weight * patterns[at].mastery[skill])) / mean(weights),
    );
  });
  return { logLikelihood, mastery };
}

test.each([
  ...['dina', 'dino', 'nida', 'rrum'].map((model) => [model, 8, 150]),
  // Its products would leave float64's range.
  ['dina', 240, 21],
])(
  'em finds a maximum of the textbook’s likelihood for %s, on %i items',
  async (model, items, respondents) => {
    const made = study(
      model,
      range(items).map((item) => FEW_SKILLS[item % 8]),
      respondents,
    );
    const result = await fit(made.rows, { ...made.options, ...EM });
    const { logLikelihood, mastery } = marginalsAt(made, result);
    expect(result.fit.logLikelihood).toBeCloseTo(logLikelihood, 3);
    for (const scale of [0.98, 1.02])
      expect(marginalsAt(made, result, scale).logLikelihood).toBeLessThan(logLikelihood);
    const ours = result.respondents.flatMap((row) => Object.values(row.mastery));
    expect(Math.max(...mastery.flat().map((own, at) => Math.abs(own - ours[at])))).toBeLessThan(
      1e-6,
    );
  },
);

test('em’s errors are about the size of its misses, and a right Q-matrix is not doubted', async () => {
  const { rows, truth, options } = study('dina', COMPLETE, 1000);
  const result = await fit(rows, { ...options, ...EM });
  const squares = ['slip', 'guess'].flatMap((name) =>
    result.items.map(({ [name]: own }, at) => ((own.mean - truth[name][at]) / own.sd) ** 2),
  );
  // A χ² of 60 degrees of freedom over 60, within 3 of its standard deviations.
  expect(Math.abs(mean(squares) - 1)).toBeLessThan(3 * Math.sqrt(2 / 60));
  expect(codesOf(result)).toEqual(['not-checked']);
});

test('a prevalence that the Q-matrix hides is given only as a range', async () => {
  const { rows, options } = study('dina', FEW_SKILLS, 200);
  const result = await fit(rows, { ...options, ...EM });
  const [first, , hidden] = result.skills;
  expect([first.unidentified, hidden.unidentified, hidden.prevalence]).toEqual([
    null,
    'hidden',
    null,
  ]);
  const [{ patterns, share }] = result.profiles;
  expect(patterns).toEqual(['000', '001']);
  expect(hidden.prevalenceRange.highest - hidden.prevalenceRange.lowest).toBeCloseTo(share.mean, 9);
  expect(result.parameters).not.toHaveProperty('prevalence');
  expect([result.trust.usable, codesOf(result)[0]]).toEqual([true, 'not-identified']);

  const twins = await fit(rows, { model: 'dina', qMatrix: rows[0].map(() => [1, 1]), ...EM });
  expect([twins.skills[0].twins, twins.trust.usable]).toEqual([['skill2'], false]);

  const [qMatrix, out] = [
    rows[0].map((_, item) => [+(item > 0), +(item === 0)]),
    join(folder, 'few'),
  ];
  const few = await fit(rows, { model: 'dina', qMatrix, ...EM, out });
  expect([few.parameters.share, ...few.profiles.map((own) => own.share)]).toEqual(
    Array(5).fill(null),
  );
  const read = (name) => readFileSync(join(out, name), 'utf8');
  expect(read('items.csv')).toMatch(/,not_identified\n.*,skill2\n.*,\n/);
  expect(read('respondents.csv')).toMatch(/,not_identified\n.*,skill2\n/);
  await expect(predict(out, [rows[0]])).rejects.toThrow(/Too few items need "skill2"/);
});

test.each(['dina', 'dino', 'rrum'])(
  '%s points to a skill that is missing, and to one that is not needed',
  async (model) => {
    const { rows } = study(model, COMPLETE, 1500);
    const qMatrix = marksOf(COMPLETE.with(0, [0, 2]).with(3, [0]));
    const { contradictions } = await fit(rows, { model, qMatrix, ...EM });
    expect(
      contradictions.map(({ item, skill, isMarked }) => [item, skill, isMarked]).sort(),
    ).toEqual([
      ['1', 'skill3', true],
      ['4', 'skill2', false],
    ]);
  },
);

test('clustering gives nearly the patterns that the model does, and nothing of a model', async () => {
  const { rows, options } = study('dina', COMPLETE, 300);
  const [clustered, modelled] = [
    await fit(rows, { ...options, method: 'cluster' }),
    await fit(rows, { ...options, ...EM }),
  ];
  const [ours, theirs] = [clustered, modelled].map(({ respondents }) =>
    respondents.flatMap(({ mastery }) => Object.values(mastery)),
  );
  expect(new Set(ours)).toEqual(new Set([0, 1]));
  expect(mean(ours.map((own, at) => Number(own === Math.round(theirs[at]))))).toBeGreaterThan(0.9);
  expect([clustered.items[0].slip, clustered.fit.devianceAtEstimate]).toEqual([null, null]);
});

test('a saved run scores a respondent as its fit did, and refuses an item that it has no row for', async () => {
  const { rows, options } = study('dina', FEW_SKILLS, 100);
  const out = join(folder, 'em');
  const result = await fit(rows, { ...options, ...EM, out });
  const { respondents } = await predict(out, rows.slice(0, 3));
  respondents.forEach(({ mastery }, at) => {
    for (const [skill, own] of Object.entries(mastery))
      expect(own).toBeCloseTo(result.respondents[at].mastery[skill], 2);
  });
  const page = readFileSync(join(out, 'report.html'), 'utf8');
  expect(page).toContain('The map of respondents by skills');
  // The mean mastery of a hidden skill would pass for its prevalence.
  expect(page).not.toMatch(/Respondents’ mastery|Share 1/);
  const further = ['1', '2'].map((respondent, response) => ({ respondent, item: 'new', response }));
  await expect(predict(out, further)).rejects.toThrow(/which skills "new" would need/);
});

test('compare tells a simulated DINO from DINA', async () => {
  const qMatrix = marksOf(COMPLETE);
  const { responses, respondents } = await simulate({
    model: 'dino',
    qMatrix,
    respondents: 200,
    seed: 1,
  });
  expect(Object.keys(respondents[0].mastery)).toEqual(['skill1', 'skill2', 'skill3']);
  const { models } = await compare(responses, { models: ['dina', 'dino'], qMatrix, ...EM });
  expect(models[0].model).toBe('dino');
});

test.each([
  ['no Q-matrix', {}, /needs `qMatrix`/],
  [
    'a prior for em',
    { qMatrix: marksOf(MANY_SKILLS), method: 'em', slipPrior: [1, 1] },
    /uses no prior/,
  ],
  [
    'a prior of shares under a trait',
    { qMatrix: marksOf(MANY_SKILLS), sharePrior: 1 },
    /up to 8 skills, and there are 9/,
  ],
  ['a Q-matrix of other items', { qMatrix: marksOf(FEW_SKILLS) }, /8 rows.*35 items/],
])('%s is refused', async (_, options, message) => {
  await expect(
    fit(study('dina', MANY_SKILLS, 4).rows, { model: 'dina', ...options }),
  ).rejects.toThrow(message);
});
