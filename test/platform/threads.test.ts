import { expect, test } from 'vitest';
import { createDrawBlock } from '../../src/models/draws.js';
import { fusedModel } from '../../src/engines/simd/fused/kernel.js';
import { FusedSlice } from '../../src/engines/simd/fused/slice.js';
import { simdModule } from '../../src/platform/assets.js';
import { InputError } from '../../src/platform/errors.js';
import { Threads } from '../../src/platform/threads.js';
import { createJob } from '../../src/sampling/job.js';
import { simulatedModel, specificationOf } from '../support/models.js';

test("a worker's refusal is still an InputError, and the worker goes on", async () => {
  const model = simulatedModel(specificationOf('gcm3'), 2, 2);
  // A shape this large makes the slice ask for more memory than WebAssembly has.
  const oversized = { ...fusedModel(model), shape: { ...model.shape, reals: 2 ** 28 } };
  const job = { ...createJob(model, 'seed', { chains: 4, superchainSize: 4 }), model: undefined };
  const threads = new Threads(2);
  try {
    const service = { module: 'engines/simd/fused/slice.js', type: FusedSlice };
    const slice = await threads.create(1, service, {
      job,
      first: 0,
      end: 4,
      extra: { module: simdModule('gcm'), model: oversized },
    });
    const block = { firstSweep: 0, sweeps: 1, keep: { first: 0, every: 1 } };
    await expect(
      slice.call('advance', block, { draws: createDrawBlock(model.shape, 4, 4, 1) }),
    ).rejects.toThrow(InputError);
    expect((await slice.call('save')).length).toBeGreaterThan(0);
  } finally {
    await threads.close();
  }
});
