import { expect, test } from 'vitest';
import { Lanczos } from '../../../src/math/lanczos.js';
import { randomStream } from '../../../src/math/random.js';
import { agreementOf, choiceHabitOf } from '../../../src/checks/predictive/agreement.js';
import { choosePanel } from '../../../src/checks/predictive/matrix-panel.js';
import { searchPairs } from '../../../src/checks/predictive/pair-search.js';
import { planChecks } from '../../../src/checks/predictive/plan.js';
import { fisherLowerTail, habitOf } from '../../../src/checks/predictive/respondent-rates.js';
import { createDrawKeys } from '../../../src/checks/predictive/draw-keys.js';
import { runChecks } from '../../../src/checks/predictive/run-checks.js';
import { cutWarnings } from '../../../src/findings/predictive/warnings.js';
import { simulate } from '../../../src/index.js';
import { Threads } from '../../../src/platform/threads.js';
import { responsesOf, simulatedModel, specificationOf } from '../../support/models.js';
import { arbitraryBlock, modelOf, withCells } from '../support.js';
import * as plain from './reference.js';

const table = (hits, misses, falseAlarms, rejections) => ({
  hits,
  misses,
  falseAlarms,
  rejections,
});

test.each([
  ['the next response', 0, 1],
  ['the next draw', 1, 0],
])('a uniform is independent of that for %s', (_, drawStep, responseStep) => {
  const keys = createDrawKeys('seed', 'name', 200);
  const counts = new Array(256).fill(0);
  for (let draw = 0; draw < 200; draw += 2) {
    for (let response = 0; response < 5120; response += 2) {
      const first = plain.uniformAt(keys, draw, response);
      const second = plain.uniformAt(keys, draw + drawStep, response + responseStep);
      counts[16 * Math.floor(16 * first) + Math.floor(16 * second)]++;
    }
  }
  const chiSquare = counts.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  expect(Math.abs(chiSquare - 255)).toBeLessThan(4 * Math.sqrt(2 * 255));
});

test('a ratio of likelihoods may pass far beyond float64, and come back', async () => {
  // The first 1,200 responses are much less likely than their replicates, and the rest more so.
  const data = responsesOf(1, 8000, (_, item) => Number(item >= 1200));
  const model = await modelOf(data, { model: 'gcm1', hierarchical: true });
  const block = arbitraryBlock(model, 4);
  block.reals.fill(0.5);
  block.categories.fill(1);
  const run = { warmup: 1000, sample: { blocks: [block], chains: 1, sweeps: 4 } };
  const { respondentPValues } = await runChecks(model, run, '1', { threads: new Threads(1) });
  expect([...respondentPValues]).toEqual([1]);
});

test('checks that run out of time give the figures of the draws that they reached', async () => {
  const data = responsesOf(20, 1000, (respondent, item) => Number((respondent * item) % 3 > 0));
  const model = await modelOf(data, { model: 'gcm1', hierarchical: true });
  const block = arbitraryBlock(model, 100);
  block.reals.fill(0.5);
  block.categories.fill(1);
  const run = { warmup: 1e4, sample: { blocks: [block], chains: 1, sweeps: 100 } };
  const check = (lastStart) => runChecks(model, run, '1', { threads: new Threads(1), lastStart });
  const [cut, whole] = [await check(0), await check(Infinity)];
  expect([cut.draws < 100, cut.plannedDraws, whole.draws]).toEqual([true, 100, 100]);
  // The draws are all alike, so any number of them give the same means.
  expect(cut.responsePValues).toEqual(whole.responsePValues);
  expect(cut.itemResponses).toEqual(whole.itemResponses);
  expect(cut.itemVariance.lower).toBeGreaterThan(0);
  expect(cutWarnings(cut.draws, 100)[0].message).toMatch(/ of 100 draws.*can show no misfit/);
});

test('Lanczos finds repeated eigenvalues', () => {
  const camps = (row, column) => Number(Math.floor(row / 3) === Math.floor(column / 3));
  const matrix = Float64Array.from({ length: 36 }, (_, at) => camps(Math.floor(at / 6), at % 6));
  expect(new Lanczos(6, randomStream('1', 'start')).largest(matrix, 3, Infinity)).toEqual(
    [3, 3, 0].map((value) => expect.closeTo(value, 8)),
  );
});

test('sixteen steps give the first two eigenvalues of a larger matrix within 1%', () => {
  const { data } = simulatedModel(specificationOf('gcm3', { fixedBaseRate: 0.5 }), 48, 40);
  const cells = plain.cellsOf(data, 'byRespondent').sort((a, b) => a.item - b.item);
  const rows = data.respondents.map((_, row) => cells.filter((cell) => cell.respondent === row));
  const matrix = rows.map((left) =>
    rows.map((right) =>
      plain.correlation(
        left.map((cell, item) => [cell, right[item]]),
        ({ label }) => label,
      ),
    ),
  );
  const exact = plain.eigenvalues(matrix);
  const quick = new Lanczos(48, randomStream('1', 'start')).largest(
    Float64Array.from(matrix.flat()),
    2,
    16,
  );
  for (const rank of [0, 1]) expect(Math.abs(quick[rank] / exact[rank] - 1)).toBeLessThan(0.01);
});

