import { expect, test } from 'vitest';
import { RESPONDENTS } from '../../src/model/expression.js';
import { createExtendedModel } from '../../src/models/extended/model.js';
import { OPERATIONS_PER_RESPONSE, relativeCost, sweepCost } from '../../src/sampling/cost.js';
import { nextStep } from '../../src/sampling/next-step.js';
import { planRun } from '../../src/sampling/plan.js';
import { extendTo, initialRunState } from '../../src/sampling/run-state.js';
import { walkPeriodFor, warmupWindows } from '../../src/sampling/schedule.js';
import { MODEL_NAMES, simulatedModel, specificationOf } from '../support/models.js';

const cpu = { isLargeGpu: false, speed: 1 };

function sized(respondents, items, count = respondents * items, cost = 1, busySide = null) {
  const data = { respondents: { length: respondents }, items: { length: items }, count };
  return {
    data,
    posterior: { busySide, graph: {} },
    operations: () => cost * OPERATIONS_PER_RESPONSE * sweepCost(data),
    shape: { reals: 2 * respondents + items + 3, categories: items, probabilities: items },
  };
}

test('the default is 256 chains, and fewer for big data on a CPU, in at least four superchains', () => {
  const layouts = [
    sized(40, 40),
    sized(1000, 100),
    sized(762, 19_033, 88_385),
    sized(20_000, 100),
  ].map((model) => {
    const { chains, superchainSize } = planRun(model, {}, cpu);
    return [chains, superchainSize];
  });
  expect(layouts).toEqual([
    [256, 16],
    [128, 16],
    [32, 8],
    [16, 4],
  ]);
  expect(planRun(sized(1000, 1000), {}, { isLargeGpu: true, speed: 30 }).chains).toBe(256);
});

test('sparse data get fewer and longer chains, from no fewer starts', () => {
  for (const items of [2000, 8315, 500_000]) {
    const [dense, sparse] = [null, RESPONDENTS].map((side) =>
      planRun(sized(6, items, 3 * items, 1, side), {}, cpu),
    );
    expect(sparse.chains).toBeLessThanOrEqual(dense.chains);
    expect(sparse.chains / sparse.superchainSize).toBeGreaterThanOrEqual(
      dense.chains / dense.superchainSize,
    );
  }
});

test('sparse data whose draws cannot be kept have more of them', () => {
  const [kept, streamed] = [50_000, 500_000].map((items) =>
    planRun(sized(2000, items, 4 * items, 1, RESPONDENTS), {}, cpu),
  );
  expect([kept, streamed].map(({ chains, draws }) => chains * draws)).toEqual([1024, 1600]);
});

test('a general engine on a CPU runs fewer chains and a shorter first sample, by the real cost', () => {
  const plan = (cost, engine) => planRun(sized(100, 800, 8000, cost), {}, engine);
  const general = { isLargeGpu: false, speed: 0.2, isGeneral: true };
  expect([1, 2, 4, 64].map((cost) => plan(cost, general).chains)).toEqual([128, 64, 32, 16]);
  expect(plan(4, general).draws * 32).toBe(4000);
  expect(plan(4, { ...general, isLargeGpu: true }).chains).toBe(256);
  expect(plan(1, { isLargeGpu: false, speed: 0.05 }).chains).toBe(256);
  expect(planRun(sized(3, 33, 99, 2), {}, general).chains).toBe(256);
});

test("a sweep's cost is counted from its program: 1 for the paper's models, and more for more cultures", () => {
  const models = MODEL_NAMES.map((name) => simulatedModel(specificationOf(name), 200, 100));
  expect(models.map(relativeCost)).toEqual([1, 1, 1, 1]);
  const [two, four] = [2, 4].map((cultures) =>
    relativeCost(createExtendedModel(models[0].data, { ...specificationOf('gcm3'), cultures })),
  );
  expect(two).toBeGreaterThanOrEqual(2);
  expect(four).toBeGreaterThan(1.5 * two);
});

test('a given count takes the largest superchains, up to 16, that leave two', () => {
  const sizes = [1, 2, 3, 4, 17, 30, 32, 100, 4096].map(
    (chains) => planRun(sized(5, 5), { chains }, cpu).superchainSize,
  );
  expect(sizes).toEqual([1, 1, 1, 2, 1, 15, 16, 10, 16]);
  expect(() => planRun(sized(5, 5), { chains: 10, superchainSize: 4 }, cpu)).toThrow(
    /does not divide/,
  );
  expect(planRun(sized(5, 5), { superchainSize: 7 }, cpu).chains % 7).toBe(0);
});

