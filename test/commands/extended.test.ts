import { describe, expect, test } from 'vitest';
import { runFit } from '../../src/commands/fit.js';
import { cultureWarnings } from '../../src/findings/culture-warnings.js';
import { randomStream } from '../../src/math/random.js';
import { summarizeFit } from '../../src/report/terminal/fit.js';
import { gcmSummary } from '../../src/report/terminal/gcm.js';
import { renderPage } from '../../src/report/terminal/page.js';
import { fit, readResponses, simulate } from '../../src/index.js';
import { codesOf, refusal } from '../data/helpers.js';
import { MEDICAL } from '../store/support.js';

const RUN = { seed: 1, chains: 8, superchainSize: 2, warmup: 100, draws: 100, threads: 1 };
const QUICK = { ...RUN, checks: false };
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

async function fitAndPrint(source, options) {
  const whole = await runFit(source, options);
  const page = renderPage(summarizeFit(whole, gcmSummary), { width: 80, bold: false });
  expect(page).not.toMatch(/undefined|NaN|null|^.{81}/m);
  return { result: whole.result, page };
}

/** Respondent `row` knows an answer with the chance `knowing`, and otherwise responds by `guess`. */
function responses(rows, items, knowing, keyOf, guess) {
  const random = randomStream('1', 'responses');
  return Array.from({ length: rows }, (_, row) =>
    Array.from({ length: items }, (_, item) =>
      random() < knowing ? keyOf(item, row) : guess(random, row, item),
    ),
  );
}

test('two cultures separate the two camps, and converge', async () => {
  const { result, page } = await fitAndPrint('examples/two-camps.csv', {
    ...QUICK,
    cultures: 2,
    draws: 200,
    model: 'gcm1',
  });
  const { respondents, cultures, differences, convergence } = result;
  expect([convergence.converged, codesOf(result)]).toEqual([true, []]);
  const camps = new Set(respondents.map(({ id, culture }) => id[0] + culture));
  expect([
    ['a1', 'b2'],
    ['a2', 'b1'],
  ]).toContainEqual([...camps].sort());
  expect(differences.items.filter(({ probability }) => probability > 0.5)).toHaveLength(27);
  expect(result.items).toEqual(cultures[0].items);
  expect(page).toMatch(/Culture 1 +([ab])\d+, \1[^]*differ on 27/);
});

test('equal knowledge gives equal abilities, however often each group abstains', async () => {
  const [rows, items] = [20, 50];
  const matrix = responses(
    rows,
    items,
    0.5,
    (item) => item % 2,
    (random, row) => (random() < (row < 12 ? 0.9 : 0.2) ? Number(random() < 0.5) : '?'),
  );
  const group = matrix.map((_, row) => (row < 12 ? 'bold' : 'shy'));
  const options = { ...QUICK, model: 'gcm1', group };
  const { result, page } = await fitAndPrint(matrix, { ...options, dontKnow: '?' });
  const [{ mean: gap, lower, upper }] = result.differences.meanAbility;
  const standardError = (upper - lower) / 4;
  expect(Math.abs(gap)).toBeLessThan(3 * standardError);
  expect(result.cultures).toMatchObject([
    { group: 'bold', share: 0.6, respondents: 12 },
    { group: 'shy', share: 0.4, respondents: 8 },
  ]);
  const rates = result.respondents.map(({ guessRate }) => guessRate.mean);
  expect(mean(rates.slice(0, 12)) - mean(rates.slice(12))).toBeGreaterThan(0.5);
  expect(page).toMatch(/bold +shy[^]*Guess rate/);

  const blanked = matrix.map((row) => row.map((cell) => (cell === '?' ? null : cell)));
  const [biased] = (await fit(blanked, options)).differences.meanAbility;
  expect(biased.upper).toBeLessThan(-3 * standardError);
});

test('multiple choice finds the key among its choices, and is scored', async () => {
  const choicesOf = (item) => (item % 2 ? ['a', 'b', 'c'] : ['b', 'c', 'd']);
  const keyOf = (item) => choicesOf(item)[item % 3];
  const guess = (random, _, item) => choicesOf(item)[Math.floor(3 * random())];
  const byItem = (valueOf) =>
    Object.fromEntries(Array.from({ length: 12 }, (_, item) => [item + 1, valueOf(item)]));
  const { result, page } = await fitAndPrint(responses(14, 12, 0.7, keyOf, guess), {
    ...QUICK,
    ...{ multipleChoice: true, hierarchical: true, choices: byItem(choicesOf) },
    ...{ truth: byItem(keyOf), known: { 1: 'b' } },
  });
  const { items, respondents, score, population, fit: figures } = result;
  expect(score).toMatchObject({ items: 11, accuracy: 1 });
  expect(items[0]).toMatchObject({ known: true, probabilities: { a: 0, b: 1, c: 0, d: 0 } });
  expect(items[1].probabilities.d).toBe(0);
  expect(items.map(({ choices }) => choices)).toEqual(Object.values(byItem(choicesOf)));
  const simulated = await simulate({ parameters: result, seed: 1 });
  expect(simulated.items.slice(0, 2).map(({ choices }) => choices.join())).toEqual([
    '1,2,3',
    '0,1,2',
  ]);
  for (const byLabel of [respondents[0].biasByLabel, result.baseRateByLabel])
    expect(4 * mean(Object.values(byLabel).map((share) => share.mean))).toBeCloseTo(1, 4);
  expect([respondents[0].bias, result.baseRate, result.cultures]).toEqual([null, null, null]);
  expect(Object.keys(population.biasLocationByLabel)).toEqual(['a', 'b', 'c', 'd']);
  expect(figures.penalty).toBeGreaterThan(0);
  expect(page).toMatch(/4 choices: a, b, c, d[^]*Usual guess[^]*Populations/);
});