test("Fisher's tail is the hypergeometric one", () => {
  // Of the 70 ways to say Yes to four of eight, 1 has no hit and 16 have one.
  expect(fisherLowerTail(table(0, 4, 4, 0))).toBeCloseTo(1 / 70, 12);
  expect(fisherLowerTail(table(1.2, 2.9, 2.8, 1.1))).toBeCloseTo(17 / 70, 12);
  expect(fisherLowerTail(table(4, 0, 0, 4))).toBeCloseTo(1, 12);
});

test.each([
  ['constant', table(20, 0, 20, 0), 1, 40],
  [null, table(20, 0, 2, 0), 1, 40],
  ['contrarian', table(0, 4, 4, 0), 0, 3],
  [null, table(0, 4, 4, 0), 0, 4],
  ['at-chance', table(10, 10, 10, 10), 0.95, 40],
  [null, table(10, 10, 10, 10), 0.8, 40],
  [null, table(600, 400, 400, 600), 1, 40],
])('the habit is %s for %o', (habit, counts, ignorance, respondents) => {
  expect(habitOf(counts, ignorance, respondents)).toBe(habit);
});

test("a guesser's agreement follows the respondent's own labels, among each item's choices", async () => {
  const choices = [...Array(4).fill([0, 1]), ...Array(2).fill([2, 3])];
  const { responses } = await simulate({
    respondents: 1,
    labels: 4,
    dontKnow: '?',
    parameters: { choices },
  });
  const cells = [0, 0, 0, 1, 2, 4].map((label, item) => ({ respondent: 0, item, label }));
  const key = [0, 0, 1, 0, 3, 3];
  expect(
    agreementOf(withCells(responses, cells), 0, (item, label) => +(key[item] === label)),
  ).toEqual({
    answers: 5,
    labelsUsed: 3,
    right: 2,
    byChance: expect.closeTo(3 * 0.75 + 0.25, 9),
  });
});

test.each([
  ['constant', { labelsUsed: 1, right: 5 }, 0, 40],
  // A guesser has none of 20 right with probability 0.75²⁰, which is 0.05 / 15.8.
  ['contrarian', { right: 0 }, 0, 15],
  [null, { right: 0 }, 0, 16],
  ['at-chance', { right: 8 }, 1, 40],
  [null, { right: 9 }, 1, 40],
  [null, { answers: 0, labelsUsed: 0, right: 0, byChance: 0 }, 1, 40],
])('with multiple choice, the habit is %s for %o', (habit, counts, ignorance, respondents) => {
  const agreement = { answers: 20, labelsUsed: 3, byChance: 5, ...counts };
  expect(choiceHabitOf(agreement, ignorance, respondents)).toBe(habit);
});

test('the search keeps the pairs that share the most, and stays within its meetings', () => {
  // Respondent r answers the first 10 + r items.
  const data = responsesOf(30, 40, (respondent, item) =>
    item < 10 + respondent ? item % 2 : null,
  );
  const fitted = new Float32Array(data.count).fill(0.99);
  const { pairs, closest } = searchPairs(data, fitted, { meetings: 1e6, pairs: 3 });
  expect(pairs).toBe((30 * 29) / 2);
  expect(closest.map(({ first, second, shared }) => [first, second, shared])).toEqual([
    [28, 29, 38],
    [27, 28, 37],
    [27, 29, 37],
  ]);
  const small = searchPairs(data, fitted, { meetings: 38 + 37 + 37, pairs: 3 });
  expect(small).toMatchObject({ respondents: 3, pairs: 3, closest });
});

test('the matrix is drawn from the whole file, and only from respondents who overlap', () => {
  const tall = responsesOf(1000, 12, (respondent, item) => (respondent + item) % 2);
  const { respondents } = choosePanel(tall, { matrixRespondents: 40, matrixItems: 1024 });
  expect(respondents).toHaveLength(40);
  expect(Math.abs(respondents.filter((row) => row < 500).length - 20)).toBeLessThan(3);

  const blocks = responsesOf(7, 32, (row, item) => (row < 4 === item < 20 ? item % 2 : null));
  const panel = choosePanel(blocks, planChecks(blocks, 1e5));
  expect(panel.respondents.toSorted()).toEqual([0, 1, 2, 3]);
  expect(panel.items).toBe(20);
});

test('big data gets fewer draws, and a short run on it fewer still', () => {
  const sized = (respondents, items, count) => ({
    respondents: { length: respondents },
    items: { length: items },
    count,
  });
  expect(planChecks(sized(40, 40, 1600), 100).draws).toBe(1000);
  expect(planChecks(sized(1e6, 30, 3e7), 6400)).toMatchObject({ draws: 200, sharedItems: 2e6 });
  expect(planChecks(sized(1e6, 30, 3e7), 640).draws).toBe(20);
});
