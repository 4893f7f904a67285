/** Cutting work to fit a device changes no result, and a device's failures are thrown. */
import { afterEach, describe, expect, test, vi } from 'vitest';
import { PROBABILITY_UNITS } from '../../../src/engines/engine.js';
import { randomStream } from '../../../src/math/random.js';
import { sigmoid } from '../../../src/math/special.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { DeviceError, EngineUnavailableError, InputError } from '../../../src/platform/errors.js';
import { createJob } from '../../../src/sampling/job.js';
import { initialProposals } from '../../../src/sampling/tuning.js';
import { drawState } from '../../../bench/oracle/gcm.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, responsesOf, simulatedModel, specificationOf } from '../../support/models.js';

const { GPUDevice, GPUQueue } = hasAdapter ? (await import('webgpu')).globals : {};

const block = {
  firstSweep: 0,
  sweeps: 9,
  keep: { first: 0, every: 1 },
  walkPeriod: 8,
  holdPopulation: false,
  gatherMoments: true,
};

const smallJob = () =>
  createJob(simulatedModel(specificationOf('gcm1'), 4, 5), 'seed', {
    chains: 4,
    superchainSize: 2,
  });

/** Each superchain gets proposals of its own, so that taking another's would show. */
async function startTuned(engine, job) {
  const chains = await engine.start(job);
  await chains.tune(
    job.model.groups.map((group) => {
      const proposals = initialProposals(group, job.starts.length);
      return { ...proposals, location: proposals.location.map((_, index) => Math.sin(index)) };
    }),
  );
  return chains;
}

async function everything(engine, job) {
  const chains = await startTuned(engine, job);
  const { draws, ...sums } = await chains.advance(block);
  const all = (kind) =>
    Array.from({ length: draws.shape[kind] }, (_, scalar) => drawsOf([draws], kind, scalar));
  const state = await chains.save();
  await chains.close();
  const bytes = (arrays) => Buffer.concat(arrays.map((each) => new Uint8Array(each.buffer)));
  return bytes([...all('reals'), ...all('categories'), sums.accepted, sums.probabilitySums, state]);
}

