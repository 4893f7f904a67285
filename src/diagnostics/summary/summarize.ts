/** Summaries and convergence statistics of every real scalar, shared out among threads. */
import { type DrawBlock, drawCount } from '../../models/draws.js';
import { simdModule } from '../../platform/assets.js';
import { InputError } from '../../platform/errors.js';
import { type Remote, Threads } from '../../platform/threads.js';
import type { ChainMoments } from '../chain-moments.js';
import { createSummaries, STATISTICS, type Summaries } from './statistics.js';
import { LANES, Summarizer } from './summarizer.js';

export type { Summaries };

export interface SummaryOptions {
  /** Superchains are consecutive runs of this many chains. */
  readonly superchainSize: number;
  readonly threads: Threads;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

const SUMMARIZER = { module: 'diagnostics/summary/summarizer.js', type: Summarizer };

/** A few milliseconds of work: long beside a message, and short enough to balance and to abort. */
const VALUES_PER_CHUNK = 400_000;

/** The most values of one scalar, padding included, whose working arrays fit in a WebAssembly memory. */
const MOST_VALUES = 2 ** 25;

/**
 * Each scalar is summarised alone, from its draws in a fixed order, so the result does not depend
 * on the threads, the lanes or the cut into blocks.
 *
 * @param moments In shared memory, to be filled with each chain's own.
 */
export async function summarize(
  blocks: readonly DrawBlock[],
  options: SummaryOptions,
  moments?: ChainMoments,
): Promise<Summaries> {
  const { superchainSize, signal, onProgress } = options;
  const values = valuesPerScalar(blocks, superchainSize);
  const scalars = blocks[0].shape.reals;
  const chunkSize = Math.ceil(VALUES_PER_CHUNK / values);
  const chunks = Math.ceil(scalars / chunkSize);
  // One chunk is done sooner than a worker could load the kernel.
  const threads = chunks > 1 ? options.threads : new Threads(1);
  const setup = { module: simdModule('summary'), blocks, superchainSize, moments };
  const summaries = createSummaries(scalars);
  let next = 0;
  let done = 0;

  async function takeChunks(summarizer: Remote<Summarizer>): Promise<void> {
    while (next < scalars) {
      const first = next;
      const count = Math.min(chunkSize, scalars - first);
      next += count;
      const chunk = await summarizer.call('summarize', first, count);
      signal?.throwIfAborted();
      for (const name of STATISTICS) summaries[name].set(chunk[name], first);
      done += count;
      onProgress?.(done / scalars);
    }
  }

  async function work(thread: number): Promise<void> {
    const summarizer = await threads.create(thread, SUMMARIZER, setup);
    try {
      // Two calls are in flight, so that the thread never waits for its next chunk.
      await Promise.all([takeChunks(summarizer), takeChunks(summarizer)]);
    } finally {
      // After a failure, this stops the other threads too.
      next = scalars;
      summarizer.release();
    }
  }

  signal?.throwIfAborted();
  await Promise.all(
    Array.from({ length: Math.min(threads.count, chunks) }, (_, thread) => work(thread)),
  );
  return summaries;
}

function valuesPerScalar(blocks: readonly DrawBlock[], superchainSize: number): number {
  const draws = drawCount(blocks);
  if (draws === 0) throw new Error('There are no draws to summarise.');
  const { chains } = blocks[0];
  if (chains % superchainSize !== 0) {
    throw new Error(`${chains} chains do not make superchains of ${superchainSize}.`);
  }
  requireSummarizable(chains, draws);
  return chains * draws;
}

/** The most draws of each chain that the kernel can hold. */
export function mostToSummarize(chains: number): number {
  return Math.floor(MOST_VALUES / (Math.ceil(chains / LANES) * LANES));
}

export function requireSummarizable(chains: number, draws: number): void {
  const mostDraws = mostToSummarize(chains);
  if (draws > mostDraws) {
    throw new InputError(
      `${draws} draws are too many to summarise: with ${chains} chains the limit is ${mostDraws}. ` +
        'Keep fewer with --draws, and use --thin to run as long.',
    );
  }
}
