/** Cutting work to fit a device changes no result, and a device's failures are thrown. */
import { afterEach, describe, expect, onTestFinished, test, vi } from 'vitest';
import { chooseEngine } from '../../../src/engines/choice.js';
import { PROBABILITY_UNITS } from '../../../src/engines/engine.js';
import { HABITS } from '../../../src/engines/webgpu/device.js';
import { sigmoid } from '../../../src/math/special.js';
import { createGcmModel } from '../../../src/models/gcm/model.js';
import { DeviceError, EngineUnavailableError, InputError } from '../../../src/platform/errors.js';
import { findAdapter } from '../../../src/platform/webgpu.js';
import { createJob } from '../../../src/sampling/job.js';
import { initialProposals } from '../../../src/sampling/tuning.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { drawsOf, responsesOf, simulatedModel, specificationOf } from '../../support/models.js';

const { GPUAdapterInfo, GPUDevice, GPUQueue } = hasAdapter ? (await import('webgpu')).globals : {};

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
    const model = simulatedModel(specificationOf('gcm3'), 300, 140, 0.7);
    expect(4 * model.data.count).toBeGreaterThan(maxBufferBytes);
    const job = createJob(model, 'seed', { chains: 9, superchainSize: 3 });
    const expected = await withEngine('webgpu', {}, (engine) => everything(engine, job));

    const created = vi.spyOn(GPUDevice.prototype, 'createBuffer');
    const cut = await withEngine('webgpu', { maxBufferBytes }, (engine) => everything(engine, job));
    expect(cut.equals(expected)).toBe(true);
    const sizes = created.mock.calls.map(([{ size }]) => size);
    expect(Math.max(...sizes)).toBeLessThanOrEqual(maxBufferBytes);
  });

  test("gives the same results in a GPU's workgroups", async () => {
    const model = simulatedModel(specificationOf('gcm1'), 30, 14, 0.7);
    const job = createJob(model, 'seed', { chains: 39, superchainSize: 3 });
    const expected = await withEngine('webgpu', {}, (engine) => everything(engine, job));
    vi.spyOn(HABITS, 'software', 'get').mockReturnValue(HABITS.hardware);
    const abreast = await withEngine('webgpu', {}, (engine) => everything(engine, job));
    expect(abreast.equals(expected)).toBe(true);
  });

  test('reaches every unit when one dispatch cannot', async () => {
    // One row of a dispatch holds 65,535 workgroups: of one unit on a software adapter, and else 8.
    const items = (await findAdapter()).software ? 70_000 : 530_000;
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
    const start = withEngine('webgpu', { maxBufferBytes: 64 }, (engine) =>
      engine.start(smallJob()),
    );
    await expect(start).rejects.toThrow(InputError);
    await expect(start).rejects.toThrow(/a buffer of [\d,]+ bytes.*allows 64/);
  });

  test('is taken by auto only for data that it will not refuse', async () => {
    const { model } = smallJob();
    const adapters = vi.spyOn(GPUAdapterInfo.prototype, 'isFallbackAdapter', 'get');
    adapters.mockReturnValue(false);
    // Only Linux is asked for a GPU's device files first.
    vi.spyOn(process, 'platform', 'get').mockReturnValue('darwin');
    onTestFinished(() => vi.restoreAllMocks());
    const choose = async (setup) => {
      const { engine, warnings } = await chooseEngine('auto', Infinity, setup, model);
      await engine.close();
      return [engine.name, ...warnings.map(({ message }) => message)];
    };
    expect(await choose({})).toEqual(['webgpu']);
    expect(await choose({ maxBufferBytes: 64 })).toEqual([
      'simd',
      expect.stringMatching(/allows 64\), so simd ran instead/),
    ]);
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
