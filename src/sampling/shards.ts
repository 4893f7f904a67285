/** Cuts a run into shards of whole superchains, and joins them into what one run would have made. */
import type { RunningMoments } from '../diagnostics/running-moments.js';
import { joinChains, joinColumns, type DrawBlock } from '../models/draws.js';
import { InputError } from '../platform/errors.js';
import type { Plan } from './plan.js';
import type { RunState } from './run-state.js';

/** @param shard From 1 to `shards`. */
export function planShard(whole: Plan, shard: number, shards: number): Plan {
  const superchains = whole.chains / whole.superchainSize;
  if (shards > superchains) {
    throw new InputError(
      `${shards} shards are more than the run's ${superchains} superchains. Use fewer shards, more --chains, or a smaller --superchain-size.`,
    );
  }
  const startOf = (index: number): number =>
    Math.floor((index * superchains) / shards) * whole.superchainSize;
  const firstChain = startOf(shard - 1);
  return {
    ...whole,
    chains: startOf(shard) - firstChain,
    shard: { firstChain, allChains: whole.chains },
  };
}

/**
 * The result can be assessed, but not resumed: an engine's own states cannot be joined.
 *
 * @param shards All of one run's, finished at the same length, in order.
 */
export function joinShards(shards: readonly RunState[]): RunState {
  const [first] = shards;
  const chains = shards.reduce((sum, { plan }) => sum + plan.chains, 0);
  const joinTables = <Values extends Float32Array | Float64Array>(
    tableOf: (shard: RunState) => Values,
  ): Values =>
    joinColumns(shards.map((shard) => ({ values: tableOf(shard), chains: shard.plan.chains })));

  const few = shards.every(({ sample }) => sample.few) ? first.sample.few : undefined;
  const runningOf = (shard: RunState): RunningMoments => shard.sample.running as RunningMoments;
  const running = first.sample.running && {
    ...first.sample.running,
    chains,
    stretches: first.sample.running.stretches.map(({ draws }, index) => ({
      draws,
      means: joinTables((shard) => runningOf(shard).stretches[index].means),
      squares: joinTables((shard) => runningOf(shard).stretches[index].squares),
    })),
  };

  return {
    ...first,
    plan: { ...first.plan, chains, shard: null },
    sampler: { ...first.sampler, proposals: [] },
    sample: {
      ...first.sample,
      chains,
      blocks: joinBlocks(shards.map(({ sample }) => sample.blocks)),
      running,
      few: few && {
        ...few,
        blocks: joinBlocks(shards.map(({ sample }) => sample.few?.blocks ?? [])),
      },
      probabilitySums: joinTables(({ sample }) => sample.probabilitySums),
      accepted: joinTables(({ sample }) => sample.accepted),
    },
    warmupDraws: first.warmupDraws && {
      sweeps: first.warmupDraws.sweeps,
      blocks: joinBlocks(shards.map(({ warmupDraws }) => warmupDraws?.blocks ?? [])),
    },
    seconds: shards.reduce((sum, { seconds }) => sum + seconds, 0),
  };
}

/** Shards cut their draws alike, unless they were extended from different lengths. */
function joinBlocks(shards: readonly (readonly DrawBlock[])[]): DrawBlock[] {
  let first = 0;
  return shards[0].map(({ draws }) => {
    first += draws;
    return joinChains(shards, first - draws, draws);
  });
}
