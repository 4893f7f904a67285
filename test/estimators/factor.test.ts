/** Factor analysis, against the dense normal density and the rotations' own criteria. */
import { Matrix, determinant, inverse } from 'ml-matrix';
import { expect, test } from 'vitest';
import { valuesInDraw } from '../../src/checks/subsample.js';
import { runFit } from '../../src/commands/fit.js';
import { FactorLikelihood } from '../../src/estimators/factor/likelihood.js';
import { Site } from '../../src/estimators/objective/surface.js';
import { devianceAt } from '../../src/findings/deviance.js';
import { fit, predict } from '../../src/index.js';
import { chiSquareTail } from '../../src/math/chi-square.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { Point } from '../../src/model/point.js';
import { rotate } from '../../src/models/factor/rotation.js';
import { range } from '../support/chains.js';
import { scratchFolder } from '../support/command.js';

const pathOf = scratchFolder();
const random = randomStream('1', 'factors');
const noise = () => drawNormal(random);
const sum = (values) => values.reduce((all, value) => all + value, 0);
const means = (estimates) => estimates.map(({ mean }) => mean);

/** Two factors that correlate by ½. Half of the first one's items run the other way. */
const LOADINGS = [0.85, -0.85, 0.8, -0.75, 0.7, 0.7, 0.7, 0.7];
const Q_MATRIX = range(8).map((item) => (item < 4 ? [1, 0] : [0, 1]));
const complete = range(200).map(() => {
  const first = noise();
  const scores = [first, 0.5 * first + Math.sqrt(0.75) * noise()];
  return LOADINGS.map(
    (own, item) =>
      10 * item + (1 + item) * (own * scores[item >> 2] + Math.sqrt(1 - own ** 2) * noise()),
  );
});
const gappy = complete.map((row) => row.map((value) => (random() < 0.1 ? null : value)));
const group = range(200).map((at) => 'ab'[at % 2]);

const EM = { model: 'factor', method: 'em', seed: 1, starts: 2 };
const MCMC = {
  model: 'factor',
  engine: 'simd',
  chains: 4,
  warmup: 100,
  draws: 100,
  seed: 1,
  threads: 1,
};

/** From the result alone. */
function denseLogLikelihood({ items, factors, parameters, standardisation: { centres, scales } }) {
  const slopes = new Matrix(
    items.map((item, at) => means(item.slopes).map((own) => scales[at] * own)),
  );
  const correlations = new Matrix(factors.map((factor) => means(factor.correlations)));
  const residuals = Matrix.diag(items.map((item, at) => (scales[at] * item.residualSd.mean) ** 2));
  return sum(
    gappy.map((row, at) => {
      const spread = slopes.mmul(Matrix.diag(means(parameters.factorSd[at % 2])));
      const shift = slopes.mmul(Matrix.columnVector(means(parameters.factorMean[at % 2])));
      const seen = range(8).filter((item) => row[item] !== null);
      const covariance = spread
        .mmul(correlations)
        .mmul(spread.transpose())
        .add(residuals)
        .selection(seen, seen);
      const gaps = Matrix.rowVector(
        seen.map(
          (item) =>
            row[item] -
            centres[item] -
            scales[item] * items[item].intercept.mean -
            shift.get(item, 0),
        ),
      );
      const squares = gaps.mmul(inverse(covariance)).dot(gaps);
      return (
        -(squares + Math.log(determinant(covariance)) + seen.length * Math.log(2 * Math.PI)) / 2
      );
    }),
  );
}

test.each([
  [{ qMatrix: Q_MATRIX }, 29],
  [{ factors: 2, rotation: 'oblimin' }, 34],
])(
  'em ends at a maximum of the dense likelihood, with gaps and groups: %j',
  async (options, parameters) => {
    const { result, data, settings } = await runFit(gappy, { ...EM, ...options, group });
    expect(result.fit.logLikelihood).toBeCloseTo(denseLogLikelihood(result), 6);
    expect([result.fit.parameters, result.fitIndices.df]).toEqual([parameters, 88 - parameters]);
    expect(result.trust).toMatchObject({ usable: true, reasons: [] });
    const { mean, sd } = result.factors[0].correlations[1];
    expect(Math.abs(Math.abs(mean) - 0.5)).toBeLessThan(4 * sd);

    const likelihood = new FactorLikelihood(data, settings.specification);
    const point = likelihood.isFree.map((isFree) => isFree * (0.2 + 0.5 * random()));
    const heightAt = (at, step) =>
      likelihood.evaluate(new Site(point.with(at, point[at] + step))).objective;
    likelihood.evaluate(new Site(point)).gradient.forEach((slope, at) => {
      expect(slope).toBeCloseTo(
        (likelihood.isFree[at] * (heightAt(at, 1e-5) - heightAt(at, -1e-5))) / 2e-5,
        3,
      );
    });
  },
);

test('with three items, one factor is the saturated model, and its loadings are known', async () => {
  const three = complete.map((row) => row.slice(4, 7));
  const { items, fitIndices } = await fit(three, EM);
  const standard = new Matrix(three).center('column').scale('column');
  const [[, ab, ac], [, , bc]] = standard.transpose().mmul(standard).div(199).to2DArray();
  expect(items[0].loadings[0].mean).toBeCloseTo(Math.sqrt((ab * ac) / bc), 5);
  expect(items[0].intercept.sd).toBeCloseTo(200 ** -0.5, 5);
  expect(fitIndices).toMatchObject({ chiSquare: expect.closeTo(0, 5), df: 0, rmsea: null });
});

