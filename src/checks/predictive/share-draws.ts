import { Threads, type Remote, type Service } from '../../platform/threads.js';

export interface CheckContext {
  readonly threads: Threads;
  readonly signal?: AbortSignal | undefined;
  /** From 0 to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

interface DrawChecker {
  check(firstDraw: number, count: number): void;
}

interface Workload {
  readonly draws: number;
  /** Counted in responses. */
  readonly costPerDraw: number;
  readonly bytesPerThread: number;
}

/** Roughly what a thread spends on each respondent and item, in responses and in memory. */
export const COST_PER_LINE = 8;
export const BYTES_PER_LINE = 100;

/** A few milliseconds of work: long beside a message, and short enough to balance and to abort. */
const COST_PER_CHUNK = 500_000;
/** A thread must have this many chunks to repay loading and compiling the code. */
const CHUNKS_PER_THREAD = 4;
/** Threads are left idle rather than let their working arrays pass this together. */
const MOST_BYTES = 2 ** 30;

/** Has every draw checked once. `createSetup` is called for each thread that takes part. */
export async function shareDraws<Setup>(
  service: Service<Setup, DrawChecker>,
  createSetup: () => Setup,
  { draws, costPerDraw, bytesPerThread }: Workload,
  { threads, signal, onProgress }: CheckContext,
): Promise<void> {
  const chunkSize = Math.ceil(COST_PER_CHUNK / costPerDraw);
  const useful = Math.min(draws / chunkSize / CHUNKS_PER_THREAD, MOST_BYTES / bytesPerThread);
  const count = Math.max(1, Math.min(threads.count, Math.floor(useful)));
  const pool = count > 1 ? threads : new Threads(1);
  let next = 0;
  let done = 0;

  async function takeChunks(checker: Remote<DrawChecker>): Promise<void> {
    while (next < draws) {
      const size = Math.min(chunkSize, draws - next);
      next += size;
      await checker.call('check', next - size, size);
      signal?.throwIfAborted();
      done += size;
      onProgress?.(done / draws);
    }
  }

  await Promise.all(
    Array.from({ length: count }, async (_, thread) => {
      const checker = await pool.create(thread, service, createSetup());
      try {
        await Promise.all([takeChunks(checker), takeChunks(checker)]);
      } finally {
        // After a failure, this stops the other threads too.
        next = draws;
        checker.release();
      }
    }),
  );
}
