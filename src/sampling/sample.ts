import type { Evidence } from '../diagnostics/assess.js';
import { RunningMoments } from '../diagnostics/running-moments.js';
import { stretchesPerChain } from '../diagnostics/streamed-summaries.js';
import { PROBABILITY_UNITS, type BlockResult } from '../engines/engine.js';
import { thinBlock, type DrawBlock, type DrawShape } from '../models/draws.js';

export interface SampleSize {
  /** Planned for each chain. A sample that is kept whole can go on past them. */
  readonly draws: number;
  readonly thin: number;
  /** The most draws of each chain that memory holds. */
  readonly room: number;
}

/** What the chains have given since warm-up ended. */
export class Sample implements Evidence {
  readonly blocks: DrawBlock[] = [];
  readonly running: RunningMoments | null;
  readonly thin: number;
  /** One draw in this many is in `blocks`. */
  private readonly keepEvery: number;
  sweeps = 0;
  /** Made by each chain. */
  draws = 0;
  /** `[probability][chain]` and `[move][chain]`. Whole numbers, so their sums are exact. */
  private readonly probabilitySums: Float64Array;
  private readonly accepted: Float64Array;

  constructor(
    shape: DrawShape,
    readonly chains: number,
    readonly moves: readonly string[],
    { draws, thin, room }: SampleSize,
  ) {
    this.thin = thin;
    this.keepEvery = Math.max(1, Math.ceil(draws / room));
    this.running =
      draws > room
        ? new RunningMoments(shape.reals, chains, draws, stretchesPerChain(chains))
        : null;
    this.probabilitySums = new Float64Array(shape.probabilities * chains);
    this.accepted = new Float64Array(moves.length * chains);
  }

  add(sweeps: number, { draws, probabilitySums, accepted }: BlockResult): void {
    const { running, keepEvery } = this;
    running?.add(draws);
    const kept = running
      ? thinBlock(draws, (keepEvery - (this.draws % keepEvery)) % keepEvery, keepEvery)
      : draws;
    if (kept.draws > 0) this.blocks.push(kept);
    this.sweeps += sweeps;
    this.draws += draws.draws;
    addInto(this.probabilitySums, probabilitySums);
    addInto(this.accepted, accepted);
  }

  chainProbabilities(): Float32Array {
    const total = this.sweeps * PROBABILITY_UNITS;
    return new Float32Array(this.probabilitySums).map((sum) => sum / total);
  }

  /** Each conditional probability's mean over all sweeps of all chains. */
  probabilities(): Float64Array {
    return this.meanOverChains(this.probabilitySums, this.sweeps * PROBABILITY_UNITS);
  }

  /** For each move, its accepted proposals in an average sweep of an average chain. */
  acceptedPerSweep(): Float64Array {
    return this.meanOverChains(this.accepted, this.sweeps);
  }

  private meanOverChains(sums: Float64Array, divisor: number): Float64Array {
    const { chains } = this;
    return Float64Array.from({ length: sums.length / chains }, (_, row) => {
      let total = 0;
      for (let chain = 0; chain < chains; chain++) total += sums[row * chains + chain];
      return total / (chains * divisor);
    });
  }
}

function addInto(totals: Float64Array, counts: Uint32Array): void {
  for (let index = 0; index < counts.length; index++) totals[index] += counts[index];
}
