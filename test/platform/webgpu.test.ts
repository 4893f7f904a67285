import { spawnSync } from 'node:child_process';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { assetUrl } from '../../src/platform/assets.js';
import { findAdapter, listAdapters } from '../../src/platform/webgpu.js';
import { hasAdapter } from '../support/adapter.js';

describe.skipIf(!hasAdapter)('with an adapter', () => {
  it('takes the first that it lists, and labels software', async () => {
    const list = await listAdapters();
    if (!list.found) throw new Error(list.reason);
    expect(await findAdapter()).toMatchObject({ found: true, ...list.adapters[0] });
    for (const { name, software } of list.adapters) {
      expect(name.endsWith('(software)')).toBe(software);
      expect(await findAdapter(name)).toMatchObject({ name });
      expect(await findAdapter(name.slice(1, -12).toUpperCase())).toMatchObject({ found: true });
    }
  });

  it('lists the names when --device matches none', async () => {
    const best = await findAdapter();
    expect(await findAdapter('Abacus')).toEqual({
      found: false,
      reason: expect.stringContaining('"Abacus"'),
      remedy: expect.stringContaining(best.found ? best.name : best.reason),
    });
  });

  it('survives garbage collection and opening again, and lets the process exit', () => {
    const script = `
      const { findAdapter } = await import('${assetUrl('dist/src/platform/webgpu.js').href}');
      for (let round = 0; round < 3; round++) {
        const device = await (await findAdapter()).adapter.requestDevice();
        gc();
        await device.queue.onSubmittedWorkDone();
        device.destroy();
      }`;
    const flags = ['--expose-gc', '--input-type=module', '--eval', script];
    expect(spawnSync(process.execPath, flags, { timeout: 60_000 }).status).toBe(0);
  });
});

describe('without an adapter', () => {
  afterEach(() => {
    vi.doUnmock('webgpu');
    vi.unstubAllEnvs();
  });

  async function searchWith(dawn: () => object) {
    vi.stubEnv('VK_LOADER_DEBUG', 'none');
    vi.resetModules();
    vi.doMock('webgpu', dawn);
    // The source, since only what Vitest loads can be mocked.
    return (await import('../../src/platform/webgpu.ts')).findAdapter();
  }

  it('reports a native library that will not load', async () => {
    const search = await searchWith(() => {
      throw new Error('wrong ELF class');
    });
    expect(search).toMatchObject({ found: false, remedy: expect.stringContaining('"webgpu"') });
  });

  it('reports that there is none', async () => {
    const create = () => ({ requestAdapter: () => Promise.resolve(null) });
    expect(await searchWith(() => ({ create, globals: {} }))).toMatchObject({
      found: false,
      reason: 'no WebGPU adapter was found',
    });
  });
});