describe.skipIf(!hasAdapter)('the webgpu engine', () => {
  afterEach(() => vi.restoreAllMocks());

  test('gives the same results in buffers too small for the chains, draws or responses', async () => {
    const maxBufferBytes = 100_000;
    // Too sparse for bit planes, which would fit.
    const model = simulatedModel(specificationOf('gcm3'), 500, 500, 0.115);
    expect(4 * model.data.count).toBeGreaterThan(maxBufferBytes);
    const job = createJob(model, 'seed', { chains: 9, superchainSize: 3 });
    const expected = await withEngine('webgpu', {}, (engine) => everything(engine, job));

    const created = vi.spyOn(GPUDevice.prototype, 'createBuffer');
    const cut = await withEngine('webgpu', { maxBufferBytes }, (engine) => everything(engine, job));
    expect(cut.equals(expected)).toBe(true);
    const sizes = created.mock.calls.map(([{ size }]) => size);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(maxBufferBytes);
  });

  test('scans bit planes to the same bits as lists', async () => {
    // Beside lines that are full, cut or one-sided, some stay lists: sparse, empty or with repeats.
    const random = randomStream('planes', 'data');
    const data = responsesOf(110, 300, (row, item) => {
      if (row === 3 || item === 5 || (row === 4 && item % 140 > 0)) return null;
      if (row === 7 && item === 9) return [1, 1];
      if (row === 8) return Number(item < 2 || item > 290);
      return row > 100 || random() < 0.9 ? Number(row === 105 || random() < item / 300) : null;
    });
    const draw = () => drawState(specificationOf('gcm3'), 110, 300, random);
    const probes = [{ current: draw(), proposed: draw() }];
    const evaluate = async (engine) => [
      await engine.evaluate(createGcmModel(data, specificationOf('gcm3')), probes),
      await engine.evaluate(createGcmModel(data, specificationOf('gcm2d')), probes),
    ];
    const compiled = vi.spyOn(GPUDevice.prototype, 'createComputePipelineAsync');
    const fromLists = await withEngine('webgpu', {}, evaluate);
    expect(await withEngine('webgpu', { maxBufferBytes: 100_000 }, evaluate)).toEqual(fromLists);
    const variants = compiled.mock.calls.map(([{ compute }]) => compute.constants.BIT_PLANES);
    expect([variants[0], variants.at(-1)]).toEqual([0, 1]);
  });

  test('reaches every unit when one dispatch cannot', async () => {
    // With 32 chains abreast, a dispatch holds 8 × 65,535 units.
    const items = 530_000;
    const data = responsesOf(1, items, (_, item) => (item === items - 1 ? 1 : null));
    const model = createGcmModel(data, specificationOf('gcm1', { fixedBaseRate: 0.25 }));
    const job = createJob(model, 'seed', { chains: 17, superchainSize: 17 });
    const { draws, probabilitySums } = await withEngine('webgpu', {}, async (engine) =>
      (await startTuned(engine, job)).advance({ ...block, sweeps: 1 }),
    );
    const unanswered = probabilitySums.subarray(0, -17);
    expect(unanswered.every((sum) => Math.abs(sum - PROBABILITY_UNITS / 4) <= 1)).toBe(true);
    const logOdds = Math.log((1 + 2 * Math.exp(job.starts[0][0][0])) / 3);
    expect(probabilitySums.at(-1) / PROBABILITY_UNITS).toBeCloseTo(sigmoid(logOdds), 5);
    const lastKeys = Array.from({ length: 100 }, (_, back) =>
      drawsOf([draws], 'categories', items - 2 - back),
    ).flatMap((keys) => [...keys]);
    const share = lastKeys.reduce((sum, key) => sum + key) / lastKeys.length;
    expect(Math.abs(share - 0.25)).toBeLessThan(4 * Math.sqrt((0.25 * 0.75) / lastKeys.length));
  });

  test('refuses data that no cut would fit, with the figure', async () => {
    const start = withEngine('webgpu', { maxBufferBytes: 256 }, (engine) =>
      engine.start(smallJob()),
    );
    await expect(start).rejects.toThrow(InputError);
    await expect(start).rejects.toThrow(/a buffer of [\d,]+ bytes.*allows 256/);
  });

  test('is unavailable on a device that is not there', async () => {
    await expect(withEngine('webgpu', { device: 'Abacus' }, () => null)).rejects.toThrow(
      EngineUnavailableError,
    );
  });

  test('throws when the device is lost, before a block or during one', async () => {
    const submit = vi.spyOn(GPUQueue.prototype, 'submit');
    const created = vi.spyOn(GPUDevice.prototype, 'createBuffer');
    await withEngine('webgpu', {}, async (engine) => {
      const chains = await startTuned(engine, smallJob());
      submit.mockClear();
      const advancing = chains.advance(block);
      created.mock.contexts[0].destroy();
      expect(submit).toHaveBeenCalled();
      await expect(advancing).rejects.toThrow(DeviceError);
      await expect(chains.advance(block)).rejects.toThrow(DeviceError);
      await expect(chains.save()).rejects.toThrow(DeviceError);
    });
  });

  test('throws when a buffer cannot be had, and still works afterwards', async () => {
    await withEngine('webgpu', {}, async (engine) => {
      const create = GPUDevice.prototype.createBuffer;
      vi.spyOn(GPUDevice.prototype, 'createBuffer').mockImplementationOnce(function (descriptor) {
        return create.call(this, { ...descriptor, size: 2 ** 40 });
      });
      await expect(engine.start(smallJob())).rejects.toThrow(DeviceError);
      const { accepted } = await (await startTuned(engine, smallJob())).advance(block);
      expect(Math.max(...accepted)).toBeGreaterThan(0);
    });
  });
});
