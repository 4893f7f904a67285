import { expect, test } from 'vitest';
import { Lanczos } from '../../../src/math/lanczos.js';
import { randomStream } from '../../../src/math/random.js';
import { LogProducts } from '../../../src/checks/predictive/log-products.js';
import { choosePanel } from '../../../src/checks/predictive/matrix-panel.js';
import { searchPairs } from '../../../src/checks/predictive/pair-search.js';
import { planChecks } from '../../../src/checks/predictive/plan.js';
import { fisherLowerTail, habitOf } from '../../../src/checks/predictive/respondent-rates.js';
import { createDrawKeys, uniformAt } from '../../../src/checks/predictive/uniform.js';
import { responsesOf, simulatedModel, specificationOf } from '../../support/models.js';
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
      const first = uniformAt(keys, draw, response);
      const second = uniformAt(keys, draw + drawStep, response + responseStep);
      counts[16 * Math.floor(16 * first) + Math.floor(16 * second)]++;
    }
  }
  const chiSquare = counts.reduce((sum, count) => sum + (count - 1000) ** 2 / 1000, 0);
  expect(Math.abs(chiSquare - 255)).toBeLessThan(4 * Math.sqrt(2 * 255));
});

test('products neither overflow nor underflow', () => {
  const products = new LogProducts(2);
  for (let step = 0; step < 1000; step++) {
    products.multiply(0, 1e20);
    products.multiply(1, 1e-9);
  }
  expect(products.take(0)).toBeCloseTo(20_000 * Math.LN10, 7);
  expect(products.take(1)).toBeCloseTo(-9000 * Math.LN10, 7);
  expect(products.take(0)).toBe(0);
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
