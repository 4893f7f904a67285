/**
 * The contract between the sampler's host and an engine. docs/internals/sampler.md defines a sweep.
 *
 * An engine does not schedule warm-up, fit proposals, choose starting points, judge convergence or
 * summarise. For one seed and device, what it returns must not depend on how the sweeps are cut
 * into blocks, on which other chains run beside a chain, on threads or on buffer limits.
 */
import type { DrawBlock } from '../models/draws.js';
import type { Model, Position } from '../models/model.js';
import type { Threads } from '../platform/threads.js';

export interface Engine {
  /** What really runs, such as `gpujs:webasm`. */
  readonly name: string;
  /** The hardware's name. A software adapter says that it is one. */
  readonly device: string;
  /** Why `start` would refuse a model's data, with any number of chains, if it would. */
  refusal?(model: Model): string | undefined;
  start(job: Job): Promise<Chains>;
  /** Runs the sweep's own likelihood kernels on given states, so that they can be checked. */
  evaluate(model: Model, probes: readonly Probe[]): Promise<Evaluation[]>;
  close(): Promise<void>;
}

export interface Job {
  readonly model: Model;
  readonly seed: string;
  /** The run-wide number, from 0, of the first of these chains. It selects their random streams. */
  readonly firstChain: number;
  readonly superchainSize: number;
  /** One for each superchain. */
  readonly starts: readonly Position[];
}

/** A set of running chains. Each call is awaited before the next is made. */
export interface Chains {
  /** Of this model's sweep on this engine. Only chains of the same version can restore a state. */
  readonly version: number;
  /** Sets the proposals of each of the model's groups. It is called before the first block. */
  tune(proposals: readonly Proposals[]): Promise<void>;
  advance(block: Block): Promise<BlockResult>;
  /** For each group, the sums gathered since the last call. */
  takeMoments(): Promise<Moments[]>;
  /**
   * The moments of the stretch that blocks have streamed, which goes on unchanged. An engine has
   * this if handing back draws costs it much. The host accumulates for the others.
   */
  readStretch?(): Promise<StretchMoments>;
  /** Takes over a stretch that other chains began. */
  writeStretch?(moments: StretchMoments): Promise<void>;
  /** Lets go of large things that the next block can make again. */
  rest?(): Promise<void>;
  /** Everything that `advance` has changed, but no proposals. Its length depends only on the job. */
  save(): Promise<Uint8Array>;
  /** Takes what `save` gave for the same job on the same engine. */
  restore(state: Uint8Array): Promise<void>;
  close(): Promise<void>;
}

export interface Block {
  /** How many sweeps the chains have made so far. */
  readonly firstSweep: number;
  /** At most `MAX_BLOCK_SWEEPS`. */
  readonly sweeps: number;
  /** Which sweeps of the block give a draw (see `keptSweeps`); `null` for none. */
  readonly keep: Spacing | null;
  /**
   * Only for chains with `readStretch`: which sweeps give a draw to their stretch, and how many it
   * holds already. At 0 it begins anew. This hands back no draws: `keep` alone does.
   */
  readonly stream?: Spacing & { readonly drawsBefore: number };
  /** One sweep in this many is a random walk. The rest jump. */
  readonly walkPeriod: number;
  /** Leaves the global variables as they are. */
  readonly holdPopulation: boolean;
  readonly gatherMoments: boolean;
}

/** The sweeps `first`, `first + every` and so on of a block, counted from 0. */
export interface Spacing {
  readonly first: number;
  readonly every: number;
}

/** Of consecutive draws of every real. Both arrays are `[scalar][chain]`. */
export interface StretchMoments {
  readonly means: Float32Array;
  /** Sums of squared distances from the mean. */
  readonly squares: Float32Array;
}

export interface BlockResult {
  /** It has no draws when the block kept none. */
  readonly draws: DrawBlock;
  /**
   * `[probability][chain]`: over all the block's sweeps, the sum of each conditional probability,
   * rounded to whole `PROBABILITY_UNITS`. Integers add up the same however the blocks are cut.
   * Empty when `keep` is `null`.
   */
  readonly probabilitySums: Uint32Array;
  /** `[move][chain]`: accepted proposals over the block, for the moves in `MOVES`. */
  readonly accepted: Uint32Array;
  /** For benchmarks: how long a thread spent on the sweeps outside kernels. */
  readonly hostSeconds?: number;
}

export { MOVES } from '../model/sweep/program.js';
export const MAX_BLOCK_SWEEPS = 1024;
export const PROBABILITY_UNITS = 2 ** 20;

export function isWalk(block: Pick<Block, 'walkPeriod' | 'firstSweep'>, sweep: number): boolean {
  return (block.firstSweep + sweep + 1) % block.walkPeriod === 0;
}

/** The sweeps of a block, counted from 0, after which the state is kept as a draw. */
export function keptSweeps({ keep, sweeps }: Pick<Block, 'keep' | 'sweeps'>): number[] {
  const kept: number[] = [];
  if (keep) for (let sweep = keep.first; sweep < sweeps; sweep += keep.every) kept.push(sweep);
  return kept;
}

/**
 * A group's proposals, each array as `[superchain][entry][unit]`. With `t` a vector of
 * the noise of `math/noise.ts`, a jump goes to `level + location + spread · t`, and the
 * random walk to `current + step · t`. Matrices are lower triangles by rows: (0,0), (1,0), (1,1), …
 */
export interface Proposals {
  readonly location: Float32Array;
  readonly spread: Float32Array;
  readonly step: Float32Array;
}

/**
 * Sums over sweeps, each array as `[entry][unit][chain]`, of a unit's deviation
 * `coordinates − level − location` just after its update, and of the lower triangle of that
 * deviation's outer product. Deviations are small, so float32 sums keep their precision.
 */
export interface Moments {
  readonly sums: Float32Array;
  readonly products: Float32Array;
}

export function triangleSize(dimensions: number): number {
  return (dimensions * (dimensions + 1)) / 2;
}

/** By a variable's name, its coordinates. Every number is exactly a float32. */
type Coordinates = Readonly<Record<string, number | ArrayLike<number>>>;

/** For a model with one discrete variable, which is by item. */
export interface Probe {
  readonly current: Coordinates;
  readonly proposed: Coordinates;
}

export interface Evaluation {
  readonly rowLogLikelihood: ArrayLike<number>;
  /** The change when a respondent alone takes their proposed values. */
  readonly rowLogRatio: ArrayLike<number>;
  /** Of the item's discrete variable, with its prior. */
  readonly discreteLogOdds: ArrayLike<number>;
  /** The change, with that summed out, when an item takes its proposed values; 0 if it has none. */
  readonly columnLogRatio: ArrayLike<number>;
  /** Of each response, in the order of `byRespondent`, from an engine with a kernel for that. */
  readonly responseProbability?: ArrayLike<number>;
}

/** What an engine is opened with. */
export interface EngineSetup {
  readonly threads: Threads;
  /** Part of the name of the WebGPU adapter to use. */
  readonly device?: string | undefined;
  /** Lowers the device's own limit on a buffer's size. */
  readonly maxBufferBytes?: number | undefined;
}
