/** Data whose units have few responses on one side, and many on the other. */
import { expect, test } from 'vitest';
import { fit } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { bernoulli, normal } from '../../src/model/distributions.js';
import * as math from '../../src/model/expression.js';
import { createGcmModel } from '../../src/models/gcm/model.js';
import { createModel, variableNamed } from '../../src/models/model.js';
import { range } from '../support/chains.js';
import { printingEngines, withEngine } from '../support/engines.js';
import {
  drawsOf,
  mean,
  responsesOf,
  sampleOn,
  simulatedModel,
  specificationOf,
} from '../support/models.js';
import { exactPosterior } from '../support/quadrature.js';

const { ITEMS, RESPONDENTS } = math;

const CHAINS = 32;

function sample(name, model) {
  const run = {
    chains: CHAINS,
    superchainSize: 8,
    warmup: 60,
    draws: name === 'simd' ? 1000 : 100,
  };
  return withEngine(name, {}, (engine) => sampleOn(engine, model, run));
}

/** Within 4.5 standard errors, by the scatter of the chains' means. */
function expectMean(draws, exact, what) {
  const means = range(CHAINS).map((chain) => mean(draws.filter((_, at) => at % CHAINS === chain)));
  const error = Math.sqrt(mean(means.map((each) => (each - mean(means)) ** 2)) / (CHAINS - 1));
  expect(Math.abs(mean(means) - exact), what).toBeLessThan(4.5 * error + 1e-6);
}

test('a side is busy if its units have many responses, and those of the other few', () => {
  const sideOf = (...size) => simulatedModel(specificationOf('gcm3'), ...size).posterior.busySide;
  expect([sideOf(6, 100, 0.6), sideOf(500, 20, 0.2), sideOf(3, 33), sideOf(50, 50)]).toEqual([
    RESPONDENTS,
    ITEMS,
    null,
    null,
  ]);
});

// A regression for each respondent: one narrow and correlated, one with a fixed slope, and one skewed.
const DOSES = range(200).map((item) => item / 100 - 0.5);
const random = randomStream('regressions', 'data');
const ANSWERS = [0, 0.5, -5].map((level) =>
  DOSES.map((dose) => Number(random() < sigmoid(level + dose))),
);
const IS_FREE = [1, 0, 1];

function state(model) {
  const level = model.respondent('level', normal(0, 3));
  const slope = model.respondent(
    'slope',
    normal(1, 3, { isFree: math.data(RESPONDENTS, IS_FREE) }),
  );
  model.item('unseen', bernoulli(0.5));
  model.response(
    bernoulli(math.sigmoid(math.add(level, math.multiply(slope, math.data(ITEMS, DOSES))))),
  );
}

/** The posterior mean of a function of the level and the slope, on a grid. */
function exactMeans(row) {
  const grid = range(161).map((step) => 0.15 * (step - 80));
  const points = grid.flatMap((offset) =>
    (IS_FREE[row] ? grid : [1]).map((slope) => {
      const level = offset - 4;
      const weight = DOSES.reduce(
        (product, dose, item) =>
          product * sigmoid((2 * ANSWERS[row][item] - 1) * (level + slope * dose)),
        Math.exp(-(level ** 2 + (slope - 1) ** 2) / 18),
      );
      return { level, slope, weight };
    }),
  );
  const total = (of) => points.reduce((sum, point) => sum + point.weight * of(point), 0);
  return (of) => total(of) / total(() => 1);
}
const EXACT = range(3).map(exactMeans);

test.each(printingEngines({ isLong: true }))(
  'reflected proposals keep means and variances on %s',
  async (name) => {
    const model = createModel(
      'mine',
      responsesOf(3, 200, (row, item) => ANSWERS[row][item]),
      'adaptive',
      state,
    );
    expect(model.posterior.busySide).toBe(RESPONDENTS);
    const { blocks } = await sample(name, model);
    for (const [row, variable] of range(3).flatMap((each) => [
      [each, 'level'],
      [each, 'slope'],
    ])) {
      const draws = drawsOf(blocks, 'reals', variableNamed(model.reals, variable).offset + row);
      const centre = EXACT[row]((point) => point[variable]);
      for (const power of [1, 2]) {
        const exact = EXACT[row]((point) => (point[variable] - centre) ** power);
        expectMean(
          draws.map((draw) => (draw - centre) ** power),
          exact,
          `${variable} ${row}`,
        );
      }
    }
  },
);

const VOTES = [0.75, 0.6].map((yes) =>
  range(40).map((item) => Number(random() < (item % 4 ? yes : 0.15))),
);
let exactGcm;

test.each(printingEngines({ isLong: true }))(
  'the tilt that carries the base rate is exact on %s',
  async (name) => {
    exactGcm ??= exactPosterior(VOTES, {});
    const model = createGcmModel(
      responsesOf(2, 40, (row, item) => VOTES[row][item]),
      specificationOf('gcm3'),
    );
    expect([...model.posterior.graph.moves[0].changes.keys()].map(({ over }) => over)).toContain(
      math.GLOBAL,
    );
    const { blocks } = await sample(name, model);
    for (const variable of ['baseRate', 'ability', 'bias', 'difficulty']) {
      const { offset } = variableNamed(model.reals, variable);
      exactGcm[variable].slice(0, 4).forEach((exact, unit) => {
        expectMean(drawsOf(blocks, 'reals', offset + unit), exact, `${variable} ${unit}`);
      });
    }
  },
);

test('the census finds both of two camps in a sparse log', async () => {
  const draw = randomStream('camps', 'data');
  const columns = range(90).map(() => [0, 1].map(() => Number(draw() < 0.5)));
  const matrix = range(10).map((row) =>
    columns.map((keys) => (draw() < 0.3 ? null : draw() < 0.9 ? keys[row % 2] : 1 - keys[row % 2])),
  );
  const { convergence } = await fit(matrix, {
    seed: 1,
    draws: 200,
    baseRatePrior: [1, 1],
    chains: 16,
    superchainSize: 1,
    threads: 1,
    checks: false,
    calibrate: 'off',
  });
  expect([convergence.converged, convergence.modes.length]).toEqual([false, 2]);
});
