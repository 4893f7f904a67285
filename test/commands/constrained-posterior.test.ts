/** Priors, constraints and the paper's samplers, against what is known without a Markov chain. */
import { describe, expect, test } from 'vitest';
import { PRINTED_PROBABILITIES_YES, TABLE_3 } from '../../bench/paper/printed.js';
import { pickDraws, readDraw } from '../../src/checks/subsample.js';
import { fit, runFit } from '../../src/commands/fit.js';
import { deviance } from '../../bench/oracle/gcm.js';
import { stateAt } from '../checks/support.js';
import { hasAdapter } from '../support/adapter.js';
import { MEDICAL_EXACT } from '../support/models.js';
import { exactPosterior } from '../support/quadrature.js';

const MEDICAL = 'examples/medical.csv';
const RUN = { seed: 1, threads: 1, checks: false, engine: 'simd' };

const estimatesOf = ({ respondents, items, baseRate }) => ({
  ability: respondents.map(({ ability }) => ability),
  bias: respondents.map(({ bias }) => bias),
  difficulty: items.map(({ difficulty }) => difficulty),
  baseRate: [baseRate],
});
const probabilitiesYes = ({ items }) => items.map(({ probabilities }) => probabilities['1']);

function expectClose(name, actual, expected, bound) {
  expect(actual).toHaveLength(expected.length);
  actual.forEach((value, index) => {
    expect(Math.abs(value - expected[index]), `${name}[${index}]`).toBeLessThan(bound);
  });
}

describe('medical.csv', () => {
  // The slowest mean has an sd of 0.25, and these runs give it about 4,000 effective draws or
  // more, so 0.015 is about four standard errors. The engines' suite has the first five cases.
  const run = { ...RUN, baseRate: 0.5, chains: 64, warmup: 150, draws: 500, thin: 4 };
  const ordered = { order: ['professor', 'actor', 'student'], fixBias: ['professor', 'actor'] };

  test.each([
    [5, { anchor: 'item1' }],
    [6, { anchor: 'item1', difficultyPrior: [15, 15] }],
    [7, { model: 'gcm2d', ...ordered }],
    [1, { model: 'gcm2d', sampler: 'uniform', thin: 6 }],
  ])('gives exact case %i with %j', async (index, options) => {
    const exact = MEDICAL_EXACT[index];
    const result = await fit(MEDICAL, { ...run, ...options });
    for (const name of ['ability', 'bias', 'difficulty']) {
      const means = estimatesOf(result)[name].map((estimate) => estimate?.mean ?? 0.5);
      expectClose(name, means, exact[name], 0.015);
    }
    expectClose('key', probabilitiesYes(result), exact.probabilityYes, 0.015);
    expectClose('deviance', [result.fit.meanDeviance], [exact.meanDeviance], 0.3);
    expectClose('at estimate', [result.fit.devianceAtEstimate], [exact.devianceAtEstimate], 0.5);
    expect(result.warnings).toEqual([]);
  });

  test("gives the paper's Tables 3 and 4 with the printed step, and says what they are", async () => {
    const result = await fit(MEDICAL, { ...run, model: 'gcm2d', sampler: 'published' });
    for (const name of ['ability', 'bias']) {
      const means = estimatesOf(result)[name].map(({ mean }) => mean);
      expectClose(
        name,
        means,
        TABLE_3.map((judge) => judge[name][0]),
        0.04,
      );
    }
    expectClose('key', probabilitiesYes(result), PRINTED_PROBABILITIES_YES, 0.06);
    expect(result.sampler).toBe('published');
    expect(result.warnings.map(({ code }) => code)).toEqual(['published-sampler']);
    expect(result.trust.reasons).toContainEqual(
      expect.objectContaining({ code: 'published-sampler', isDecisive: true }),
    );
  });
});

const TINY = [
  [1, 0, 1, 1, 0],
  [1, 1, 0, 1, null],
  [0, 0, 1, 1, 0],
  [1, 0, 0, null, 1],
];

const CASES = {
  "each unit's own prior": {
    baseRate: 0.4,
    fixBias: [1, 2, 4],
    abilityPrior: [3, 2],
    priors: {
      ability: { 1: [6, 1], 3: [2, 5] },
      bias: { 3: [5, 2] },
      difficulty: { 2: [1, 6], 5: [4, 2] },
    },
  },
  'a fixed ability beside a free bias, and an anchor': {
    baseRate: 0.5,
    anchor: 2,
    priors: { ability: { 1: 0.9 }, bias: { 2: 0.2, 3: 0.7, 4: 0.6 } },
  },
  'known answers, key priors and a learned base rate': {
    model: 'gcm2g',
    baseRatePrior: [2, 1],
    known: { 1: 0, 2: 0, 5: 1 },
    priors: { key: { 4: 0.1, 5: 0.3 }, difficulty: { 3: 0.2 } },
  },
  'the same where difficulty is fixed': {
    model: 'gcm2d',
    known: { 1: 0, 2: 0 },
    priors: { key: { 4: 0.1 }, ability: { 2: 0.3 }, bias: { 1: 0.5, 3: 0.8, 4: 0.1 } },
  },
  'an order over a subset': { baseRate: 0.5, order: [4, 2, 1], fixBias: [1, 3, 4] },
  'an order through a fixed ability': {
    baseRate: 0.5,
    order: [2, 4, 3, 1],
    fixBias: [1, 2, 3],
    priors: { ability: { 3: 0.4, 1: [4, 2] } },
  },
};

