/** What only large data needs, tried on the smallest that needs it. */
import { expect, test } from 'vitest';
import { openEngine } from '../../src/engines/registry.js';
import { fit, simulate } from '../../src/index.js';
import { variableNamed } from '../../src/models/model.js';
import { Threads } from '../../src/platform/threads.js';
import { createJob } from '../../src/sampling/job.js';
import { initialProposals } from '../../src/sampling/tuning.js';
import { range, record, startTuned } from '../support/chains.js';
import { drawsOf, mean, sampleOn, simulatedModel, specificationOf } from '../support/models.js';

const engine = await openEngine('simd', { threads: new Threads(1) });
const GCM3 = specificationOf('gcm3', { fixedBaseRate: 0.5 });
const BLOCK = { firstSweep: 0, keep: null, holdPopulation: false, gatherMoments: false };

test('items with very many responses arrive within a short warm-up', async () => {
  const model = simulatedModel(specificationOf('gcm2g', { fixedBaseRate: 0.5 }), 6000, 20);
  const run = { chains: 4, superchainSize: 1, warmup: 60, draws: 30 };
  const { blocks } = await sampleOn(engine, model, run);
  const { offset } = variableNamed(model.reals, 'difficulty');
  for (const item of range(20)) {
    const draws = drawsOf(blocks, 'reals', offset + item);
    const means = range(4).map((chain) => mean(draws.filter((_, at) => at % 4 === chain)));
    // The posterior's standard deviation is under 0.015, and the starts' is 0.25.
    expect(Math.max(...means) - Math.min(...means)).toBeLessThan(0.06);
  }
});

test('a jump that is far too wide still moves a chain out of the middle', async () => {
  const model = simulatedModel(specificationOf('gcm1', { fixedBaseRate: 0.5 }), 20, 30);
  const chains = await engine.start(createJob(model, '1', { chains: 8, superchainSize: 4 }));
  const [proposals] = model.groups.map((group) => initialProposals(group, 2));
  await chains.tune([{ ...proposals, spread: proposals.spread.fill(25) }]);
  await chains.advance({ ...BLOCK, sweeps: 200, walkPeriod: 1 });
  const { accepted } = await chains.advance({ ...BLOCK, sweeps: 1000, walkPeriod: 1e6 });
  // An independence proposal would be accepted about 3 times in 100.
  expect(mean([...accepted.subarray(0, 8)]) / (20 * 1000)).toBeGreaterThan(0.003);
});

test('chains that share their proposals draw as if each had a copy', async () => {
  const model = simulatedModel(GCM3, 5, 9);
  const job = createJob(model, '1', { chains: 8, superchainSize: 4 });
  const apart = { ...job, superchainSize: 2, starts: job.starts.flatMap((each) => [each, each]) };
  expect(await record(await startTuned(engine, job), model, [5, 6])).toEqual(
    await record(await startTuned(engine, apart), model, [5, 6]),
  );
});

test('chains go on unchanged after a rest', async () => {
  const model = simulatedModel(GCM3, 500, 30, 0.1);
  const ends = [];
  for (const rests of [false, true]) {
    const job = createJob(model, '1', { chains: 4096, superchainSize: 2048 });
    const chains = await startTuned(engine, job);
    await chains.advance({ ...BLOCK, sweeps: 1, walkPeriod: 8 });
    if (rests) await chains.rest();
    ends.push((await chains.advance({ ...BLOCK, sweeps: 1, walkPeriod: 8 })).accepted);
  }
  expect(ends[1]).toEqual(ends[0]);
});

test.each([{}, { cultures: 2 }])(
  'where draws are not kept, the smaller side is summarised from all of them, with %j',
  async (options) => {
    const { responses: data } = await simulate({ respondents: 300, items: 8, seed: 1, ...options });
    const run = { chains: 4, warmup: 20, draws: 120, checks: false, calibrate: 'off', seed: 1 };
    const [whole, streamed] = [
      await fit(data, { ...options, ...run }),
      await fit(data, { ...options, ...run, memory: 1 }),
    ];
    expect(streamed.warnings.map(({ code }) => code)).toContain('draws-not-kept');
    expect(streamed.respondents[0].ability.essTail).toBeNull();
    const fewOf = (result) => [
      result.baseRate,
      (result.cultures ?? [result]).map(({ items }) =>
        items.map(({ difficulty }) => ({ ...difficulty, centered: null })),
      ),
    ];
    expect(fewOf(streamed)).toEqual(fewOf(whole));
  },
);
