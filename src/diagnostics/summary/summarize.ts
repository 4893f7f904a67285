/** Summaries and convergence statistics of every real scalar. */
import { type DrawBlock, drawCount, gatherScalar } from '../../models/draws.js';
import type { Threads } from '../../platform/threads.js';
import { referenceSummary } from './reference.js';

const STATISTICS = [
  'mean',
  'sd',
  'lower',
  'median',
  'upper',
  'mcse',
  'rhat',
  'nestedRhat',
  'essBulk',
  'essTail',
  'autocorrelation',
  'decayLag',
] as const;

/** One entry per real scalar; NaN where a statistic is undefined. */
export type Summaries = Record<(typeof STATISTICS)[number], Float64Array>;

export interface SummaryOptions {
  superchainSize: number;
  threads: Threads;
  signal?: AbortSignal | undefined;
  onProgress?: (fraction: number) => void;
}

export async function summarize(
  blocks: readonly DrawBlock[],
  options: SummaryOptions,
): Promise<Summaries> {
  const { chains, shape } = blocks[0];
  const draws = drawCount(blocks);
  const summaries = Object.fromEntries(
    STATISTICS.map((name) => [name, new Float64Array(shape.reals)]),
  ) as Summaries;
  const values = new Float64Array(chains * draws);
  for (let scalar = 0; scalar < shape.reals; scalar++) {
    options.signal?.throwIfAborted();
    gatherScalar(blocks, 'reals', scalar, values);
    const summary = referenceSummary(
      Array.from({ length: chains }, (_, chain) =>
        Array.from({ length: draws }, (_, draw) => values[draw * chains + chain]),
      ),
      options.superchainSize,
    );
    for (const name of STATISTICS) summaries[name][scalar] = summary[name];
    options.onProgress?.((scalar + 1) / shape.reals);
    await Promise.resolve();
  }
  return summaries;
}
