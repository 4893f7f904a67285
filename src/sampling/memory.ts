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
/** With the running moments of the rest, they take no more than this, if that leaves enough. */
const STREAMED_SHARE = 0.6;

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

/** How many of these `draws` are kept. */
export function roomAmong(model: Model, chains: number, draws: number, megabytes: number): number {
  const room = roomForDraws(model, chains, megabytes);
  if (draws <= room) return room;
  const left = STREAMED_SHARE * megabytes * MEGABYTE - accumulatorBytes(model, chains);
  const beside = Math.floor(left / (chains * bytesPerDraw(model)));
  return Math.min(room, Math.max(beside, Math.ceil(FEWEST_KEPT / chains)));
}

function accumulatorBytes({ shape }: Model, chains: number): number {
  return stretchesPerChain(chains) * BYTES_PER_STRETCH * chains * shape.reals;
}

/** Refuses a run whose accumulators and fewest useful draws pass `--memory`, or that the machine cannot hold. */
export function requireMemory(
  model: Model,
  chains: number,
  draws: number,
  megabytes: number,
  threads = availableThreads(),
): void {
  const room = roomAmong(model, chains, draws, megabytes);
  const kept = Math.min(draws, room) * chains * bytesPerDraw(model);
  const accumulators = draws > room ? accumulatorBytes(model, chains) : 0;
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
