/** Several devices of one adapter stand in for a machine's GPUs. */
import { describe, expect, test } from 'vitest';
import { chooseEngine, onSeveralGpus } from '../../../src/engines/choice.js';
import { splitChains } from '../../../src/engines/split-chains.js';
import { DeviceError } from '../../../src/platform/errors.js';
import { Threads } from '../../../src/platform/threads.js';
import { createJob } from '../../../src/sampling/job.js';
import { Sampler } from '../../../src/sampling/sampler.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, simulatedModel, specificationOf } from '../../support/models.js';

const model = simulatedModel(specificationOf('gcm3'), 11, 35, 0.8);
const threads = new Threads(1);
const layout = { chains: 15, superchainSize: 3 };
const job = createJob(model, 'seed', layout);

/** Tunes, streams a sample, and halfway through that passes the saved state to the next chains. */
async function runOn(startFirst, startNext) {
  let chains = await startFirst(job);
  const sampler = await Sampler.create(model, chains, layout);
  await sampler.warmUp({ sweeps: 6, walkOnly: true, holdPopulation: false });
  const sample = sampler.createSample({ draws: 12, thin: 1, room: 4 });
  await sampler.draw(sample, 5);
  const saved = await chains.save();
  await chains.close();

  chains = await startNext(job);
  await chains.restore(saved);
  await (await Sampler.create(model, chains, layout, sampler.state)).draw(sample, 7);
  await chains.close();
  const { blocks, running, probabilitySums, accepted } = sample.state;
  const tables = [
    saved,
    probabilitySums,
    accepted,
    drawsOf(blocks, 'reals', 3),
    drawsOf(blocks, 'categories', 3),
    ...running.stretches.flatMap(({ means, squares }) => [means, squares]),
  ];
  return tables.map((table) => table.join());
}

describe.skipIf(!hasAdapter)('a job on several devices', () => {
  test('gives the bits of one device, and is resumed on any number', async () => {
    await withEngine('webgpu', {}, async (engine) => {
      const split = (count) => (whole) =>
        splitChains(whole, Array(count).fill(engine.start), threads);
      const expected = await runOn(engine.start, engine.start);
      expect(await runOn(split(3), engine.start)).toEqual(expected);
      expect(await runOn(engine.start, split(8))).toEqual(expected);

      const device = `${engine.device} + ${engine.device}`;
      const first = await chooseEngine('webgpu', 0, { threads, device });
      const { engine: cards } = await onSeveralGpus(first, 1, { threads, device });
      expect(cards.device).toBe(`2 × ${engine.device}`);
      expect(await runOn(cards.start, split(3))).toEqual(expected);

      const chains = await cards.start(job);
      await cards.close();
      await expect(chains.save()).rejects.toThrow(DeviceError);
    });
  });
});

test('a share that will not start closes the others', async () => {
  let closed = 0;
  const start = () => Promise.resolve({ close: () => closed++ });
  const fail = () => Promise.reject(new DeviceError('lost'));
  await expect(splitChains(job, [start, fail, start])).rejects.toThrow('lost');
  expect(closed).toBe(2);
});
