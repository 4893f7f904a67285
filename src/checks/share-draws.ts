import { Threads, type Remote, type Service } from '../platform/threads.js';
import type { Layout } from './layout.js';

export interface CheckContext {
  readonly threads: Threads;
  readonly signal?: AbortSignal | undefined;
  /** On the clock of `performance.now()`. After it, no further draw is begun. */
  readonly lastStart?: number | undefined;
  /** From 0 to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

export abstract class DrawChecker {
  protected abstract checkDraw(draw: number): void;

  check(firstDraw: number, count: number): void {
    for (let draw = firstDraw; draw < firstDraw + count; draw++) this.checkDraw(draw);
  }

  /** Called after the thread's last draw, and never on two threads at once. */
  finish(): void {
    // Most checkers write each draw's figures to shared memory as they go.
  }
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

/** How many yes/no respondents and one-class items would take as much. */
export function weighLines({ respondents, items, kinds, classes }: Layout): number {
  return (respondents * kinds) / 2 + items * classes;
}

/** A few milliseconds of work: long beside a message, and short enough to balance and to abort. */
const COST_PER_CHUNK = 500_000;
/** A thread must have this many chunks to repay loading and compiling the code. */
const CHUNKS_PER_THREAD = 4;
/** Threads are left idle rather than let their working arrays pass this together. */
const MOST_BYTES = 0.75 * 2 ** 30;

/** Has every draw checked once, or at least the first if it is late. @returns How many were. */
export async function shareDraws<Setup>(
  service: Service<Setup, DrawChecker>,
  setup: Setup,
  { draws, costPerDraw, bytesPerThread }: Workload,
  { threads, signal, lastStart = Infinity, onProgress }: CheckContext,
): Promise<number> {
  const chunkSize = Math.ceil(COST_PER_CHUNK / costPerDraw);
  const useful = Math.min(draws / chunkSize / CHUNKS_PER_THREAD, MOST_BYTES / bytesPerThread);
  const count = Math.max(1, Math.min(threads.count, Math.floor(useful)));
  const pool = count > 1 ? threads : new Threads(1);
  let next = 0;
  let done = 0;
  let finished = Promise.resolve();

  async function takeChunks(checker: Remote<DrawChecker>): Promise<void> {
    while (next < draws && (next === 0 || performance.now() < lastStart)) {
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
      const checker = await pool.create(thread, service, setup);
      try {
        await Promise.all([takeChunks(checker), takeChunks(checker)]);
        await (finished = finished.then(() => checker.call('finish')));
      } finally {
        // After a failure, this stops the other threads too.
        next = draws;
        checker.release();
      }
    }),
  );
  await threads.discard(count * bytesPerThread);
  return done;
}
