import type { Engine } from '../../src/engines/engine.js';
import type { Model } from '../../src/models/model.js';
import { createJob } from '../../src/sampling/job.js';
import type { Sample } from '../../src/sampling/sample.js';
import { Sampler, type ChainLayout } from '../../src/sampling/sampler.js';
import { warmupWindows } from '../../src/sampling/schedule.js';

export interface FixedRun extends ChainLayout {
  readonly seed?: string;
  readonly warmup: number;
  readonly draws: number;
  readonly thin?: number;
}

/** A run of fixed length, with a fit's own starts and warm-up but none of its diagnostics. */
export async function sampleOn(
  engine: Engine,
  model: Model,
  { seed = 'run', warmup, draws, thin = 1, ...layout }: FixedRun,
): Promise<Sample> {
  const chains = await engine.start(createJob(model, seed, layout));
  try {
    const sampler = await Sampler.create(model, chains, layout);
    for (const window of warmupWindows(warmup)) await sampler.warmUp(window);
    const sample = sampler.createSample({ draws, thin, room: Infinity });
    await sampler.draw(sample, draws);
    return sample;
  } finally {
    await chains.close();
  }
}
