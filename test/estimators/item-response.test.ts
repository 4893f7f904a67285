/** Against a marginal likelihood in plain arithmetic, on a much finer grid. */
import { inverse, Matrix } from 'ml-matrix';
import { describe, expect, it } from 'vitest';
import { fit } from '../../src/index.js';
import { drawNormal, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';

const RUN = { method: 'em', seed: 1, threads: 1, starts: 1 };
const NODES = Array.from({ length: 81 }, (_, node) => -8 + node / 5);
const sum = (values) => values.reduce((all, value) => all + value, 0);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

function simulated(respondents, items, slopeOf = (item) => 0.8 + 0.3 * (item % 4)) {
  const random = randomStream('1', 'test');
  return Array.from({ length: respondents }, () => {
    const ability = drawNormal(random);
    return Array.from({ length: items }, (_, item) => {
      const chance = sigmoid(slopeOf(item) * (ability + 1 - (2 * item) / items));
      return random() < 0.05 ? null : Number(random() < chance);
    });
  });
}

/** Prior × likelihood at each node, where a point lists each item's slope and difficulty. */
function weightsOf(row, point, nodes = NODES) {
  return nodes.map((ability) =>
    row.reduce(
      (product, mark, item) => {
        const chance = sigmoid(point[2 * item] * (ability - point[2 * item + 1]));
        return mark === null ? product : product * (mark ? chance : 1 - chance);
      },
      ((nodes[1] - nodes[0]) * Math.exp(-(ability ** 2) / 2)) / Math.sqrt(2 * Math.PI),
    ),
  );
}

function logLikelihoodOf(rows, nodes = NODES) {
  const counts = new Map();
  for (const row of rows.map((each) => JSON.stringify(each)))
    counts.set(row, (counts.get(row) ?? 0) + 1);
  const patterns = [...counts].map(([row, count]) => [JSON.parse(row), count]);
  return (point) =>
    sum(patterns.map(([row, count]) => count * Math.log(sum(weightsOf(row, point, nodes)))));
}

const figuresOf = ({ items }, figure) =>
  items.flatMap(({ discrimination, difficulty }) => [discrimination[figure], difficulty[figure]]);
const moved = (point, index, step) => point.with(index, point[index] + step);
const slopeOf = (of, index) => (point) =>
  (of(moved(point, index, 1e-3)) - of(moved(point, index, -1e-3))) / 2e-3;

describe('a 2PL', async () => {
  const rows = simulated(500, 4);
  const logLikelihood = logLikelihoodOf(rows);
  const result = await fit(rows, { ...RUN, model: '2pl' });
  const point = figuresOf(result, 'mean');
  const slopes = point.map((_, index) => slopeOf(logLikelihood, index));
  const covariance = inverse(
    new Matrix(slopes.map((slope) => point.map((_, at) => -slopeOf(slope, at)(point)))),
  );

  it('by em is at the maximum, with the errors of the observed information', () => {
    const reached = logLikelihood(point);
    expect(result.fit).toMatchObject({
      logLikelihood: expect.closeTo(reached, 4),
      parameters: 8,
      aic: expect.closeTo(16 - 2 * reached, 3),
      bic: expect.closeTo(8 * Math.log(500) - 2 * reached, 3),
    });
    figuresOf(result, 'sd').forEach((error, index) => {
      expect(error / Math.sqrt(covariance.get(index, index))).toBeCloseTo(1, 3);
      expect(slopes[index](point) * error).toBeCloseTo(0, 2);
    });
  });

  it('scores by the posterior, and adds the items’ uncertainty if asked', async () => {
    const corrected = await fit(rows, { ...RUN, model: '2pl', scores: 'laplace' });
    for (const respondent of [0, 1, 2]) {
      const moment = (power) => (at) => {
        const weights = weightsOf(rows[respondent], at);
        return sum(weights.map((weight, node) => weight * NODES[node] ** power)) / sum(weights);
      };
      const variance = moment(2)(point) - moment(1)(point) ** 2;
      const pull = Matrix.rowVector(point.map((_, index) => slopeOf(moment(1), index)(point)));
      const added = pull.mmul(covariance).mmul(pull.transpose()).get(0, 0);
      const { mean, sd } = result.respondents[respondent].ability;
      expect([mean, sd ** 2]).toEqual(
        [moment(1)(point), variance].map((each) => expect.closeTo(each, 5)),
      );
      expect((corrected.respondents[respondent].ability.sd ** 2 - variance) / added).toBeCloseTo(
        1,
        2,
      );
    }
  });

  it('keeps a prior that is given', async () => {
    const { items } = await fit(rows, { ...RUN, model: '2pl', discriminationPrior: [2, 0.01] });
    expect(items[0].discrimination.mean).toBeCloseTo(2, 1);
  });

  it('names an item that everyone gets right, and gives it a finite estimate', async () => {
    const found = await fit(
      rows.map((row) => [...row, 1]),
      { ...RUN, model: '2pl' },
    );
    expect(found.warnings).toEqual([
      { code: 'constant-item', message: expect.stringContaining('"5"') },
      { code: 'perfect-score', message: expect.any(String) },
      { code: 'regularized-estimates', message: expect.stringContaining('item "5"') },
    ]);
    expect(Math.abs(found.items[4].difficulty.mean)).toBeLessThan(100);
    expect(found.items[0].difficulty.mean).toBeCloseTo(point[1], 2);
  });
});

it('takes more nodes where the responses pin abilities down', async () => {
  const rows = simulated(300, 24, () => 4);
  const result = await fit(rows, { ...RUN, model: 'rasch' });
  const { mean: spread } = result.parameters.abilitySd;
  const point = result.items.flatMap(({ difficulty }) => [spread, difficulty.mean / spread]);
  const nodes = Array.from({ length: 401 }, (_, node) => -8 + node / 25);
  expect(result.fit.logLikelihood).toBeCloseTo(logLikelihoodOf(rows, nodes)(point), 2);
  expect(codesOf(result)).toEqual(['perfect-score', 'zero-score']);
});

it('jml matches the Rasch model’s scores, and a perfect one less 0.3', async () => {
  const rows = [...simulated(60, 6), Array(6).fill(1)];
  const result = await fit(rows, { ...RUN, model: 'rasch', method: 'jml' });
  expect(codesOf(result)).toContain('boundary-estimates');
  rows.forEach((row, respondent) => {
    const { mean } = result.respondents[respondent].ability;
    const gaps = result.items.map(({ difficulty }, item) =>
      row[item] === null ? 0 : row[item] - sigmoid(mean - difficulty.mean),
    );
    const isExtreme = !row.includes(0) || !row.includes(1);
    expect(sum(gaps)).toBeCloseTo(isExtreme ? 0.3 * Math.tanh(mean / 2) : 0, 2);
  });
});

it('jml puts a 2PL’s abilities on the scale of their prior', async () => {
  const { respondents } = await fit(simulated(150, 40), { ...RUN, model: '2pl', method: 'jml' });
  const abilities = respondents.map(({ ability }) => ability.mean);
  expect(sum(abilities) / 150).toBeCloseTo(0, 1);
  expect(sum(abilities.map((ability) => ability ** 2)) / 150).toBeCloseTo(1, 0);
});

it('mcem ends within a fifth of a standard error of em', async () => {
  const rows = simulated(60, 12);
  const [exact, drawn] = await Promise.all(
    ['em', 'mcem'].map((method) => fit(rows, { ...RUN, model: 'rasch', method, starts: 4 })),
  );
  exact.items.forEach(({ difficulty }, item) => {
    expect(Math.abs(drawn.items[item].difficulty.mean - difficulty.mean)).toBeLessThan(
      difficulty.sd / 5,
    );
  });
});
