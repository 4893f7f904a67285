import { inverse, Matrix } from 'ml-matrix';
import { expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { range } from '../support/chains.js';

const CML = { model: 'rasch', method: 'cml', threads: 1 };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const difficultiesOf = ({ items }) => items.map(({ difficulty }) => difficulty.mean);

function simulated(respondents, difficulties, { missing = 0, mean = 0 } = {}) {
  const random = randomStream('cml', `${respondents} × ${difficulties.length}`);
  return range(respondents).map(() => {
    const ability = mean + drawNormal(random);
    return difficulties.map((own) =>
      random() < missing ? null : Number(random() < sigmoid(ability - own)),
    );
  });
}

/** By listing every way to get each respondent's score. */
function enumerated(rows, difficulties) {
  const { length } = difficulties;
  const [gradient, information] = [Array(length).fill(0), Matrix.zeros(length, length)];
  let logLikelihood = 0;
  for (const row of rows) {
    const ways = range(2 ** length)
      .map((bits) => range(length).map((item) => (bits >> item) & 1))
      .filter((way) => sum(way) === sum(row) && way.every((x, item) => !x || row[item] !== null));
    const weightOf = (way) => Math.exp(-sum(way.map((x, item) => x * difficulties[item])));
    const total = sum(ways.map(weightOf));
    const meanOf = (valueOf) => sum(ways.map((way) => valueOf(way) * weightOf(way))) / total;
    const means = range(length).map((item) => meanOf((way) => way[item]));
    logLikelihood += Math.log(weightOf(row) / total);
    for (const j of range(length)) {
      gradient[j] += means[j] - row[j];
      for (const k of range(length))
        information.set(
          j,
          k,
          information.get(j, k) + meanOf((way) => way[j] * way[k]) - means[j] * means[k],
        );
    }
  }
  const covariance = inverse(information.add(1)).sub(1 / length ** 2);
  return { logLikelihood, gradient, errors: covariance.diag().map(Math.sqrt) };
}

const SOME = [-1, -0.4, 0, 0.3, 1.1];
const ALIKE = simulated(40, SOME).flatMap(([a, b, c, ...rest]) => [
  [a, b, c, ...rest],
  [b, c, a, ...rest],
  [c, a, b, ...rest],
]);

test.each([
  ['missing responses', simulated(120, SOME, { missing: 0.2 })],
  ['items of equal difficulty', ALIKE],
])('cml is the maximum of the enumerated likelihood, with %s', async (_, rows) => {
  const result = await fit(rows, CML);
  const exact = enumerated(rows, difficultiesOf(result));
  expect(sum(difficultiesOf(result))).toBeCloseTo(0, 8);
  expect(result.fit).toMatchObject({
    parameters: 4,
    logLikelihood: expect.closeTo(exact.logLikelihood, 8),
  });
  result.items.forEach(({ difficulty }, item) => {
    expect(exact.gradient[item] * difficulty.sd).toBeCloseTo(0, 3);
    expect(difficulty.sd).toBeCloseTo(exact.errors[item], 6);
  });
});

test('cml recovers 500 items that span 10 logits, and the abilities’ mean', async () => {
  const truth = range(500).map((item) => (item - 249.5) / 50);
  const result = await fit(simulated(600, truth, { mean: 0.5 }), CML);
  const errors = result.items.map(
    ({ difficulty }, item) => (difficulty.mean - truth[item]) / difficulty.sd,
  );
  // Four standard errors of a mean of 500 squares, and of 600 abilities.
  expect(Math.abs(sum(errors.map((z) => z ** 2)) / 500 - 1)).toBeLessThan(4 * Math.sqrt(2 / 500));
  expect(Math.abs(result.parameters.abilityMean.mean - 0.5)).toBeLessThan(4 / Math.sqrt(600));
  expect(result.search.converged).toBe(true);
});

test('an item that everyone gets right is finite and named, and leaves the others alone', async () => {
  const rows = simulated(300, SOME);
  const [plain, result] = await Promise.all(
    [rows, rows.map((row) => [...row, 1])].map((own) => fit(own, CML)),
  );
  expect(difficultiesOf(result)[5]).toBeLessThan(-4);
  expect(difficultiesOf(result)[5]).toBeGreaterThan(-12);
  plain.items.forEach(({ difficulty }, item) => {
    expect(Math.abs(difficultiesOf(result)[item] - difficulty.mean)).toBeLessThan(
      0.1 * difficulty.sd,
    );
  });
  expect(result.warnings.find(({ code }) => code === 'regularized-estimates').message).toContain(
    '"6"',
  );
  expect(result.respondents.every(({ ability }) => Number.isFinite(ability.mean))).toBe(true);
});

test.each([
  [simulated(20, SOME), { model: '2pl' }, /2pl.* is fitted by .*, not cml/],
  [simulated(20, SOME), { difficultyPrior: [0, 1] }, /uses no prior/],
  [
    [
      [1, 0, 0],
      [1, 1, 0],
      [1, 1, 1],
    ],
    {},
    /No two of these/,
  ],
])('cml refuses what it cannot fit (%#)', async (rows, options, message) => {
  await expect(fit(rows, { ...CML, ...options })).rejects.toThrow(message);
});
