/** What a run needs of memory, worked out before it starts. */
import { counted } from '../data/phrases.js';
import { BYTES_PER_STRETCH } from '../diagnostics/running-moments.js';
import { stretchesPerChain } from '../diagnostics/streamed-summaries.js';
import type { Model } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import { machineMemory } from '../platform/machine.js';
import { availableThreads } from '../platform/threads.js';

const MEGABYTE = 2 ** 20;
export const DEFAULT_MEMORY = 2048;

/** Kept draws take this share of `--memory`, so that most runs stay under it with all the rest. */
const DRAWS_SHARE = 0.45;

/** Quantiles of fewer draws than this, over all chains, would mislead. */
const FEWEST_KEPT = 40;

// Rough figures, for the simd engine. Each thread that runs chains has its own copy of the lines,
// and its own tables of the respondents and items.
const BYTES_PER_RESPONSE = 16;
const BYTES_PER_THREAD_RESPONSE = 8;
const BYTES_PER_THREAD_LINE = 400;
const CHAINS_PER_VECTOR = 4;
const BYTES_PER_CHAIN_SCALAR = 32;
const BYTES_PER_RESULT_SCALAR = 600;

export function bytesPerDraw({ shape }: Model): number {
  return shape.reals * Float32Array.BYTES_PER_ELEMENT + shape.categories;
}

/** How many draws of each chain fit. */
export function roomForDraws(model: Model, chains: number, megabytes: number): number {
  return Math.floor((DRAWS_SHARE * megabytes * MEGABYTE) / (chains * bytesPerDraw(model)));
}

/** Refuses a run whose accumulators and fewest useful draws pass `--memory`, or that the machine cannot hold. */
export function requireMemory(
  model: Model,
  chains: number,
  draws: number,
  megabytes: number,
  threads = availableThreads(),
): void {
  const room = roomForDraws(model, chains, megabytes);
  const kept = Math.min(draws, room) * chains * bytesPerDraw(model);
  const accumulators =
    draws > room ? stretchesPerChain(chains) * BYTES_PER_STRETCH * chains * model.shape.reals : 0;
  if (draws > room) {
    const fewest = Math.min(draws, Math.ceil(FEWEST_KEPT / chains)) * chains * bytesPerDraw(model);
    const needed = Math.max(fewest / DRAWS_SHARE, accumulators / (1 - DRAWS_SHARE)) / MEGABYTE;
    if (needed > megabytes) {
      throw new InputError(
        `With ${counted(chains, 'chain')}, these data need --memory ${Math.ceil(needed)} (megabytes), and it is ${megabytes}. Raise it${chains > 1 ? ', or use fewer --chains' : ''}.`,
      );
    }
  }

  const { data, shape } = model;
  const scalars = shape.reals + shape.probabilities;
  const ofThread =
    BYTES_PER_THREAD_RESPONSE * data.count +
    BYTES_PER_THREAD_LINE * (data.respondents.length + data.items.length);
  const total =
    kept +
    accumulators +
    BYTES_PER_RESPONSE * data.count +
    ofThread * Math.min(threads, Math.ceil(chains / CHAINS_PER_VECTOR)) +
    (BYTES_PER_CHAIN_SCALAR * chains + BYTES_PER_RESULT_SCALAR) * scalars;
  if (total > machineMemory()) {
    const gigabytes = (bytes: number): string => (bytes / 2 ** 30).toFixed(1);
    throw new InputError(
      `This run needs about ${gigabytes(total)} GB, and the machine has ${gigabytes(machineMemory())} GB for it. Use fewer --chains or --threads, or a lower --memory; on a cluster, ask for more.`,
    );
  }
}
