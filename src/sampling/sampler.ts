/** Drives an engine's chains: tunes them, advances them in blocks, and collects what they give. */
import { drawsSeen, setLatestStretch, stretchAround } from '../diagnostics/running-moments.js';
import {
  keptSweeps,
  MAX_BLOCK_SWEEPS,
  type Block,
  type BlockResult,
  type Chains,
  type Proposals,
} from '../engines/engine.js';
import type { DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import type { Threads } from '../platform/threads.js';
import { sweepCost } from './cost.js';
import { emptySample, every, Sample, type SampleSize } from './sample.js';
import { walkPeriodFor, type WarmupWindow } from './schedule.js';
import { fitProposalsOn, initialProposals } from './tuning.js';

export interface ChainLayout {
  readonly chains: number;
  readonly superchainSize: number;
  /** Where these chains lie in a larger run. Its size, not theirs, decides how work is cut. */
  readonly shard?: { readonly firstChain: number; readonly allChains: number } | null;
}

export interface SamplerOptions extends ChainLayout {
  /** The engine's speed beside one core of `simd`, roughly. It sets the length of a block. */
  readonly speed?: number;
  /** Awaited before each block, when the state is fit to be saved. It may throw, to stop the run. */
  readonly beforeBlock?: () => Promise<void>;
  /** Called after each block, with the number of sweeps made so far, and its draws. */
  readonly onSweeps?: (sweeps: number, draws: DrawBlock) => void;
  /** They fit the proposals, and are told of shared memory that has fallen out of use. */
  readonly threads?: Threads;
}

/** Plain data, which a checkpoint holds. */
export interface SamplerState {
  /** Made so far, of warm-up and sampling together. */
  sweeps: number;
  /** Made by a call of `warmUp` or `draw` that did not finish. The same call goes on from there. */
  sweepsInCall: number;
  proposals: Proposals[];
  isTuned: boolean;
}

/** Draws kept from warm-up, and for each, how many sweeps had been made by then. */
export interface WarmupDraws {
  readonly blocks: DrawBlock[];
  readonly sweeps: number[];
}

/** The cost of a block at a speed of 1: well under a second, so that a run can be stopped. */
const BLOCK_COST = 4e8;
/** Fewer sweeps than this would not repay bringing a bundle of chains into cache. */
const MIN_BLOCK_SWEEPS = 8;
/** A block's draws are held twice for a moment, so there is a limit to them. */
const BLOCK_DRAW_VALUES = 2 ** 25;

export function initialSamplerState(
  model: Model,
  { chains, superchainSize }: ChainLayout,
): SamplerState {
  const proposals = model.groups.map((group) => initialProposals(group, chains / superchainSize));
  return { sweeps: 0, sweepsInCall: 0, proposals, isTuned: false };
}

const NEVER = (): boolean => false;

export class Sampler {
  private constructor(
    private readonly model: Model,
    private readonly chains: Chains,
    private readonly options: SamplerOptions,
    private readonly state: SamplerState,
  ) {}

  /** The sampler keeps `state` up to date. */
  static async create(
    model: Model,
    chains: Chains,
    options: SamplerOptions,
    state = initialSamplerState(model, options),
  ): Promise<Sampler> {
    await chains.tune(state.proposals);
    return new Sampler(model, chains, options, state);
  }

  /** Runs one window, or as much of it as ends before it is late, and fits the proposals to it. */
  async warmUp(
    window: WarmupWindow,
    isLate = NEVER,
    kept?: WarmupDraws & { readonly thin: number },
  ): Promise<void> {
    const { state } = this;
    const { walkOnly, holdPopulation } = window;
    for (const sweeps of this.blocksLeft(window.sweeps, kept?.thin ?? Infinity)) {
      const block = {
        firstSweep: state.sweeps,
        sweeps,
        keep: kept ? every(kept.thin, state.sweeps) : null,
        walkPeriod: walkOnly ? 1 : walkPeriodFor(this.model),
        holdPopulation,
        gatherMoments: true,
      };
      const { draws } = await this.advance(block);
      if (kept && draws.draws > 0) {
        kept.blocks.push(draws);
        kept.sweeps.push(...keptSweeps(block).map((sweep) => block.firstSweep + sweep + 1));
      }
      if (isLate()) break;
    }

    const moments = await this.chains.takeMoments();
    const { superchainSize, threads } = this.options;
    const fitting = this.model.groups.map((group, index) =>
      fitProposalsOn(threads, group, state.proposals[index], {
        sweeps: state.sweepsInCall,
        superchainSize,
        moments: moments[index],
      }),
    );
    state.proposals = await Promise.all(fitting);
    state.isTuned = true;
    state.sweepsInCall = 0;
    await this.chains.tune(state.proposals);
    await this.options.threads?.discard(
      moments.reduce((sum, { sums, products }) => sum + sums.byteLength + products.byteLength, 0),
    );
  }

  createSample(size: SampleSize): Sample {
    return new Sample(emptySample(this.model, this.options.chains, allChains(this.options), size));
  }

  /** Adds draws to `sample`, with the proposals frozen. Once it is late, one draw is enough. */
  async draw(sample: Sample, draws: number, isLate = NEVER): Promise<void> {
    const { state } = this;
    const { running, keepEvery } = sample.state;
    // An engine would accumulate draws that are not aligned.
    const isStreamed = running !== null && !!this.chains.readStretch && !this.model.align;
    const period = sample.thin * (isStreamed ? keepEvery : 1);
    for (const sweeps of this.blocksLeft(draws * sample.thin, period)) {
      const block = isStreamed
        ? sample.nextStreamedBlock(sweeps, running)
        : sample.nextBlock(sweeps);
      const result = await this.advance({
        ...block,
        firstSweep: state.sweeps,
        walkPeriod: state.isTuned ? walkPeriodFor(this.model) : 1,
        holdPopulation: false,
        gatherMoments: false,
      });
      sample.add(block, result);
      if (isStreamed && stretchAround(running, sample.draws).first === sample.draws)
        await this.catchUp(sample);
      await this.options.threads?.discard(
        result.probabilitySums.byteLength +
          (running && !isStreamed ? result.draws.reals.byteLength : 0),
      );
      if (!isLate()) continue;
      if (sample.draws > 0) break;
      if (sample.thin - sample.sweeps > MAX_BLOCK_SWEEPS) {
        throw new InputError(
          `--time-limit ran out before the first draw, which takes ${sample.thin} sweeps. Raise it, or lower --thin.`,
        );
      }
    }
    state.sweepsInCall = 0;
    await this.catchUp(sample);
  }

  /** Brings `sample` the moments that only the engine has so far. When it does changes no result. */
  async catchUp({ state: { running }, draws }: Sample): Promise<void> {
    if (running && this.chains.readStretch && drawsSeen(running) < draws)
      setLatestStretch(running, draws, await this.chains.readStretch());
  }

  private async advance(block: Block): Promise<BlockResult> {
    await this.options.beforeBlock?.();
    const result = await this.chains.advance(block);
    this.model.align?.(result.draws);
    this.state.sweeps += block.sweeps;
    this.state.sweepsInCall += block.sweeps;
    this.options.onSweeps?.(this.state.sweeps, result.draws);
    return result;
  }

  /**
   * Cuts a call's sweeps into nearly equal blocks, and gives the lengths of those still to run. If
   * the caller runs only part of one, the rest comes next.
   * @param period One sweep in this many hands back a draw.
   */
  private *blocksLeft(sweeps: number, period: number): Generator<number> {
    const chains = allChains(this.options);
    const byCost = Math.max(
      MIN_BLOCK_SWEEPS,
      ((this.options.speed ?? 1) * BLOCK_COST) / (chains * sweepCost(this.model.data)),
    );
    const byMemory =
      period * Math.max(1, Math.floor(BLOCK_DRAW_VALUES / (chains * this.model.shape.reals)));
    const count = Math.ceil(sweeps / Math.floor(Math.min(MAX_BLOCK_SWEEPS, byCost, byMemory)));
    for (let block = 1; block <= count; block++) {
      const end = Math.round((block * sweeps) / count);
      while (this.state.sweepsInCall < end) yield end - this.state.sweepsInCall;
    }
  }
}

/** A chain's number in the whole run, from 1, by its index among these. */
export function chainNumber({ shard }: ChainLayout, chain: number): number {
  return (shard?.firstChain ?? 0) + chain + 1;
}

export function allChains({ chains, shard }: ChainLayout): number {
  return shard?.allChains ?? chains;
}
