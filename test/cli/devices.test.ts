import { cpSync, mkdirSync, readdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import { ENGINE_NAMES } from '../../src/engines/registry.js';
import { hasAdapter } from '../support/adapter.js';
import { condorcet, expectRefusal, flowed, scratchFolder } from '../support/command.js';

const scratch = scratchFolder();
const GPU_ENGINES = ENGINE_NAMES.filter((name) => name.endsWith('webgpu'));

describe.skipIf(!hasAdapter)('condorcet devices, with an adapter', () => {
  it('finds that every engine runs, and never has auto take software', async () => {
    const { engines, adapters, auto } = JSON.parse((await condorcet(['devices', '--json'])).stdout);
    expect(engines).toMatchObject(ENGINE_NAMES.map((name) => ({ name, available: true })));
    for (const { name, software } of adapters) expect(name.endsWith('(software)')).toBe(software);
    expect(auto.smallJobs).toBe('simd');
    expect(auto.largeJobs).toBe(adapters[0].software ? 'simd' : 'webgpu');
  });
});

describe.concurrent('a package whose native WebGPU library will not load', () => {
  const broken = {
    command: scratch('dist/src/cli/main.js'),
    // With a sign of a driver, the library is tried even on a machine without a GPU.
    env: { ...process.env, VK_LOADER_DEBUG: 'none' },
  };
  const fit = ['fit', 'examples/medical.csv', '--chains', '4', '--warmup', '10', '--draws', '10'];

  beforeAll(() => {
    for (const path of ['package.json', 'dist/src', 'dist/kernels', 'dist/vendor', 'kernels'])
      cpSync(path, scratch(path), { recursive: true });
    mkdirSync(scratch('node_modules/webgpu'), { recursive: true });
    writeFileSync(
      scratch('node_modules/webgpu/index.js'),
      'throw new Error("invalid ELF header");',
    );
    for (const name of readdirSync('node_modules').filter((name) => name !== 'webgpu'))
      symlinkSync(resolve('node_modules', name), scratch('node_modules', name));
  });

  it('lists the GPU engines with reason and remedy, and the rest as running', async () => {
    const { status, stdout } = await condorcet(['devices'], broken);
    expect(status).toBe(0);
    for (const name of ENGINE_NAMES) {
      expect(flowed(stdout)).toContain(
        GPU_ENGINES.includes(name)
          ? ` ${name} cannot run: WebGPU would not start (invalid ELF header). Install`
          : ` ${name} runs on`,
      );
    }
    expect(flowed(stdout)).toContain('takes simd, for every job');
  });

  it.each([
    ['auto', 'simd'],
    ['gpujs', 'gpujs:webasm'],
  ])('still fits with --engine %s, on %s', async (choice, name) => {
    const { status, stdout } = await condorcet([...fit, '--engine', choice, '--json'], broken);
    expect(status).toBe(0);
    expect(JSON.parse(stdout).engine.name).toBe(name);
  });

  it.each(GPU_ENGINES)('refuses --engine %s', async (name) => {
    const outcome = await condorcet([...fit, '--engine', name], broken);
    expectRefusal(outcome, /cannot run: .*invalid ELF header.*--engine simd/);
  });
});
