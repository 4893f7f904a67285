/** What is particular to gpujs. The suite in the folder above covers the rest. */
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { loadGpuJs } from '../../../src/engines/gpujs/runtime/runtime.js';
import { createJob } from '../../../src/sampling/job.js';
import { Sampler } from '../../../src/sampling/sampler.js';
import { DeviceError, EngineUnavailableError, InputError } from '../../../src/platform/errors.js';
import { hasAdapter } from '../../support/adapter.js';
import { withEngine } from '../../support/engines.js';
import { sampleOn, simulatedModel, specificationOf } from '../../support/models.js';

const small = simulatedModel(specificationOf('gcm3'), 5, 6);
const layout = { chains: 8, superchainSize: 4 };
const brief = { ...layout, warmup: 0, draws: 4 };

for (const name of ['gpujs:webgpu', 'gpujs:webasm', 'gpujs:cpu']) {
  describe.skipIf(name.endsWith('webgpu') && !hasAdapter)(name, () => {
    test.each(['gcm3', 'gcm2d'])('gives the same draws of %s in small buffers', async (variant) => {
      // Columns have two segments. The limit leaves one chain to a call, and two pages to a pass.
      const model = simulatedModel(specificationOf(variant), 1100, 8);
      const draw = (maxBufferBytes) =>
        withEngine(name, { maxBufferBytes }, async (engine) => {
          expect(engine.name).toBe(name);
          const sample = await sampleOn(engine, model, brief);
          return [sample.blocks[0].reals, sample.chainProbabilities()].map((part) => [...part]);
        });
      expect(await draw(27_000)).toEqual(await draw(undefined));
    });

    test('refuses data of which one chain does not fit a buffer', async () => {
      await expect(
        withEngine(name, { maxBufferBytes: 64 }, (engine) => sampleOn(engine, small, brief)),
      ).rejects.toThrow(InputError);
    });
  });
}

test('a failure to allocate WebAssembly memory is a DeviceError', async () => {
  const { Memory } = WebAssembly;
  const spy = vi.spyOn(WebAssembly, 'Memory').mockImplementation(function () {
    return new Memory({ initial: 1, maximum: 1 }).grow(1);
  });
  onTestFinished(() => spy.mockRestore());
  await expect(
    withEngine('gpujs:webasm', {}, (engine) => sampleOn(engine, small, brief)),
  ).rejects.toThrow(DeviceError);
});

describe.skipIf(!hasAdapter)("gpu.js's device", () => {
  const sharedDevice = async () => (await (await loadGpuJs()).WebGPUContext.acquire()).device;
  const sampleSmall = (engine) => sampleOn(engine, small, brief);

  test.each([1, 2])('is a DeviceError once lost, on %i threads', async (threads) => {
    await withEngine('gpujs:webgpu', { threads }, async (engine) => {
      const chains = await engine.start(createJob(small, 'seed', layout));
      const sampler = await Sampler.create(small, chains, layout);
      const sample = sampler.createSample({ draws: 1, thin: 1, room: Infinity });
      await sampler.draw(sample, 2);
      const drawing = sampler.draw(sample, 1000);
      (await sharedDevice()).destroy();
      await expect(drawing).rejects.toThrow(DeviceError);
    });
  });

  test('is a DeviceError when an allocation fails, and the next engine gets a new one', async () => {
    await withEngine('gpujs:webgpu', {}, async (engine) => {
      const device = await sharedDevice();
      const createBuffer = device.createBuffer.bind(device);
      const { GPUBufferUsage } = (await import('webgpu')).globals;
      // Only the output fails, after which gpu.js by itself reads back zeros.
      device.createBuffer = (wanted) =>
        createBuffer(
          wanted.usage & GPUBufferUsage.COPY_SRC ? { ...wanted, size: 2 ** 40 } : wanted,
        );
      await expect(sampleSmall(engine)).rejects.toThrow(DeviceError);
      expect((await withEngine('gpujs:webgpu', {}, sampleSmall)).draws).toBe(brief.draws);
    });
  });

  test('outlives an engine that closes while another has it, and leaves no global', async () => {
    await withEngine('gpujs:webgpu', {}, async (engine) => {
      await withEngine('gpujs:webgpu', {}, sampleSmall);
      expect((await sampleSmall(engine)).draws).toBe(brief.draws);
      expect(globalThis.navigator?.gpu).toBeUndefined();
    });
  });

  test('is never replaced by another when the one named is missing', async () => {
    await expect(withEngine('gpujs:webgpu', { device: 'abacus' }, sampleSmall)).rejects.toThrow(
      EngineUnavailableError,
    );
  });
});
