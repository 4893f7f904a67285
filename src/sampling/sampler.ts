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
import { Sample } from './sample.js';
import type { WarmupWindow } from './schedule.js';
import { fitProposals, initialProposals } from './tuning.js';

export interface ChainLayout {
  readonly chains: number;
  readonly superchainSize: number;
}

export interface Observer {
  readonly signal?: AbortSignal | undefined;
  /** Called after each block, with the number of sweeps made so far. */
  readonly onSweeps?: (sweeps: number) => void;
}

/** The cost of a block over all chains: well under a second of one core, so that it can be stopped. */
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
    private readonly layout: ChainLayout,
    private readonly observer: Observer,
  ) {
    this.proposals = model.groups.map((group) =>
      initialProposals(group, layout.chains / layout.superchainSize),
    );
  }

  static async create(
    model: Model,
    chains: Chains,
    layout: ChainLayout,
    observer: Observer = {},
  ): Promise<Sampler> {
    const sampler = new Sampler(model, chains, layout, observer);
    await chains.tune(sampler.proposals);
    return sampler;
  }

  async warmUp({ sweeps, walkOnly, holdPopulation }: WarmupWindow): Promise<void> {
    for (const length of this.blockLengths(sweeps, Infinity)) {
      await this.advance({
        sweeps: length,
        keep: null,
        walkOnly,
        holdPopulation,
        gatherMoments: true,
      });
    }
    const moments = await this.chains.takeMoments();
    const { superchainSize } = this.layout;
    this.proposals = this.model.groups.map((group, index) =>
      fitProposals(group, this.proposals[index], {
        sweeps,
        superchainSize,
        moments: moments[index],
      }),
    );
    await this.chains.tune(this.proposals);
    this.isTuned = true;
  }

  createSample(thin: number): Sample {
    return new Sample(this.model.shape, this.layout.chains, MOVES, thin);
  }

  /** Adds `draws` draws of each chain to `sample`, with the proposals frozen. */
  async draw(sample: Sample, draws: number): Promise<void> {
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
    }
  }

  private async advance(block: Omit<Block, 'firstSweep'>): Promise<BlockResult> {
    this.observer.signal?.throwIfAborted();
    const result = await this.chains.advance({ ...block, firstSweep: this.sweeps });
    this.sweeps += block.sweeps;
    this.observer.onSweeps?.(this.sweeps);
    return result;
  }

  /** Cuts a run of sweeps into nearly equal blocks. */
  private blockLengths(sweeps: number, thin: number): number[] {
    const { chains } = this.layout;
    const byCost = Math.max(MIN_BLOCK_SWEEPS, BLOCK_COST / (chains * sweepCost(this.model.data)));
    const byMemory =
      thin * Math.max(1, Math.floor(BLOCK_DRAW_VALUES / (chains * this.model.shape.reals)));
    const count = Math.ceil(sweeps / Math.floor(Math.min(MAX_BLOCK_SWEEPS, byCost, byMemory)));
    const endOf = (index: number): number => Math.round((index * sweeps) / count);
    return Array.from({ length: count }, (_, index) => endOf(index + 1) - endOf(index));
  }
}
