import { describe, expect, it } from 'vitest';
import { runFit } from '../../../src/commands/fit.js';
import { distinctOptima } from '../../../src/estimators/climbing/optima.js';
import { suspicionOf } from '../../../src/estimators/constant-key.js';
import { randomStream } from '../../../src/math/random.js';
import { logit } from '../../../src/math/special.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { Threads } from '../../../src/platform/threads.js';
import { summarizeFit } from '../../../src/report/terminal/fit.js';
import { gcmSummary } from '../../../src/report/terminal/gcm.js';
import { renderPage } from '../../../src/report/terminal/page.js';
import { fit, readResponses } from '../../../src/index.js';
import { deviance } from '../../../bench/oracle/gcm.js';
import {
  MEDICAL_EXACT,
  MODEL_NAMES,
  responsesOf,
  simulatedModel,
  specificationOf,
} from '../../support/models.js';
import { bestForKey, rankKeys } from './reference.js';
import { constrained, estimate, EVERY_CONSTRAINT } from './support.js';

const METHODS = ['em', 'variational', 'jml', 'anneal'];
const small = simulatedModel(specificationOf('gcm3'), 6, 12, 0.8);
const codesOf = ({ warnings }) => warnings.map(({ code }) => code);

describe.each(METHODS)('%s', (method) => {
  it('keeps what is fixed or known', async () => {
    const found = await estimate(method, constrained(small, EVERY_CONSTRAINT), { starts: 4 });
    expect([found.probabilityYes[0], found.probabilityYes[2]]).toEqual([0, 1]);
    expect([found.bias.estimate[1], found.difficulty.estimate[0]]).toEqual([0.5, 0.5]);
    expect(codesOf(found).includes('priors-ignored')).toBe(method === 'jml');
  });

  it('keeps an order', async () => {
    const { ability } = await estimate(method, constrained(small, { order: [4, 0, 2, 1] }), {
      starts: 4,
    });
    const ordered = [4, 0, 2, 1].map((respondent) => ability.estimate[respondent]);
    expect(ordered).toEqual(ordered.toSorted((first, second) => second - first));
  });

  const least = method === 'variational' ? 0.05 : 0.001;
  it.each([
    ['unanimous responses', () => 1, {}],
    ['empty lines', (respondent, item) => (respondent && item ? item % 2 : null), {}],
    ['vague priors', (respondent, item) => (respondent * item) % 2, { alpha: least, beta: least }],
    ['lopsided priors', (respondent, item) => (respondent * item) % 2, { alpha: least, beta: 1e5 }],
  ])('gives probabilities on %s', async (_, cell, shapes) => {
    const prior = { alpha: 1, beta: 1, ...shapes };
    const priors = { ability: prior, bias: prior, difficulty: prior, baseRate: prior };
    const model = createGcmModel(responsesOf(4, 5, cell), specificationOf('gcm3', priors));
    const found = await estimate(method, model, { starts: 4 });
    const { ability, bias, difficulty, baseRate, probabilityYes } = found;
    const all = [ability, bias, difficulty, baseRate].flatMap(({ estimate }) => [...estimate]);
    expect([...all, ...probabilityYes].filter((value) => !(value >= 0 && value <= 1))).toEqual([]);
    expect(found.search.converged).toBe(true);
  });
});

it('gives one result for any number of threads', async () => {
  const threads = new Threads(2);
  try {
    for (const method of METHODS) {
      const alone = await estimate(method, small, { starts: 5 });
      expect(await estimate(method, small, { starts: 5, threads })).toEqual(alone);
    }
  } finally {
    await threads.close();
  }
});

it('refuses by name what it cannot do', async () => {
  const weak = constrained(small, { bias: { 0: { alpha: 0.01, beta: 1 } } });
  await expect(estimate('variational', weak)).rejects.toThrow('0.01,1');
  await expect(estimate('jml', small, { engine: 'webgpu' })).rejects.toThrow('--engine webgpu');
  await expect(estimate('anneal', small, { device: 'any' })).rejects.toThrow('--device');
});

