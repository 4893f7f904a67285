import { inverse, Matrix } from 'ml-matrix';
import { expect, it } from 'vitest';
import { inverted, probed } from '../../../src/estimators/climbing/covariance.js';
import { peakAt } from '../../../src/estimators/climbing/estimation.js';
import { Hessian } from '../../../src/estimators/climbing/hessian.js';
import { Pool } from '../../../src/estimators/climbing/pool.js';
import { logit } from '../../../src/math/special.js';
import { dot } from '../../../src/math/vectors.js';
import { createExtendedModel } from '../../../src/models/extended/model.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { extendedSpecification } from '../../support/extended-models.js';
import { MODEL_NAMES, responsesOf, simulatedModel, specificationOf } from '../../support/models.js';
import { logPosterior, problemOf } from './reference.js';
import { constrained, estimate, EVERY_CONSTRAINT, landscapeOf } from './support.js';

/** em's figures for the free parameters, in the problem's order. */
async function fitted(model) {
  const problem = problemOf(model, true);
  const { ability, difficulty, bias, baseRate } = await estimate('em', model, { starts: 2 });
  const sizes = [problem.respondents, problem.items, problem.respondents, 1];
  const logitsOf = (figure) => {
    const all = [ability, difficulty, bias, baseRate].flatMap((marginals, kind) => [
      ...(marginals?.[figure] ?? new Float64Array(sizes[kind])),
    ]);
    return Float64Array.from(problem.free, (parameter) => logit(all[parameter]));
  };
  const [mode, upper] = [logitsOf('estimate'), logitsOf('upper')];
  return { problem, mode, errors: upper.map((end, index) => (end - mode[index]) / 1.959964) };
}

function numericalErrors(problem, mode) {
  const step = 1e-3;
  const information = new Matrix(mode.length, mode.length);
  const at = (first, firstSign, second, secondSign) => {
    const point = mode.slice();
    point[first] += firstSign * step;
    point[second] += secondSign * step;
    return logPosterior(problem, point);
  };
  for (let row = 0; row < mode.length; row++) {
    for (let column = 0; column <= row; column++) {
      const along = at(row, 1, column, 1) + at(row, -1, column, -1);
      const across = at(row, 1, column, -1) + at(row, -1, column, 1);
      const entry = (across - along) / (4 * step * step);
      information.set(row, column, entry).set(column, row, entry);
    }
  }
  return inverse(information).diag().map(Math.sqrt);
}

// Four respondents answer the first three items 14 times each, so those difficulties are parameters.
const repeated = responsesOf(4, 6, (respondent, item) =>
  Array.from({ length: item < 3 ? 14 : 1 }, (_, again) =>
    Number((again * 7 + respondent * 3 + item) % (3 + respondent) > 0 === (item % 2 === 0)),
  ),
);

it.each([
  ...MODEL_NAMES.map((name) => [name, simulatedModel(specificationOf(name), 4, 12, 0.8)]),
  ['constraints', constrained(simulatedModel(specificationOf('gcm3'), 4, 9), EVERY_CONSTRAINT)],
  ['repeated responses', createGcmModel(repeated, specificationOf('gcm3'))],
])('has the errors of a numerical Hessian: %s', async (_, model) => {
  const { problem, mode, errors } = await fitted(model);
  numericalErrors(problem, mode).forEach((expected, index) => {
    expect(errors[index] / expected).toBeCloseTo(1, 4);
  });
});

function covarianceBy(method, model, point) {
  const landscape = landscapeOf(model);
  const setup = { threads: new Threads(1), deadline: Infinity };
  return Pool.for(landscape.surface.image, setup, (pool) => method(pool, peakAt(landscape, point)));
}

// Probing is noisy, so these bounds are not derived: they guard the accuracy that
// docs/internals/estimators.md reports. The base rate's error is exact.
it.each([
  ['dense', 60, 80, 1],
  ['sparse', 60, 400, 0.1],
])('approximates the errors, nine in ten within 5% and all within 20%: %s', async (_, ...size) => {
  const model = simulatedModel(specificationOf('gcm3'), ...size);
  const { mode, errors } = await fitted(model);
  const { between } = await covarianceBy(probed, model, mode);
  const ratios = errors.map((error, index) => Math.sqrt(between(index, index)) / error);
  const close = ratios.filter((ratio) => Math.abs(ratio - 1) < 0.05);
  expect(close.length / ratios.length).toBeGreaterThan(0.9);
  expect(Math.max(...ratios.map((ratio) => Math.abs(ratio - 1)))).toBeLessThan(0.2);
  expect(ratios[0]).toBeCloseTo(1, 4);
});

// Or else, among half a million items, its variance drowns the shares' and the information seems singular.
it("holds a simplex's common factor more tightly as the items grow", () => {
  const [few, many] = [1000, 16_000].map((items) => {
    const data = responsesOf(3, items, (who, item) => (item + Number(item % 7 === who)) % 2);
    const model = createExtendedModel(data, extendedSpecification({ multipleChoice: true }));
    const landscape = landscapeOf(model);
    const rates = model.posterior.graph.simplexes[0].reals.map(({ field }) => field);
    const isRate = landscape.byCoordinate(({ field }) => Number(rates.includes(field)));
    const point = Float64Array.from(isRate, (own) => own * Math.log(0.5));
    const hessian = new Hessian(landscape.surface, point, new Uint8Array(point.length));
    const common = Float64Array.from(isRate);
    return dot(common, hessian.times(common));
  });
  expect(many / few).toBeCloseTo(16, 0);
});

it.each([inverted, probed])('gives none at a saddle', async (method) => {
  // Two camps disagree on everything, and at the origin neither is preferred.
  const data = responsesOf(6, 40, (respondent, item) => (respondent + item) % 2);
  const model = createGcmModel(data, specificationOf('gcm1'));
  expect(await covarianceBy(method, model, new Float64Array(7))).toBeNull();
});