test('warm-up windows add up, and hold the base rate at first', () => {
  for (const sweeps of [0, 1, 7, 30, 300, 10_001]) {
    expect(warmupWindows(sweeps).reduce((sum, window) => sum + window.sweeps, 0)).toBe(sweeps);
  }
  const held = warmupWindows(300).map((window) => window.holdPopulation);
  expect(held.lastIndexOf(true)).toBe(held.indexOf(false) - 1);
});

test('the next step follows from the problem, the budget and the time left', () => {
  const plan = planRun(sized(40, 40), {}, cpu);
  const one = { modes: [[0, 1, 2, 3]], mainModes: 1 };
  const two = {
    modes: [
      [0, 1],
      [2, 3],
    ],
    mainModes: 2,
  };
  const step = (problem, effectiveDraws, { census = one, isSettled = true, ...rest } = {}) =>
    nextStep(plan, {
      assessment: { problem, census, isSettled, effectiveDraws, requiredDraws: 1000 },
      earlierCensus: null,
      draws: 100,
      mostDraws: plan.room,
      thin: 2,
      sweepsMade: 500,
      sweepsInTime: Infinity,
      ...rest,
    });

  expect(step(null, 2000)).toEqual({ action: 'stop', reason: 'converged' });
  expect(step('imprecise', 650)).toEqual({ action: 'extend', draws: 100 });
  expect(step('imprecise', 950, { sweepsMade: plan.budget - 30 })).toEqual({
    action: 'extend',
    draws: 15,
  });
  expect(step('imprecise', 260)).toEqual({ action: 'restart', warmup: 200, draws: 100, thin: 10 });
  expect(step('disagreement', 2000)).toMatchObject({ action: 'restart', thin: 4 });
  expect(step('modes', 5, { census: two })).toMatchObject({ action: 'restart', thin: 4 });
  expect(step('modes', 5, { census: two, earlierCensus: two })).toEqual({
    action: 'stop',
    reason: 'modes',
  });
  expect(step('modes', 5, { census: two, earlierCensus: two, isSettled: false })).toMatchObject({
    action: 'restart',
    thin: 16,
  });
  expect(step('imprecise', 260, { sweepsMade: plan.budget - 10 })).toEqual({
    action: 'stop',
    reason: 'budget',
  });
  expect(step('imprecise', 260, { sweepsInTime: 10 })).toEqual({
    action: 'stop',
    reason: 'time-limit',
  });
});

test("the memory that a run needs counts each thread's tables", () => {
  const needed = (threads) => {
    try {
      planRun(sized(1e9, 10, 1e9), { chains: 64, memory: 1e9, draws: 10, threads }, cpu);
    } catch ({ message }) {
      return Number(/needs about ([\d.]+) GB/.exec(message)[1]);
    }
  };
  // A respondent's one response takes 8 bytes a thread, and their tables far more.
  expect(needed(2) - needed(1)).toBeGreaterThan(100);
});

test('draws that fit in memory but are too many to summarise are refused before sampling', () => {
  const request = { chains: 4096, draws: 10_000, memory: 4096 };
  expect(() => planRun(sized(1, 1), request, cpu)).toThrow(/too many to summarise/);

  const plan = planRun(sized(1, 1), { ...request, draws: 8192 }, cpu);
  const state = initialRunState({ ...sized(1, 1), groups: [] }, plan);
  expect(() => extendTo(state, request.draws, plan.room)).toThrow(/too many to summarise/);
});

test('walks are frequent where respondents or items have few responses', () => {
  const periodOf = (respondents, items, count) =>
    walkPeriodFor({ ...sized(respondents, items, count), posterior: { blocks: [] } });
  expect([periodOf(100, 1000, 3000), periodOf(1000, 100, 3000)]).toEqual([4, 4]);
  expect([periodOf(100, 1000, 10_000), periodOf(100, 1000, 100_000)]).toEqual([10, 16]);
  expect(walkPeriodFor(simulatedModel(specificationOf('gcm3'), 6, 100, 0.6))).toBe(16);
});