it('stops at the deadline and says so once, and heeds a signal', async () => {
  for (const method of ['em', 'anneal']) {
    const late = await fit(small.data, {
      method,
      seed: 1,
      starts: 10,
      threads: 1,
      timeLimit: 1e-6,
      baseRate: 0.5,
    });
    expect(late.search).toMatchObject({ converged: false, starts: 1 });
    expect(late.warnings).toEqual([
      { code: 'not-converged', message: expect.stringContaining('0 of 10 starts') },
      { code: 'time-limit-passed', message: expect.any(String) },
    ]);
  }
  await expect(estimate('em', small, { signal: AbortSignal.abort('why') })).rejects.toBe('why');
});

it('counts the optima of two camps', async () => {
  const data = await readResponses('examples/two-camps.csv');
  const { search } = await estimate('em', createGcmModel(data, specificationOf('gcm1')));
  expect(search.optima.map(({ keyDifferences }) => keyDifferences)).toEqual([0, 27]);
  expect(search.optima[0].starts + search.optima[1].starts).toBe(search.starts);
});

it('finds two camps from a sample of many items, and climbs on them all', async () => {
  const random = randomStream('1', 'camps');
  const keys = [0, 1].map(() => Array.from({ length: 6000 }, () => Number(random() < 0.5)));
  const data = responsesOf(10, 6000, (who, item) => keys[who % 2][item] ^ Number(random() < 0.1));
  const { search } = await estimate('em', createGcmModel(data, specificationOf('gcm1')));
  expect(search.optima).toHaveLength(2);
  expect(search.optima[0].starts + search.optima[1].starts).toBe(search.starts);
  expect(search.optima[1].keyDifferences / 6000).toBeCloseTo(0.5, 1);
  // No model gives a response a greater chance than 0.9, and these give half of them ½.
  expect(search.objective / data.count).toBeLessThan(-0.5);
});

describe('a constant key on mixed responses', () => {
  it('is suspect only where the responses are mixed by more than chance', () => {
    const random = randomStream('1', 'guessers');
    const [mixed, lopsided, guessed] = [
      (_, item) => item % 2,
      (_, item) => Number(item < 10),
      () => Number(random() < 0.45),
    ].map((cell) => suspicionOf(responsesOf(9, 200, cell)));
    expect([mixed([10, 190]), mixed([200, 0]), mixed([50, 150])]).toEqual([true, true, false]);
    expect([lopsided([200, 0]), guessed([200, 0])]).toEqual([false, false]);
  });

  it('is not preferred for its objective', () => {
    const data = responsesOf(3, 20, (_, item) => item % 2);
    const keysOf = (yes) => [[yes.map((chance) => 1 - chance), yes]];
    const key = new Float64Array(20);
    const endings = [
      { start: 0, objective: -1, keys: keysOf(key) },
      { start: 1, objective: -2, keys: keysOf(key.map((_, item) => item % 2)) },
    ];
    expect(distinctOptima(endings, data).map(({ start }) => start)).toEqual([1, 0]);
  });

  it('makes the base rate stay at ½, if every start runs to it', async () => {
    const data = responsesOf(3, 30, (_, item) => item % 2);
    const options = { method: 'em', model: 'gcm1', baseRatePrior: [1e5, 1], seed: 1, threads: 1 };
    const whole = await runFit(data, options);
    const { result } = whole;
    expect(codesOf(result)).toEqual(['base-rate-held']);
    expect(result.items.map(({ answer }) => answer)).toEqual(
      data.items.map((_, item) => data.labels[item % 2]),
    );
    expect(result.baseRate).toMatchObject({ mean: 0.5, sd: 0 });
    const page = renderPage(summarizeFit(whole, gcmSummary), { width: 1000, bold: false });
    expect(page).toContain('so it was held at 0.50');
  });
});