test('oblimin finds a simple structure exactly, and keeps the covariances', () => {
  const pattern = [
    [0.9, 0.8, 0.7, 0, 0, 0, 0, 0, 0],
    [0, 0, 0, 0.7, 0.6, 0.5, 0, 0, 0],
    [0, 0, 0, 0, 0, 0, 0.5, 0.4, 0.4],
  ];
  const root = new Matrix([
    [0.6, 0.8, 0],
    [0, 0.6, -0.8],
    [0.8, 0, 0.6],
  ]);
  const loadings = root
    .transpose()
    .mmul(new Matrix(pattern))
    .to2DArray()
    .map((row) => Float64Array.from(row));
  const axes = rotate(loadings, { rotation: 'oblimin', tolerance: 1e-10 });
  const near = (rows) => rows.map((row) => row.map((value) => expect.closeTo(value, 6)));
  expect(loadings.map((row) => [...row])).toEqual(near(pattern));
  expect(axes.map((row) => [...row])).toEqual(near(root.to2DArray()));
});

test('rotated draws keep their deviance, agree with em, and score newcomers alike', async () => {
  const options = { factors: 2, rotation: 'oblimin', group };
  const { result, data, chains } = await runFit(gappy, { ...MCMC, ...options });
  const values = valuesInDraw(chains.model, chains.run.sample.blocks, { chain: 3, draw: 50 });
  expect(
    devianceAt(Point.at(chains.model.posterior.graph, values), data) / values.deviance[0],
  ).toBeCloseTo(1, 4);
  expect(result.warnings.map(({ code }) => code)).not.toContain('poor-fit');

  const best = await fit(gappy, { ...EM, ...options });
  const figures = ({ items, parameters, respondents }) =>
    [
      items.map(({ loadings }) => loadings),
      parameters.correlations,
      parameters.factorMean[1],
      respondents[0].scores,
    ].flat(2);
  // The posterior mean and the maximum differ by a share of a standard error that falls with √n.
  figures(best).forEach(({ mean, sd }, at) => {
    expect(Math.abs(figures(result)[at].mean - mean)).toBeLessThan(0.6 * sd);
  });
  expect(result.fitIndices.chiSquare).toBeCloseTo(best.fitIndices.chiSquare, 4);

  const out = pathOf('oblique');
  const saved = await fit(gappy, { ...EM, ...options, group: undefined, out });
  const { respondents } = await predict(out, gappy.slice(0, 1), { new: 'respondents' });
  saved.respondents[0].scores.forEach(({ mean, sd }, at) => {
    expect(Math.abs(respondents[0].scores[at].mean - mean)).toBeLessThan(0.1 * sd);
  });
});

test('the checks of numbers name a skewed item and a slip, and see a missing factor', async () => {
  const skewed = complete.map((row) => row.with(0, Math.exp(1.5 * row[0])));
  skewed[9][5] += 60;
  const { items, respondents, checks, trust } = await fit(skewed, MCMC);
  expect(respondents[9].flags).toEqual(['outlying']);
  expect(items[0].flags).toEqual(['misfit']);
  expect([checks.residualCorrelation.pValue, checks.residualShape.pValue]).toEqual([0, 0]);
  expect(trust.reasons[0]).toMatchObject({ code: 'poor-fit', isDecisive: true });
});

test('a repeated item has a finite uniqueness, and is named', async () => {
  const {
    items,
    warnings,
    fit: figures,
  } = await fit(
    complete.map((row) => [...row, row[0]]),
    { ...EM, factors: 2 },
  );
  expect(items[8].uniqueness).toMatchObject({ mean: expect.closeTo(1e-4, 4), sd: null });
  expect(warnings.find(({ code }) => code === 'zero-uniqueness').message).toContain(
    `"${items[8].id}"`,
  );
  expect(Number.isFinite(figures.logLikelihood)).toBe(true);
});

test('noise has no factor', async () => {
  const { trust } = await fit(
    complete.map((row) => row.map(noise)),
    EM,
  );
  expect(trust).toMatchObject({
    usable: false,
    reasons: [{ code: 'no-common-factor' }, ...trust.reasons.slice(1)],
  });
});

test.each([
  [{ qMatrix: Q_MATRIX.map(([first]) => [first, 1]) }, /cannot be told apart/],
  [{ qMatrix: range(8).map((item) => (item ? [1, 0] : [0, 1])) }, /one item/],
  [{ qMatrix: Q_MATRIX, factors: 3 }, /has 2 factors, and not 3/],
  [{ qMatrix: Q_MATRIX, rotation: 'varimax' }, /no room to rotate/],
  [{ method: 'jml', starts: undefined }, /not jml/],
])('refuses %j', async (options, message) => {
  await expect(fit(complete, { ...EM, ...options })).rejects.toThrow(message);
});

test('the χ² tail has its closed forms', () => {
  expect(chiSquareTail(7, 2)).toBeCloseTo(Math.exp(-3.5), 10);
  expect(chiSquareTail(1.959963984540054 ** 2, 1)).toBeCloseTo(0.05, 10);
  // (z + 40)² passes 40² half the time.
  expect(chiSquareTail(1600, 1, 1600)).toBeCloseTo(0.5, 8);
});