describe.each(Object.entries(CASES))('with %s', (_, options) => {
  let exact;

  test.each(
    ['adaptive', 'uniform'].flatMap((sampler) =>
      ['simd', 'gpujs:webasm'].map((engine) => [sampler, engine]),
    ),
  )('the %s sampler on %s agrees with quadrature', async (sampler, engine) => {
    exact ??= exactPosterior(TINY, options);
    const run = { ...RUN, engine, sampler, chains: 64, warmup: 100, draws: 300, thin: 2 };
    const {
      result,
      chains: { model, run: ran },
    } = await runFit(TINY, { ...options, ...run });
    expect(result.convergence.converged).toBe(true);

    // Four standard errors, and what eight nodes leave.
    for (const [name, estimates] of Object.entries(estimatesOf(result))) {
      estimates.forEach((estimate, unit) => {
        if (estimate)
          expectClose(
            `${name} ${unit}`,
            [estimate.mean],
            [exact[name][unit]],
            4 * estimate.mcse + 0.001,
          );
      });
    }
    const keyError = 0.5 / Math.sqrt(result.convergence.minEssBulk);
    expectClose('key', probabilitiesYes(result), exact.key, 4 * keyError);
    const scalar = model.shape.reals - 2;
    const devianceError = ran.assessment.summaries.mcse[scalar];
    expectClose('deviance', [result.fit.meanDeviance], exact.deviance, 4 * devianceError + 0.01);

    // A deviance from before the sweep's last step would have the right mean.
    const { blocks } = ran.sample;
    for (const index of pickDraws(blocks, 100)) {
      const state = stateAt(blocks, { ...model, ...model.specification }, index);
      expect(readDraw(blocks, 'reals', index)[scalar]).toBeCloseTo(deviance(model.data, state), 2);
      const abilities = (options.order ?? []).map((id) => state.ability[id - 1]);
      expect(abilities).toEqual(abilities.toSorted((first, second) => second - first));
    }
  });
});

describe('eq. 12 as printed', () => {
  const ability = [0.3, 0.5, 0.2, 0.4];
  const bias = [0.2, 0.7, 0.6, 0.5];
  const difficulty = [0.5, 0.7, 0.4, 0.8, 0.6];
  const byId = (values) => Object.fromEntries(values.map((value, index) => [index + 1, value]));
  const baseRate = 0.4;

  function chanceOfYes(item, key) {
    const odds = TINY.reduce(
      (product, row, respondent) => {
        if (row[item] === null) return product;
        const [able, hard] = [ability[respondent], difficulty[item]];
        const knows = (able * (1 - hard)) / (able * (1 - hard) + (1 - able) * hard);
        const right = knows ** key + bias[respondent] * (1 - knows) * (2 * key - 1); // Eq. 8.
        return product * (right / (1 - right)) ** (1 - 2 * row[item]);
      },
      (1 - baseRate) / baseRate,
    );
    return 1 / (1 + odds);
  }

  for (const engine of ['simd', 'gpujs:cpu', 'gpujs:webasm', 'gpujs:webgpu']) {
    test.skipIf(engine.endsWith('webgpu') && !hasAdapter)(
      `is what ${engine} computes`,
      async () => {
        const priors = { ability: byId(ability), bias: byId(bias), difficulty: byId(difficulty) };
        const run = { ...RUN, engine, chains: 256, warmup: 15, draws: 40 };
        const result = await fit(TINY, { ...run, sampler: 'published', baseRate, priors });
        // With all else fixed, each key is a Markov chain of two states.
        difficulty.forEach((_, item) => {
          const [fromNo, fromYes] = [chanceOfYes(item, 0), chanceOfYes(item, 1)];
          const memory = fromYes - fromNo;
          const error =
            (0.5 * Math.abs(memory) * Math.sqrt((1 + memory) / (1 - memory))) / Math.sqrt(256 * 40);
          expectClose(
            `key ${item}`,
            [probabilitiesYes(result)[item]],
            [fromNo / (1 - memory)],
            4 * error + 1e-5,
          );
        });
      },
    );
  }
});
