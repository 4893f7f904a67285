import { describe, expect, test } from 'vitest';
import { fit } from '../../src/commands/fit.js';
import { estimateBySmc } from '../../src/estimators/smc/estimate.js';
import { evidenceError, logOrderProbability } from '../../src/estimators/smc/evidence.js';
import { drawBetaLogit, randomStream } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import { Threads } from '../../src/platform/threads.js';
import { MEDICAL_CASES } from '../../bench/support/medical-cases.js';
import { MEDICAL_EXACT, responsesOf, simulatedModel, specificationOf } from '../support/models.js';
import { nodesOf } from '../support/quadrature.js';

const MEDICAL = 'examples/medical.csv';
const RUN = { method: 'smc', seed: 1, threads: 1 };

/** The stated error has 15 degrees of freedom. `own` is the error of the expected figure. */
function expectEvidence({ filter }, expected, own) {
  const error = Math.hypot(filter.logEvidenceError, own);
  expect(Math.abs(filter.logEvidence - expected)).toBeLessThan(3 * error);
  expect(filter.logEvidenceError).toBeLessThan(0.2);
}

describe('on medical.csv', () => {
  // Case 6 is case 5 with a prior besides.
  test.each([...MEDICAL_CASES.entries()].filter(([index]) => index !== 5))(
    'gives exact case %i, %j',
    async (index, options) => {
      const exact = MEDICAL_EXACT[index];
      const result = await fit(MEDICAL, { ...RUN, ...options, particles: 2048 });
      expectEvidence(result, exact.logEvidence, 0.003);
      // No sd is over 0.3, so a mean of 2,048 particles of uneven weight is good to about 0.008.
      const gaps = [
        ...result.respondents.flatMap(({ ability, bias }, unit) => [
          ability.mean - exact.ability[unit],
          (bias?.mean ?? 0.5) - exact.bias[unit],
        ]),
        ...result.items.flatMap(({ difficulty, modelProbabilities }, item) => [
          (difficulty?.mean ?? 0.5) - exact.difficulty[item],
          modelProbabilities['1'] - exact.probabilityYes[item],
        ]),
        (result.baseRate?.mean ?? 0.5) - exact.baseRate,
      ];
      expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(0.035);
      expect(Math.abs(result.fit.meanDeviance - exact.meanDeviance)).toBeLessThan(0.6);
      expect(result.warnings).toEqual([]);
    },
  );

  test("each step is the posterior given the respondents so far, and the last is the result's", async () => {
    const { filter, items } = await fit(MEDICAL, { ...RUN, model: 'gcm1', baseRate: 0.5 });
    const [first, , last] = filter.steps;
    // One respondent alone tosses coins, and is right with a chance of (1 + ½) / 2.
    expect(first.logEvidence).toBeCloseTo(-33 * Math.LN2, 1);
    expect(first.certainty).toBeCloseTo(0.75, 1);
    expect(first).toMatchObject({ respondent: 'professor', settledItems: 0, baseRateHeld: false });
    const likelier = items.map(({ probabilities }) => Math.max(...Object.values(probabilities)));
    expect(last.settledItems).toBe(likelier.filter((value) => value >= 0.95).length);
    expect(last.logEvidence).toBe(filter.logEvidence);
  });
});

test('does not depend on the threads', async () => {
  const data = responsesOf(3, 6, (respondent, item) => Number((respondent + item) % 3 > 0));
  const [one, three] = await Promise.all(
    [1, 3].map((threads) => fit(data, { ...RUN, particles: 64, threads })),
  );
  expect({ ...three, seconds: null }).toEqual({ ...one, seconds: null });
  expect(one.filter.steps.map(({ baseRateHeld }) => baseRateHeld)).toEqual([true, true, false]);
});

test('weighs priors by id, known answers, an order and repeats as plain Monte Carlo does', async () => {
  const cells = [
    [[1, 1, 0], 0, 1, null, 1],
    [1, 0, 0, 1, [0, 0]],
    [null, null, null, null, null],
    [0, 0, 1, 1, 0],
  ];
  const options = {
    ...{ difficultyPrior: [2, 3], baseRatePrior: [1, 2], order: [2, 4, 1], known: { 2: 0, 3: 1 } },
    priors: {
      ability: { 1: [0.7, 2], 4: 0.6 },
      bias: { 1: 0.3, 2: [3, 1] },
      difficulty: { 1: [0.5, 0.5], 4: 0.2 },
      key: { 3: 0.2, 5: 0.9 },
    },
  };
  const random = randomStream('1', 'prior');
  const draw = (prior) => (prior.toFixed ? prior : sigmoid(drawBetaLogit(random, ...prior)));
  const drawAll = (name, count, common) =>
    Array.from({ length: count }, (_, unit) => draw(options.priors[name][unit + 1] ?? common));
  const likelihoods = [];
  while (likelihoods.length < 15_000) {
    const ability = drawAll('ability', 4, [1, 1]);
    const rate = draw(options.baseRatePrior);
    // The evidence is given the order, and given the known answers.
    if (!(ability[1] > ability[3] && ability[3] > ability[0]) || random() < rate) continue;
    const bias = drawAll('bias', 4, [1, 1]);
    const columns = drawAll('difficulty', 5, options.difficultyPrior).map((difficulty, item) => {
      const given = (key) =>
        cells.reduce((product, row, unit) => {
          const ease = ability[unit] * (1 - difficulty);
          const knows = ease / (ease + (1 - ability[unit]) * difficulty);
          const yes = knows * key + (1 - knows) * bias[unit];
          return [row[item] ?? []].flat().reduce((all, x) => all * (x ? yes : 1 - yes), product);
        }, 1);
      const yes = options.known[item + 1] ?? options.priors.key[item + 1] ?? rate;
      return yes * given(1) + (1 - yes) * given(0);
    });
    likelihoods.push(columns.reduce((product, value) => product * value));
  }
  const mean = likelihoods.reduce((sum, value) => sum + value) / likelihoods.length;
  const error = Math.hypot(...likelihoods.map((value) => value / mean - 1)) / likelihoods.length;

  const data = responsesOf(4, 5, (respondent, item) => cells[respondent][item]);
  const result = await fit(data, { ...RUN, ...options, particles: 4096 });
  expectEvidence(result, Math.log(mean), error);
  expect(result.items[1].probabilities['0']).toBe(1);
  expect(result.respondents[1].ability.lower).toBeGreaterThan(0.6);
  expect(result.respondents[0].ability.upper).toBeLessThan(0.6);
});

