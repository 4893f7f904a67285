import type { AnyModel, Job } from '../engines/engine.js';
import { randomStream } from '../math/random.js';
import type { ChainLayout } from './sampler.js';

/** Gives each superchain its own dispersed start, which depends only on the seed and its number. */
export function createJob(
  model: AnyModel,
  seed: string,
  { chains, superchainSize }: ChainLayout,
): Job {
  const starts = Array.from({ length: chains / superchainSize }, (_, superchain) =>
    model.drawStart(randomStream(seed, `start ${superchain}`)),
  );
  return { model, seed, firstChain: 0, superchainSize, starts };
}
