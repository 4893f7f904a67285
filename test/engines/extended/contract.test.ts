/** What src/engines/engine.ts promises, for the extended model. */
import { describe, expect, test } from 'vitest';
import { readDraw } from '../../../src/checks/subsample.js';
import { variableNamed } from '../../../src/models/model.js';
import { createJob } from '../../../src/sampling/job.js';
import { stateOfDraw } from '../../../bench/oracle/extended-state.js';
import { deviance } from '../../../bench/oracle/extended-likelihood.js';
import { hasAdapter } from '../../support/adapter.js';
import { range, record, run, startTuned } from '../../support/chains.js';
import { isWebGpuNamed, withEngine } from '../../support/engines.js';
import { simulatedExtendedModel } from '../../support/extended-models.js';
import { drawsOf, sampleOn } from '../../support/models.js';

const layout = { chains: 9, superchainSize: 3 };
const size = { respondents: 7, items: 9, density: 0.8 };
const everything = simulatedExtendedModel({
  ...size,
  cultures: 3,
  labels: 6,
  menus: [0b111111, 0b000111],
  dontKnow: true,
  hierarchical: true,
});
const twoCultures = simulatedExtendedModel({ ...size, name: 'gcm2g', cultures: 2 });

// gpu.js compiles each kernel again for each job, so it takes models that have fewer.
for (const [name, model] of [
  ['simd', everything],
  ['webgpu', isWebGpuNamed ? everything : twoCultures],
  ['gpujs:webasm', simulatedExtendedModel({ ...size, cultures: 2, labels: 3, hierarchical: true })],
  ['gpujs:webgpu', twoCultures],
]) {
  describe.skipIf(name.endsWith('webgpu') && !hasAdapter)(`the extended model on ${name}`, () => {
    test('does not depend on blocks, threads, the other chains or being saved', async () => {
      const job = createJob(model, 'seed', layout);
      const [state, rest] = await withEngine(name, {}, async (engine) => {
        const whole = await run(engine, job, [6]);
        expect(new Set(whole.map((chain) => chain.reals.join())).size).toBe(layout.chains);
        expect(await run(engine, job, [1, 3, 2])).toEqual(whole);
        const some = { ...job, firstChain: 3, starts: job.starts.slice(1, 2) };
        expect(await run(engine, some, [6])).toEqual(whole.slice(3, 6));

        const chains = await startTuned(engine, job);
        await record(chains, model, [5]);
        return [await chains.save(), await record(chains, model, [4], 5)];
      });
      await withEngine(name, { threads: 2 }, async (engine) => {
        const restored = await startTuned(engine, job);
        await restored.restore(state);
        expect(await record(restored, model, [4], 5)).toEqual(rest);
      });
    });
  });
}

test.each([
  ['everything', everything],
  [
    'an anchor',
    simulatedExtendedModel({ ...size, cultures: 2, constraints: { difficulty: { 0: 0.5 } } }),
  ],
  [
    'groups',
    simulatedExtendedModel({
      ...size,
      name: 'gcm1',
      cultures: 2,
      grouped: true,
      fixedBaseRate: 0.3,
    }),
  ],
])("a draw's deviance is that of its state, with %s", async (_, model) => {
  for (const name of ['simd', 'gpujs:cpu']) {
    const { blocks } = await withEngine(name, {}, (engine) =>
      sampleOn(engine, model, { ...layout, warmup: 10, draws: 3 }),
    );
    for (const chain of range(layout.chains)) {
      const [reals, categories] = ['reals', 'categories'].map((kind) =>
        readDraw(blocks, kind, { chain, draw: 2 }),
      );
      expect(reals.every(Number.isFinite)).toBe(true);
      const expected = deviance(model.data, stateOfDraw(model, reals, categories));
      expect(reals[variableNamed(model.reals, 'deviance').offset]).toBeCloseTo(expected, 1);
    }
  }
});

test('locations and scales are held with the base rate, and freed with it', async () => {
  const held = everything.reals.filter(({ name }) => /Location|Scale|baseRate/.test(name));
  expect(held).toHaveLength(8);
  await withEngine('gpujs:cpu', {}, async (engine) => {
    const chains = await startTuned(engine, createJob(everything, 'seed', layout));
    for (const holdPopulation of [true, false]) {
      const { draws } = await chains.advance({
        firstSweep: holdPopulation ? 0 : 3,
        sweeps: 3,
        keep: { first: 0, every: 1 },
        walkPeriod: 1,
        holdPopulation,
        gatherMoments: false,
      });
      for (const { name, offset } of held)
        expect(new Set(drawsOf([draws], 'reals', offset)).size === 1, name).toBe(holdPopulation);
    }
    await chains.close();
  });
});
