import { afterAll, beforeAll, describe } from 'vitest';
import { ENGINE_NAMES, openEngine } from '../../src/engines/registry.js';
import { Threads } from '../../src/platform/threads.js';
import { hasAdapter } from './adapter.js';

/** `CONDORCET_ENGINES=simd,webgpu` narrows the suite while working on one engine. */
const names = ENGINE_NAMES.filter(
  (name) => process.env.CONDORCET_ENGINES?.split(',').includes(name) ?? true,
);

/** A software adapter is slow at printed WGSL, so its long tests run only if that names `webgpu`. */
export const isWebGpuNamed =
  process.env.CONDORCET_ENGINES !== undefined && names.includes('webgpu');

/** The engines that must agree with an exact answer, for a model that has only printed kernels. */
export function printingEngines({ isLong = false } = {}) {
  return ['simd', 'gpujs:webasm', ...(hasAdapter && (isWebGpuNamed || !isLong) ? ['webgpu'] : [])];
}

/** Declares the same tests for every engine. `engine()` gives the open engine inside a test. */
export function describeEngines(title, declare) {
  for (const name of names) {
    describe.skipIf(name.includes('webgpu') && !hasAdapter)(`${title} on ${name}`, () => {
      let engine;
      beforeAll(async () => {
        engine = await openEngine(name, { threads: new Threads(1) });
      });
      afterAll(() => engine?.close());
      declare(() => engine, name);
    });
  }
}

/** Opens an engine with a set-up of its own, for the length of `use`. */
export async function withEngine(name, { threads = 1, ...setup }, use) {
  const pool = new Threads(threads);
  const engine = await openEngine(name, { threads: pool, ...setup });
  try {
    return await use(engine);
  } finally {
    await engine.close();
    await pool.close();
  }
}
