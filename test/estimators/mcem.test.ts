import { expect, test } from 'vitest';
import { fit } from '../../src/commands/fit.js';
import { simulate } from '../../src/commands/simulate/simulate.js';
import { sigmoid } from '../../src/math/special.js';
import { exactPosterior, nodesOf } from '../support/quadrature.js';

const RUN = { method: 'mcem', seed: 1, threads: 1 };

/**
 * The mode of the marginal likelihood times the priors on the logits, by quadrature over the
 * respondents and coordinate ascent. Logits of the difficulties, then of the base rate.
 */
function exactMode(matrix, { model, difficultyPrior = [1, 1], anchor, known = {} }) {
  const person = nodesOf([1, 1]).flatMap(([ability, first]) =>
    nodesOf(model === 'gcm2g' ? 0.5 : [1, 1]).map(([bias, second]) => ({
      odds: ability / (1 - ability),
      bias,
      weight: first * second,
    })),
  );
  const grid = matrix.reduce(
    (points) => points.flatMap((point) => person.map((next) => [...point, next])),
    [[]],
  );
  const items = matrix[0].length;
  const logPrior = ([alpha, beta], x) => alpha * x - (alpha + beta) * Math.log1p(Math.exp(x));

  function objective(logits) {
    const odds = logits.map(Math.exp);
    const rate = sigmoid(logits[items]);
    let total = 0;
    for (const point of grid) {
      let product = point.reduce((all, { weight }) => all * weight, 1);
      for (let item = 0; item < items; item++) {
        let [ifNo, ifYes] = [known[item + 1] === 1 ? 0 : 1 - rate, rate];
        for (let row = 0; row < matrix.length; row++) {
          const response = matrix[row][item];
          const knows = point[row].odds / (point[row].odds + odds[item]);
          const guess = (1 - knows) * (response ? point[row].bias : 1 - point[row].bias);
          ifNo *= guess + knows * (1 - response);
          ifYes *= guess + knows * response;
        }
        product *= ifNo + ifYes;
      }
      total += product;
    }
    return logits.reduce(
      (sum, x, index) => sum + logPrior(index < items ? difficultyPrior : [1, 1], x),
      Math.log(total),
    );
  }

  const logits = Array(items + 1).fill(0);
  for (let round = 0; round < 10; round++) {
    for (const index of logits.keys()) {
      if (index + 1 === anchor) continue;
      const [low, here, high] = [-0.01, 0, 0.01].map((step) =>
        objective(logits.with(index, logits[index] + step)),
      );
      logits[index] += (0.005 * (high - low)) / (2 * here - low - high);
    }
  }
  return logits.map(sigmoid);
}

const THREE = [
  [1, 1, 0, 1, 0, 1],
  [1, 1, 0, 0, 1, 1],
  [1, 0, 0, 1, 1, 1],
];

test.each([
  [THREE, { model: 'gcm2g' }],
  [THREE, { model: 'gcm2g', anchor: 2, known: { 5: 1 }, difficultyPrior: [2, 3] }],
  [THREE.slice(1), { model: 'gcm3' }],
])('finds the mode that quadrature finds, case %#', async (matrix, options) => {
  const result = await fit(matrix, { ...RUN, ...options });
  const difficulty = result.items.map((item) => item.difficulty.mean);
  // Three times the stopping rule's tolerance.
  exactMode(matrix, options).forEach((exact, index) => {
    expect(Math.abs([...difficulty, result.baseRate.mean][index] - exact)).toBeLessThan(0.009);
  });
  expect(result.search.converged).toBe(true);
  expect(result.warnings.map(({ code }) => code)).not.toContain('multiple-modes');

  const given = exactPosterior(matrix, {
    ...options,
    baseRate: result.baseRate.mean,
    priors: { difficulty: Object.fromEntries(difficulty.map((value, item) => [item + 1, value])) },
  });
  result.respondents.forEach(({ ability }, unit) => {
    expect(Math.abs(ability.mean - given.ability[unit])).toBeLessThan(4 * ability.mcse);
    expect(ability.mcse).toBeLessThan(0.01);
  });
  result.items.forEach(({ probabilities }, item) => {
    expect(Math.abs(probabilities['1'] - given.key[item])).toBeLessThan(0.015);
  });
});

test('stays off the boundary when everyone agrees', async () => {
  const { items, baseRate } = await fit(Array(30).fill([1, 1, 1, 1]), { ...RUN, starts: 16 });
  for (const { mean } of [baseRate, ...items.map(({ difficulty }) => difficulty)]) {
    expect(mean).toBeGreaterThan(0.01);
    expect(mean).toBeLessThan(0.99);
  }
});

test('does not follow the base rate to a constant key where items have few responses', async () => {
  const { responses } = await simulate({
    ...{ respondents: 20, items: 600, density: 0.15, seed: 1 },
    ...{ baseRate: 0.15, biasPrior: [1, 6] },
  });
  const { baseRate, warnings } = await fit(responses, { ...RUN, starts: 8 });
  expect(warnings.map(({ code }) => code)).toContain('base-rate-held');
  expect(baseRate.mean).toBeGreaterThan(0.1);
  expect(baseRate.mean).toBeLessThan(0.2);
});

test('keeps an order, and does not depend on the threads', async () => {
  const [one, two] = await Promise.all(
    [1, 2].map((threads) => fit(THREE, { ...RUN, order: [3, 1, 2], starts: 24, threads })),
  );
  expect({ ...two, seconds: null }).toEqual({ ...one, seconds: null });
  const [first, second, third] = one.respondents.map(({ ability }) => ability.mean);
  expect(Math.min(third - first, first - second)).toBeGreaterThan(0.1);
});

test('says when the chains found different keys, and when time ran out', async () => {
  const { warnings } = await fit('examples/two-camps.csv', { ...RUN, model: 'gcm1', starts: 16 });
  expect(warnings.map(({ code }) => code)).toContain('multiple-modes');
  const late = await fit(THREE, { ...RUN, timeLimit: 1e-6 });
  expect(late.warnings).toEqual([
    { code: 'not-converged', message: expect.stringContaining('--time-limit') },
    { code: 'time-limit-passed', message: expect.any(String) },
  ]);
});
