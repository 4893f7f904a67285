import type { Job } from '../engines/engine.js';
import type { Model } from '../models/model.js';
import { randomStream } from '../math/random.js';
import type { ChainLayout } from './sampler.js';

/** Gives each superchain its own dispersed start, which depends only on the seed and its number. */
export function createJob(
  model: Model,
  seed: string,
  { chains, superchainSize, shard }: ChainLayout,
): Job {
  const firstChain = shard?.firstChain ?? 0;
  const starts = Array.from({ length: chains / superchainSize }, (_, superchain) =>
    model.drawStart(randomStream(seed, `start ${firstChain / superchainSize + superchain}`)),
  );
  return { model, seed, firstChain, superchainSize, starts };
}