test("a culture's votes are its members', and the score's majority is everyone's", async () => {
  const matrix = [
    [1, 1, null],
    [1, 0, null],
    [1, null, null],
    [0, 0, 1],
    [0, 0, null],
  ];
  const { cultures, score } = await fit(matrix, {
    ...{ ...QUICK, warmup: 5, draws: 5 },
    ...{ group: ['x', 'x', 'x', 'y', 'y'], truth: { 1: 1, 2: 0, 3: 1 } },
  });
  const votes = cultures.map(({ items }) =>
    items.map((item) => `${item.majority} ${item.responses}`),
  );
  expect(votes).toEqual([
    ['1 3', 'null 2', 'null 0'],
    ['0 2', '0 2', '1 1'],
  ]);
  expect(score.majority).toEqual({ accuracy: 1, ties: 0 });
});

test('a tie among several labels earns what a draw among them would', async () => {
  const matrix = [
    ['a', 'a', 'a'],
    ['b', 'b', 'a'],
    ['c', null, 'b'],
  ];
  const options = { ...QUICK, warmup: 5, draws: 5, multipleChoice: true };
  const { items, score } = await fit(matrix, { ...options, truth: { 1: 'c', 2: 'c', 3: 'a' } });
  expect(items.map(({ majority }) => majority)).toEqual([null, null, 'a']);
  expect(score.majority.accuracy).toBeCloseTo((1 / 3 + 0 + 1) / 3);
  expect(score.calibration.reduce((sum, band) => sum + band.items, 0)).toBe(3);
});

test('surplus cultures and small groups are warned of', () => {
  const culture = (respondents, yes, group = null) => ({
    group,
    respondents,
    items: [{ probabilities: { no: 1 - yes, yes } }],
  });
  const cultures = [culture(9, 1), culture(8, 0), culture(5, 0.2), culture(2, 0), culture(0, 0.5)];
  const warnings = cultureWarnings({ cultures }, true);
  expect(codesOf({ warnings })).toEqual(['same-keys', 'tiny-culture', 'empty-culture']);
  expect(warnings[0].message).toMatch(/Culture 3 and culture 1 .* --cultures 2/);
  const unconverged = cultureWarnings({ cultures }, false);
  expect(codesOf({ warnings: unconverged })).toEqual(['tiny-culture', 'empty-culture']);
  const groups = [culture(9, 1, 'x'), culture(2, 1, 'y')];
  expect(codesOf({ warnings: cultureWarnings({ cultures: groups }) })).toEqual(['small-group']);
});

test('multiple choice takes a base rate of a half with two labels, and not with three', async () => {
  const options = { ...QUICK, multipleChoice: true, baseRate: 0.5 };
  const { result, page } = await fitAndPrint(MEDICAL, options);
  expect(result).toMatchObject({ baseRate: null, baseRateByLabel: null });
  expect(page).toMatch(/base\s+rate\s+of\s+\S+\s+was\s+fixed\s+at\s+0.5/);
  const three = ['abc', 'abb', 'acc'].map((row) => [...row]);
  expect(await refusal(fit(three, options))).toMatch(/`baseRate` fixes/);
});

describe('refuses', () => {
  const group = ['x', 'x', 'y'];
  test.each([
    [{ cultures: 2, group }, /`cultures` infers.*`group` says/],
    [{ cultures: 4 }, /more than the number of respondents/],
    [{ cultures: 0 }, /`cultures` must be a whole number/],
    [{ multipleChoice: true, baseRate: 0.3 }, /`baseRate` fixes.*`multipleChoice`/],
    [{ hierarchical: true, sampler: 'uniform' }, /`sampler` uniform.*`hierarchical`/],
    [{ hierarchical: true, biasPrior: [1, 1] }, /`hierarchical` learns.*`biasPrior`/],
    [{ group, method: 'variational' }, /`group` is for `method` mcmc/],
    [{ hierarchical: true, method: 'jml' }, /`hierarchical` is for `method` mcmc/],
  ])('%j', async (options, message) => {
    expect(await refusal(fit(MEDICAL, options))).toMatch(message);
  });

  test('responses that were read for the extended model, where it is not fitted', async () => {
    const data = await readResponses(MEDICAL, { multipleChoice: true });
    expect(await refusal(fit(data, { method: 'smc' }))).toMatch(/read with `multipleChoice`/);
    expect(await refusal(fit(data, { dontKnow: 1 }))).toMatch(/Give it to readResponses/);
  });
});
