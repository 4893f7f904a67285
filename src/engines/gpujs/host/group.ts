import { LOGIT_BOUND } from '../../../models/beta-prior.js';
import { sumByChain } from './cohort.js';
import { exp, log } from './fast-math.js';
import type { Streams } from './streams.js';

/** One value of a group's coordinates in each chain. Arrays are `[dimension][slot]`. */
export interface Coordinates {
  readonly logits: Float64Array;
  /** Kept beside the logits, as priors and kernels want them and a shift need only scale them. */
  readonly odds: Float64Array;
}

/**
 * A Metropolis step for each unit of a proposal group. A proposer writes `proposed.logits` and
 * starts `logRatios`; `admit` follows; priors and likelihoods add their terms; `decide` ends it.
 */
export class Group {
  readonly slots: number;
  readonly current: Coordinates;
  readonly proposed: Coordinates;
  /** For each slot, the log acceptance ratio so far. */
  readonly logRatios: Float64Array;
  /** For each slot, 1 if it took the last proposal. */
  readonly moved: Uint8Array;

  constructor(
    readonly units: number,
    readonly dimensions: number,
    readonly chains: number,
  ) {
    this.slots = units * chains;
    const coordinates = (): Coordinates => ({
      logits: new Float64Array(dimensions * this.slots),
      odds: new Float64Array(dimensions * this.slots).fill(1),
    });
    this.current = coordinates();
    this.proposed = coordinates();
    this.logRatios = new Float64Array(this.slots);
    this.moved = new Uint8Array(this.slots);
  }

  /** Sets one chain's coordinates, from `[dimension][unit]`. */
  place(which: 'current' | 'proposed', chain: number, values: ArrayLike<number>): void {
    const { logits, odds } = this[which];
    for (let entry = 0; entry < this.dimensions * this.units; entry++) {
      logits[entry * this.chains + chain] = values[entry];
      odds[entry * this.chains + chain] = exp(values[entry]);
    }
  }

  /** Writes each chain's mean of the first coordinate at the start of `means`. */
  meanLogits(means: Float64Array): void {
    const { chains } = this;
    sumByChain(this.current.logits, this.slots, means.subarray(0, chains));
    for (let chain = 0; chain < chains; chain++) means[chain] /= this.units;
  }

  /** Fills in the proposed odds. A logit beyond the bound is rejected, and no kernel sees it. */
  admit(): void {
    const { current, logRatios, slots } = this;
    const { logits, odds } = this.proposed;
    for (let index = 0; index < logits.length; index++) {
      if (!(Math.abs(logits[index]) <= LOGIT_BOUND)) {
        logits[index] = current.logits[index];
        logRatios[index % slots] = -Infinity;
      }
      odds[index] = exp(logits[index]);
    }
  }

  /** Accepts or rejects each proposal, and adds to each chain's count. */
  decide(streams: Streams, accepted: Uint32Array): void {
    this.chooseMoves(streams, accepted);
    takeMoved(this.moved, this.current.logits, this.proposed.logits);
    takeMoved(this.moved, this.current.odds, this.proposed.odds);
  }

  private chooseMoves(streams: Streams, accepted: Uint32Array): void {
    const { chains, slots, logRatios, moved } = this;
    for (let first = 0; first < slots; first += chains) {
      for (let chain = 0; chain < chains; chain++) {
        const move = Number(log(streams.uniform(chain)) < logRatios[first + chain]);
        moved[first + chain] = move;
        accepted[chain] += move;
      }
    }
  }
}

/** Arithmetic chooses, exactly, because a branch on a coin's toss is mispredicted half the time. */
function takeMoved(moved: Uint8Array, current: Float64Array, proposed: Float64Array): void {
  for (let first = 0; first < current.length; first += moved.length) {
    for (let slot = 0; slot < moved.length; slot++) {
      const move = moved[slot];
      current[first + slot] = move * proposed[first + slot] + (1 - move) * current[first + slot];
    }
  }
}