test('takes rows that are too long for one step in pieces', async () => {
  // How many items have each pattern of three responses.
  const counts = [250, 20, 40, 70, 80, 30, 25, 285];
  const patterns = counts.flatMap((count, pattern) => Array(count).fill(pattern));
  const nodes = Array.from({ length: 5 }, (_, part) => nodesOf([1, 1], part / 5, (part + 1) / 5));
  // The weights of `nodesOf` add up to twice the width.
  const points = nodes.flat().map(([ability, weight]) => [(1 + ability) / 2, weight / 2]);
  let evidence = 0;
  for (const first of points)
    for (const second of points)
      for (const third of points) {
        const all = [first, second, third];
        const chance = (pattern) =>
          all.reduce((p, [right], unit) => p * ((pattern >> unit) & 1 ? right : 1 - right), 0.5);
        const logLikelihood = counts.reduce(
          (sum, count, pattern) => sum + count * Math.log(chance(pattern) + chance(7 - pattern)),
          0,
        );
        evidence += first[1] * second[1] * third[1] * Math.exp(logLikelihood + 1400);
      }
  const data = responsesOf(3, patterns.length, (unit, item) => (patterns[item] >> unit) & 1);
  const result = await fit(data, { ...RUN, model: 'gcm1', baseRate: 0.5, particles: 4096 });
  expectEvidence(result, Math.log(evidence) - 1400, 0.01);
});

test('the chance of an order is 1 / n! for equal priors, and splits at a fixed ability', () => {
  const uniform = { alpha: 1, beta: 1 };
  expect(logOrderProbability(Array(5).fill({ alpha: 3, beta: 8 }))).toBeCloseTo(-Math.log(120), 4);
  expect(logOrderProbability([uniform, uniform, 0.25, uniform])).toBeCloseTo(
    Math.log((0.75 ** 2 / 2) * 0.25),
    4,
  );
});

test('the error is the usual one for close islands, and keeps growing as they part', () => {
  const islands = (spread) => Array.from({ length: 16 }, (_, index) => (index % 2) * spread);
  expect(evidenceError(islands(0.02))).toBeCloseTo(0.01 / Math.sqrt(15), 5);
  expect(evidenceError(islands(10))).toBeGreaterThan(5);
});

test('warns when too few particles make the islands disagree', async () => {
  const { warnings } = await fit('examples/two-camps.csv', {
    ...RUN,
    model: 'gcm2d',
    particles: 64,
  });
  expect(warnings.map(({ code }) => code)).toContain('evidence-unreliable');
});

test('refuses other engines, a job of hours, and a time limit that ran out', async () => {
  await expect(fit(MEDICAL, { ...RUN, engine: 'gpujs' })).rejects.toThrow(/only on the simd/);
  const tall = responsesOf(1500, 20, (respondent, item) => (respondent + item) % 2);
  await expect(fit(tall, { ...RUN, particles: 2 ** 14 })).rejects.toThrow(
    /would take about [\d.]+ hours/,
  );
  const wide = responsesOf(2, 30_000, (_, item) => item % 2);
  await expect(fit(wide, { ...RUN, particles: 2 ** 20 })).rejects.toThrow(/GB of memory/);
  await expect(fit(MEDICAL, { ...RUN, timeLimit: 1e-6 })).rejects.toThrow(/after 0 of 3/);
});

test('heeds the deadline between stages, and not only between respondents', async () => {
  const setup = {
    seed: '1',
    particles: 64,
    engine: 'auto',
    threads: new Threads(1),
    deadline: Infinity,
  };
  setup.onProgress = (fraction) => (setup.deadline = fraction > 0.999 ? 0 : Infinity);
  const model = simulatedModel(specificationOf('gcm1'), 2, 4);
  await expect(estimateBySmc(model, setup)).rejects.toThrow(/after the last respondent/);
});
