import { describe, expect, it } from 'vitest';
import * as extended from '../../bench/oracle/extended-likelihood.js';
import { drawFromPrior } from '../../bench/oracle/extended-prior.js';
import { stateOfDraw } from '../../bench/oracle/extended-state.js';
import * as gcm from '../../bench/oracle/gcm.js';
import { simulate } from '../../src/index.js';
import { randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { RESPONDENTS } from '../../src/model/expression.js';
import { Point } from '../../src/model/point.js';
import { devianceAt as deviance } from '../../src/findings/deviance.js';
import { logLikelihoods } from '../../src/model/reference.js';
import { drawFromPriors } from '../../src/model/simulate.js';
import { range } from '../support/chains.js';
import { simulatedExtendedModel } from '../support/extended-models.js';
import { mean, MODEL_NAMES, simulatedModel, specificationOf } from '../support/models.js';

const MENUS = [0b11111, 0b00111, 0b11010];
const EXTENDED = [
  { cultures: 3 },
  { cultures: 2, grouped: true, dontKnow: true, name: 'gcm2d' },
  { multipleChoice: true, priors: { bias: { alpha: 3, beta: 1 } } },
  { labels: 5, menus: MENUS, priors: { bias: { alpha: 2, beta: 2 } } },
  { hierarchical: true, dontKnow: true },
  { hierarchical: true, cultures: 2, labels: 5, menus: MENUS, dontKnow: true },
  {
    constraints: { ability: { 0: 0.9 }, bias: { 0: { alpha: 5, beta: 1 } }, keyPriors: { 0: 0.1 } },
  },
];

function stateAt(model, values) {
  const scalars = (variables) =>
    variables.flatMap(({ name, size }) => [...(values[name] ?? new Array(size))]);
  return stateOfDraw(model, scalars(model.reals), scalars(model.categories));
}

describe('a statement in float64', () => {
  it.each(MODEL_NAMES)('has the hand-written likelihood of %s', (name) => {
    const { data, posterior, specification } = simulatedModel(specificationOf(name), 9, 7, 0.8);
    const state = gcm.drawState(specification, 9, 7, randomStream('1', name));
    const [ability, bias, difficulty] = [state.ability, state.bias, state.difficulty].map(
      (logits) => logits.map(sigmoid),
    );
    const point = Point.at(posterior.graph, { ability, bias, difficulty, key: state.key });
    expect(deviance(point, data)).toBeCloseTo(gcm.deviance(data, state), 9);
  });

  it.each(EXTENDED)('has the hand-written likelihood of %j, also from a draw', (options) => {
    const model = simulatedExtendedModel({ respondents: 9, items: 7, density: 0.8, ...options });
    const { data, posterior } = model;
    const drawn = drawFromPriors(new Point(posterior.graph), randomStream('1', 'prior'));
    const state = stateAt(model, drawn.values());
    for (const point of [drawn, Point.at(posterior.graph, drawn.values())])
      logLikelihoods(point, data, RESPONDENTS).forEach((sum, row) =>
        expect(sum).toBeCloseTo(extended.rowLogLikelihood(data, state, row, state.culture[row]), 7),
      );
  });

  it.each(EXTENDED)('has the first two moments of the hand-written prior of %j', (options) => {
    const model = simulatedExtendedModel({ respondents: 3, items: 3, ...options });
    const [draws, random] = [1500, randomStream('1', 'moments')];
    const moments = (draw) => {
      const rows = range(draws).map(() => {
        const { ability, difficulty, bias, guessRate, key, culture, baseRate } = draw();
        const values = [
          [...ability, ...difficulty].map(sigmoid),
          bias,
          guessRate,
          key,
          culture,
          baseRate,
        ].flatMap((each) => [...each]);
        // A product of neighbours shows what units share through a population.
        return values.flatMap((value, at) => [value, value ** 2, value * values.at(at - 1)]);
      });
      return rows[0].map((_, at) => {
        const column = rows.map((row) => row[at]);
        const centre = mean(column);
        return { centre, variance: mean(column.map((value) => (value - centre) ** 2)) / draws };
      });
    };
    const expected = moments(() => drawFromPrior(random, model.data, model.specification).state);
    moments(() =>
      stateAt(model, drawFromPriors(new Point(model.posterior.graph), random).values()),
    ).forEach(({ centre, variance }, at) =>
      // Of a thousand comparisons, one passes five standard errors about once in 2,000 runs.
      expect(Math.abs(centre - expected[at].centre)).toBeLessThan(
        5 * Math.sqrt(variance + expected[at].variance) + 1e-12,
      ),
    );
  });

  it('names a variable that has no value', () => {
    const { data, posterior } = simulatedModel(specificationOf('gcm1'), 2, 2);
    expect(() => deviance(Point.at(posterior.graph, { ability: [0.5, 0.5] }), data)).toThrow(
      'key has no value',
    );
  });
});

describe('simulate', () => {
  it.each(MODEL_NAMES.flatMap((model) => [0.5, 'learn'].map((baseRate) => [model, baseRate])))(
    'draws for a seed just what the hand-written %s does, with base rate %s',
    async (model, baseRate) => {
      const options = { respondents: 20, items: 30, density: 0.7, abilityPrior: [1, 6], seed: 3 };
      const { responses } = await simulate({ ...options, model, baseRate });
      const specification = specificationOf(model, {
        ability: { alpha: 1, beta: 6 },
        fixedBaseRate: baseRate === 'learn' ? null : baseRate,
      });
      const state = gcm.drawState(specification, 20, 30, randomStream('3', 'true parameters'));
      const expected = gcm.drawResponses(state, 0.7, randomStream('3', 'simulated responses'));
      expect(responses.byItem).toEqual(expected.byItem);
    },
  );

  it.each([2, 5])('centres biases on locations that are given for %i labels', async (labels) => {
    const biasLocationByLabel = range(labels).map((label) => Math.log(1 + label));
    const parameters = { labels, population: { biasLocationByLabel, biasScale: 0 } };
    const { respondents } = await simulate({ respondents: 1, items: 9, parameters, seed: 1 });
    Object.values(respondents[0].biasByLabel).forEach((chance, label) =>
      expect(chance).toBeCloseTo((1 + label) / ((labels * (labels + 1)) / 2), 12),
    );
  });
});
