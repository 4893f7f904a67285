/** Spreads a job's chains over threads. Each thread writes its chains' part of shared results. */
import { createDrawBlock } from '../models/draws.js';
import { sharedArray } from '../platform/shared-memory.js';
import type { Remote, Service, Threads } from '../platform/threads.js';
import {
  keptSweeps,
  MOVES,
  triangleSize,
  type Block,
  type BlockResult,
  type Chains,
  type Job,
  type Moments,
  type Proposals,
} from './engine.js';

export interface SliceSetup<Extra> {
  readonly job: Omit<Job, 'model'>;
  /** The slice's chains, counted within the job: from `first`, up to but not including `end`. */
  readonly first: number;
  readonly end: number;
  readonly extra: Extra;
}

/** Like `Chains`, for some of a job's chains. Every array covers the whole job. */
export interface ChainSlice {
  tune(proposals: readonly Proposals[]): void | Promise<void>;
  /** @returns The seconds of it that were spent outside kernels. */
  advance(block: Block, result: BlockResult): number | Promise<number>;
  takeMoments(moments: readonly Moments[]): void | Promise<void>;
  rest(): void;
  /** The same number of bytes for each bundle, in order, so that any threads can restore them. */
  save(): Uint8Array | Promise<Uint8Array>;
  restore(state: Uint8Array): void | Promise<void>;
}

export interface SlicePlan<Extra> {
  readonly service: Service<SliceSetup<Extra>, ChainSlice>;
  /** Chains to a bundle. A slice is a whole number of bundles. */
  readonly lanes: number;
  readonly version: Chains['version'];
  readonly extra: Extra;
}

/** From `[entry][lane]` to the job's `[entry][chain]`. Lanes past its last chain are left out. */
export function copyLanes<Values extends Float32Array | Uint32Array>(
  own: Values,
  lanes: number,
  whole: Values,
  chains: number,
  firstChain: number,
): void {
  const width = Math.min(lanes, chains - firstChain);
  for (let from = 0, to = firstChain; to < whole.length; from += lanes, to += chains)
    for (let lane = 0; lane < width; lane++) whole[to + lane] = own[from + lane];
}

/** Roughly what a slice holds for each scalar of each chain: its value, moments and proposals. */
const STATE_BYTES_PER_SCALAR = 32;

/** Under this, making the slices' caches again would cost more than their room is worth. */
const LARGE_STATE_BYTES = 2 ** 27;

interface RunningSlice {
  readonly remote: Remote<ChainSlice>;
  readonly firstBundle: number;
  readonly endBundle: number;
}

export async function startThreadedChains<Extra>(
  job: Job,
  threads: Threads,
  { service, lanes, version, extra }: SlicePlan<Extra>,
): Promise<Chains> {
  const { model, ...portableJob } = job;
  const chains = job.starts.length * job.superchainSize;
  const bundles = Math.ceil(chains / lanes);
  const stateBytes = STATE_BYTES_PER_SCALAR * chains * model.shape.reals;
  const sliceCount = Math.min(threads.count, bundles);

  const slices = await Promise.all(
    Array.from({ length: sliceCount }, async (_, thread): Promise<RunningSlice> => {
      const firstBundle = Math.floor((thread * bundles) / sliceCount);
      const endBundle = Math.floor(((thread + 1) * bundles) / sliceCount);
      const setup = {
        job: portableJob,
        first: firstBundle * lanes,
        end: Math.min(endBundle * lanes, chains),
        extra,
      };
      return { remote: await threads.create(thread, service, setup), firstBundle, endBundle };
    }),
  );

  return {
    version,

    async tune(proposals): Promise<void> {
      await Promise.all(slices.map(({ remote }) => remote.call('tune', proposals)));
    },

    async advance(block): Promise<BlockResult> {
      const result = {
        draws: createDrawBlock(model.shape, chains, lanes, keptSweeps(block).length),
        probabilitySums: sharedArray(
          Uint32Array,
          block.keep ? model.shape.probabilities * chains : 0,
        ),
        accepted: sharedArray(Uint32Array, MOVES.length * chains),
      };
      const seconds = await Promise.all(
        slices.map(({ remote }) => remote.call('advance', block, result)),
      );
      return { ...result, hostSeconds: seconds.reduce((sum, each) => sum + each) / slices.length };
    },

    async takeMoments(): Promise<Moments[]> {
      const moments = model.groups.map(({ units, dimensions }) => ({
        sums: sharedArray(Float32Array, dimensions * units * chains),
        products: sharedArray(Float32Array, triangleSize(dimensions) * units * chains),
      }));
      await Promise.all(slices.map(({ remote }) => remote.call('takeMoments', moments)));
      return moments;
    },

    async rest(): Promise<void> {
      if (stateBytes < LARGE_STATE_BYTES) return;
      await Promise.all(slices.map(({ remote }) => remote.call('rest')));
      await threads.discard(stateBytes);
    },

    async save(): Promise<Uint8Array> {
      const parts = await Promise.all(slices.map(({ remote }) => remote.call('save')));
      const state = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
      const bundleBytes = state.length / bundles;
      parts.forEach((part, index) => {
        state.set(part, slices[index].firstBundle * bundleBytes);
      });
      return state;
    },

    async restore(state): Promise<void> {
      const bundleBytes = state.length / bundles;
      await Promise.all(
        slices.map(({ remote, firstBundle, endBundle }) =>
          remote.call('restore', state.slice(firstBundle * bundleBytes, endBundle * bundleBytes)),
        ),
      );
    },

    async close(): Promise<void> {
      for (const { remote } of slices.splice(0)) remote.release();
      // What follows a large run needs the room.
      await threads.discard(stateBytes);
    },
  };
}
