import { expect, test } from 'vitest';
import { SimdSlice } from '../../src/engines/simd/slice.js';
import { planSweep } from '../../src/model/sweep/plan.js';
import { InputError } from '../../src/platform/errors.js';
import { Threads } from '../../src/platform/threads.js';
import { createJob } from '../../src/sampling/job.js';
import { simulatedModel, specificationOf } from '../support/models.js';

test("a worker's refusal is still an InputError, and the worker goes on", async () => {
  const model = simulatedModel(specificationOf('gcm3'), 2, 2);
  // A shape this large makes the slice ask for more memory than WebAssembly has.
  const oversized = { shape: { ...model.shape, reals: 2 ** 28 }, draws: 1 };
  const job = { ...createJob(model, 'seed', { chains: 4, superchainSize: 4 }), model: undefined };
  const threads = new Threads(2);
  try {
    const service = { module: 'engines/simd/slice.js', type: SimdSlice };
    const slice = await threads.create(1, service, {
      job,
      first: 0,
      end: 4,
      extra: { program: planSweep(model.posterior, 'adaptive'), lanes: 4 },
    });
    const block = { firstSweep: 0, sweeps: 1, keep: { first: 0, every: 1 } };
    await expect(slice.call('advance', block, { draws: oversized })).rejects.toThrow(InputError);
    expect((await slice.call('save')).length).toBeGreaterThan(0);
  } finally {
    await threads.close();
  }
});