describe.each(MEDICAL_EXACT.filter(({ flags }) => !flags.includes('--order')))(
  '$flags',
  (exact) => {
    const flag = (name) => exact.flags.match(`--${name} (\\S+)`)?.[1];
    const options = {
      model: flag('model'),
      baseRate: flag('base-rate') && Number(flag('base-rate')),
      anchor: flag('anchor'),
      difficultyPrior: flag('difficulty-prior')?.split(',').map(Number),
      seed: 1,
      starts: 4,
      threads: 1,
    };

    it('has a bound under the exact log evidence', async () => {
      const { search } = await fit('examples/medical.csv', { ...options, method: 'variational' });
      expect(search.objective).toBeLessThan(exact.logEvidence);
      // A factor that is e times too narrow costs about 1, and there are at most seven.
      expect(search.objective).toBeGreaterThan(exact.logEvidence - 7);
    });
  },
);

it('has a bound that is the log evidence, where the posterior does factorise', async () => {
  // With abilities of all but 0, a bias sees plain coin flips: 7 Yeses and 3 Noes.
  const data = responsesOf(1, 10, (_, item) => Number(item < 7));
  const model = createGcmModel(data, specificationOf('gcm2d', { fixedBaseRate: 0.5 }));
  const { search, bias } = await estimate(
    'variational',
    constrained(model, { ability: { 0: 1e-9 } }),
  );
  expect(search.objective).toBeCloseTo(-Math.log(11 * 120), 6);
  expect(bias.estimate[0]).toBeCloseTo(8 / 12, 4);
});

describe.each(MODEL_NAMES)('against every key of %s', (name) => {
  const model = simulatedModel(specificationOf(name), 5, 7, 1, 'a');

  it('anneal finds the best', async () => {
    const [best] = rankKeys(model, true);
    const { search, probabilityYes } = await estimate('anneal', model, { starts: 16 });
    expect(search.objective).toBeCloseTo(best.objective, 3);
    expect(bestForKey(model, [...probabilityYes].map(Math.round), true)).toBeCloseTo(
      best.objective,
      3,
    );
  });

  it('jml finds the best, and reports its likelihood', async () => {
    // Plain EM nears the boundary slowly, so only the leaders are taken all the way.
    const leaders = rankKeys(model, false, 60).slice(0, 12);
    const best = Math.max(...leaders.map(({ key }) => bestForKey(model, key, false, 2000)));
    const found = await estimate('jml', model, { starts: 128 });
    expect(found.search.objective).toBeGreaterThan(best - 1e-3);

    const [ability, bias, difficulty] = [found.ability, found.bias, found.difficulty].map(
      (marginals) => marginals?.estimate.map(logit) ?? new Float64Array(7),
    );
    const state = { ability, bias, difficulty, key: found.probabilityYes.map(Math.round) };
    expect(-deviance(model.data, state) / 2).toBeCloseTo(found.search.objective, 3);
  });
});

it('jml counts its boundary estimates', async () => {
  // The first respondent is always right, and the others are each wrong on two of twelve items.
  const data = responsesOf(5, 12, (respondent, item) =>
    Number((item % 2 === 0) !== (respondent > 0 && item >> 1 === respondent)),
  );
  const found = await estimate('jml', createGcmModel(data, specificationOf('gcm1')), { starts: 8 });
  expect(codesOf(found)).toEqual(['jml-inconsistent', 'boundary-estimates']);
  expect(found.warnings[1].message).toContain('1 of 5 estimates');
  expect(found.ability.estimate[1]).toBeCloseTo(2 / 3, 3);
});

it('jml leaves a respondent or item without responses at ½', async () => {
  const matrix = [
    [null, null, null, null],
    [1, 0, null, 1],
    [1, 0, null, 0],
  ];
  const { respondents, items } = await fit(matrix, {
    method: 'jml',
    seed: 1,
    starts: 4,
    threads: 1,
  });
  expect([respondents[0].ability.mean, items[2].difficulty.mean]).toEqual([0.5, 0.5]);
});
