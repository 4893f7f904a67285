import { PROBABILITY_UNITS, type BlockResult } from '../engines/engine.js';
import type { DrawBlock, DrawShape } from '../models/draws.js';

/** What the chains have given since warm-up ended. */
export class Sample {
  readonly blocks: DrawBlock[] = [];
  sweeps = 0;
  /** Kept for each chain. */
  draws = 0;
  /** `[probability][chain]` and `[move][chain]`. Whole numbers, so their sums are exact. */
  private readonly probabilitySums: Float64Array;
  private readonly accepted: Float64Array;

  constructor(
    shape: DrawShape,
    readonly chains: number,
    readonly moves: readonly string[],
    readonly thin: number,
  ) {
    this.probabilitySums = new Float64Array(shape.probabilities * chains);
    this.accepted = new Float64Array(moves.length * chains);
  }

  add(sweeps: number, { draws, probabilitySums, accepted }: BlockResult): void {
    if (draws.draws > 0) this.blocks.push(draws);
    this.sweeps += sweeps;
    this.draws += draws.draws;
    addInto(this.probabilitySums, probabilitySums);
    addInto(this.accepted, accepted);
  }

  /** `[probability][chain]`: each conditional probability's mean over a chain's sweeps. */
  chainProbabilities(): Float64Array {
    const total = this.sweeps * PROBABILITY_UNITS;
    return this.probabilitySums.map((sum) => sum / total);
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
