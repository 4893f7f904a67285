/** Drives an engine's chains: tunes them, advances them in blocks, and collects what they give. */
import {
  MAX_BLOCK_SWEEPS,
  MOVES,
  type Block,
  type BlockResult,
  type Chains,
  type Proposals,
} from '../engines/engine.js';
import type { Model } from '../models/model.js';
import { sweepCost } from './cost.js';
import { Sample, type SampleSize } from './sample.js';
import type { WarmupWindow } from './schedule.js';
import { fitProposals, initialProposals } from './tuning.js';

export interface ChainLayout {
  readonly chains: number;
  readonly superchainSize: number;
}

export interface SamplerOptions extends ChainLayout {
  /** The engine's speed beside one core of `simd`, roughly. It sets the length of a block. */
  readonly speed?: number;
  /** Told how many bytes of shared memory have fallen out of use. */
  readonly onDiscard?: (bytes: number) => Promise<void>;
  readonly signal?: AbortSignal | undefined;
  /** Called after each block, with the number of sweeps made so far. */
  readonly onSweeps?: (sweeps: number) => void;
}

/** The cost of a block at a speed of 1: well under a second, so that a run can be stopped. */
const BLOCK_COST = 4e8;
/** Fewer sweeps than this would not repay bringing a bundle of chains into cache. */
const MIN_BLOCK_SWEEPS = 8;
/** A block's draws are held twice for a moment, so there is a limit to them. */
const BLOCK_DRAW_VALUES = 2 ** 25;

export class Sampler {
  /** Sweeps made so far, of warm-up and sampling together. */
  sweeps = 0;
  private proposals: Proposals[];
  private isTuned = false;

  private constructor(
    private readonly model: Model,
    private readonly chains: Chains,
    private readonly options: SamplerOptions,
  ) {
    this.proposals = model.groups.map((group) =>
      initialProposals(group, options.chains / options.superchainSize),
    );
  }

  static async create(model: Model, chains: Chains, options: SamplerOptions): Promise<Sampler> {
    const sampler = new Sampler(model, chains, options);
    await chains.tune(sampler.proposals);
    return sampler;
  }

  /** Runs one window, or as much of it as ends by `deadline`, and fits the proposals to it. */
  async warmUp(window: WarmupWindow, deadline = Infinity): Promise<void> {
    const { walkOnly, holdPopulation } = window;
    let sweeps = 0;
    for (const length of this.blockLengths(window.sweeps, Infinity)) {
      await this.advance({
        sweeps: length,
        keep: null,
        walkOnly,
        holdPopulation,
        gatherMoments: true,
      });
      sweeps += length;
      if (performance.now() > deadline) break;
    }
    const moments = await this.chains.takeMoments();
    const { superchainSize } = this.options;
    this.proposals = this.model.groups.map((group, index) =>
      fitProposals(group, this.proposals[index], {
        sweeps,
        superchainSize,
        moments: moments[index],
      }),
    );
    await this.chains.tune(this.proposals);
    this.isTuned = true;
    await this.options.onDiscard?.(
      moments.reduce((sum, { sums, products }) => sum + sums.byteLength + products.byteLength, 0),
    );
  }

  createSample(size: SampleSize): Sample {
    return new Sample(this.model.shape, this.options.chains, MOVES, size);
  }

  /** Adds draws to `sample`, with the proposals frozen. Past `deadline`, one draw is enough. */
  async draw(sample: Sample, draws: number, deadline = Infinity): Promise<void> {
    const { thin } = sample;
    for (const sweeps of this.blockLengths(draws * thin, thin)) {
      const keep = { first: thin - 1 - (sample.sweeps % thin), every: thin };
      const result = await this.advance({
        sweeps,
        keep,
        walkOnly: !this.isTuned,
        holdPopulation: false,
        gatherMoments: false,
      });
      this.model.derive(result.draws);
      sample.add(sweeps, result);
      await this.options.onDiscard?.(
        result.probabilitySums.byteLength + (sample.running ? result.draws.reals.byteLength : 0),
      );
      if (sample.draws > 0 && performance.now() > deadline) break;
    }
  }

  private async advance(block: Omit<Block, 'firstSweep'>): Promise<BlockResult> {
    this.options.signal?.throwIfAborted();
    const result = await this.chains.advance({ ...block, firstSweep: this.sweeps });
    this.sweeps += block.sweeps;
    this.options.onSweeps?.(this.sweeps);
    return result;
  }

  /** Cuts a run of sweeps into nearly equal blocks. */
  private blockLengths(sweeps: number, thin: number): number[] {
    const { chains, speed = 1 } = this.options;
    const byCost = Math.max(
      MIN_BLOCK_SWEEPS,
      (speed * BLOCK_COST) / (chains * sweepCost(this.model.data)),
    );
    const byMemory =
      thin * Math.max(1, Math.floor(BLOCK_DRAW_VALUES / (chains * this.model.shape.reals)));
    const count = Math.ceil(sweeps / Math.floor(Math.min(MAX_BLOCK_SWEEPS, byCost, byMemory)));
    const endOf = (index: number): number => Math.round((index * sweeps) / count);
    return Array.from({ length: count }, (_, index) => endOf(index + 1) - endOf(index));
  }
}
