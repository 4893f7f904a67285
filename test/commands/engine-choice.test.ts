/** Engines of known speeds stand in for a machine's, on a clock that only they move. */
import { afterEach, expect, test, vi } from 'vitest';
import { classOf } from '../../src/engines/choice.js';
import { planRun } from '../../src/sampling/plan.js';
import { simulatedModel, specificationOf } from '../support/models.js';

const model = simulatedModel(specificationOf('gcm3'), 300, 300);
const IRIS = 'Intel(R) Iris(R) Xe Graphics (TGL GT2)';

afterEach(() => vi.restoreAllMocks());

/** @param speeds In response-sweeps a second. Without a GPU's, it fails. */
async function choose(gpu, speeds, { size = {}, shard = null } = {}) {
  let now = 0;
  vi.spyOn(performance, 'now').mockImplementation(() => now);
  const events = [];
  vi.resetModules();
  // The sources, since only what Vitest loads can be mocked.
  const { DeviceError } = await import('../../src/platform/errors.ts');
  const openEngine = (name) => {
    events.push(`open ${name}`);
    const start = ({ starts, superchainSize }) => {
      events.push(`time ${name}`);
      if (!speeds[name]) throw new DeviceError('It ran out of memory.');
      const perSweep = (1000 * starts.length * superchainSize * model.data.count) / speeds[name];
      return {
        tune() {},
        close() {},
        advance: ({ sweeps }) => ({ now: (now += sweeps * perSweep) }),
      };
    };
    return { name, device: gpu ?? '', start, close: () => events.push(`close ${name}`) };
  };
  vi.doMock('../../src/engines/registry.ts', () => ({ ENGINE_NAMES: [], openEngine }));
  vi.doMock('../../src/platform/webgpu.ts', () => ({
    mayHaveGpu: () => gpu !== null,
    findAdapter: () => ({ found: events.push('driver') > 0, software: false }),
  }));
  const { engineFor } = await import('../../src/commands/steps/engine.ts');
  const chosen = await engineFor(model, { engine: 'auto', seed: '1', size, shard }, {});
  return { ...chosen, name: chosen.engine.name, events };
}

test('auto takes whichever would finish its own run first, and closes a GPU that loses', async () => {
  expect((await choose('NVIDIA H200', { simd: 1e9, webgpu: 3e11 })).name).toBe('webgpu');
  expect((await choose(IRIS, { simd: 1e8, webgpu: 3e8 })).name).toBe('webgpu');
  const { name, events } = await choose(IRIS, { simd: 1e8, webgpu: 9e7 });
  expect([name, events.at(-1)]).toEqual(['simd', 'close webgpu']);
  expect((await choose(IRIS, { simd: 1e9 })).events).not.toContain('time webgpu');
  // It is faster, but not by as much as its run would be larger.
  expect((await choose('NVIDIA T400', { simd: 1e9, webgpu: 1.5e9 })).name).toBe('simd');
});

test('no driver is loaded for a small job, a quick one, or a machine without a GPU', async () => {
  const speeds = { simd: 1e9, webgpu: 3e11 };
  expect((await choose(IRIS, speeds, { size: { chains: 4 } })).events).toEqual(['open simd']);
  expect((await choose(null, speeds)).events).toEqual(['open simd']);
  expect((await choose(IRIS, { simd: 1e11 })).events).toEqual(['open simd', 'time simd']);
});

test('shards choose alike, by the kind of GPU', async () => {
  const shard = { index: 1, count: 2 };
  expect((await choose('NVIDIA H200', {}, { shard })).name).toBe('webgpu');
  expect((await choose(IRIS, {}, { shard })).name).toBe('simd');
});

test('a GPU that fails its trial gives way, with a warning', async () => {
  expect(await choose(IRIS, { simd: 1e8 })).toMatchObject({
    name: 'simd',
    warnings: [{ code: 'gpu-unavailable', message: expect.stringMatching(/out of memory/) }],
  });
});

test("a small GPU gets a CPU's run", () => {
  const planOn = (name, device) => planRun(model, {}, classOf(name, device));
  const small = [
    IRIS,
    'AMD Radeon 780M (RADV PHOENIX)',
    'AMD Radeon RX Vega 8',
    'Apple M2',
    'NVIDIA GeForce MX450',
    'Intel(R) Arc(tm) Graphics (MTL)',
  ];
  for (const device of small) expect(planOn('webgpu', device)).toEqual(planOn('simd', ''));
  const large = [
    'Tesla T4',
    'NVIDIA GeForce GTX 1080',
    'AMD Radeon RX 7900 XTX',
    'Apple M3 Max',
    'Intel(R) Arc(tm) A770 Graphics',
  ];
  for (const device of large)
    expect(planOn('webgpu', device)).toEqual(planOn('webgpu', 'NVIDIA H200'));
  expect(planOn('webgpu', 'NVIDIA H200')).not.toEqual(planOn('simd', ''));
});
