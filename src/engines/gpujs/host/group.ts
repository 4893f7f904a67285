import { isFixed, LOGIT_BOUND, type UnitPrior } from '../../../models/beta-prior.js';
import { sumByChain } from './cohort.js';
import { exp, log } from '../../../math/fast-math.js';
import type { Streams } from './streams.js';

/** One value of a group's coordinates in each chain. Arrays are `[dimension][slot]`. */
export interface Coordinates {
  readonly logits: Float64Array;
  /** Kept beside the logits, as priors and kernels want them and a shift need only scale them. */
  readonly odds: Float64Array;
}

export interface GroupPrior {
  readonly units: number;
  /** `[dimension][unit]`. */
  readonly priors: readonly (readonly UnitPrior[])[];
  /** Units whose first coordinates must descend. */
  readonly order: readonly number[];
}

/**
 * A Metropolis step for each unit of a proposal group. A proposer writes `proposed.logits` and
 * starts `logRatios`; `admit` follows; priors and likelihoods add their terms; `decide` ends it.
 */
export class Group implements GroupPrior {
  readonly units: number;
  readonly priors: GroupPrior['priors'];
  readonly order: readonly number[];
  readonly dimensions: number;
  readonly slots: number;
  readonly current: Coordinates;
  readonly proposed: Coordinates;
  /** For each slot, the log acceptance ratio so far. */
  readonly logRatios: Float64Array;
  /** For each slot, 1 if it took the last proposal. */
  readonly moved: Uint8Array;

  constructor(
    { units, priors, order }: GroupPrior,
    readonly chains: number,
  ) {
    this.units = units;
    this.priors = priors;
    this.order = order;
    this.dimensions = priors.length;
    this.slots = units * chains;
    const coordinates = (): Coordinates => ({
      logits: new Float64Array(this.dimensions * this.slots),
      odds: new Float64Array(this.dimensions * this.slots).fill(1),
    });
    this.current = coordinates();
    this.proposed = coordinates();
    this.logRatios = new Float64Array(this.slots);
    this.moved = new Uint8Array(this.slots);
  }

  isFixed(dimension: number, unit: number): boolean {
    return isFixed(this.priors[dimension][unit]);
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
  meanLogits(means: Float64Array, scale: number): void {
    const { chains } = this;
    sumByChain(this.current.logits, this.slots, means.subarray(0, chains));
    for (let chain = 0; chain < chains; chain++) means[chain] *= scale / this.units;
  }

  /** Proposes no change, in a way that is never counted as a move. */
  stay(): void {
    this.proposed.logits.set(this.current.logits);
    this.proposed.odds.set(this.current.odds);
    this.logRatios.fill(-Infinity);
    this.moved.fill(0);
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
    this.keepOrder(accepted);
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

  /**
   * Undoes the moves that would break the order. Neighbours are not independent, so they are settled
   * one at a time, from the top: each against the one above as it now stands, and the one below as
   * it stood. Nothing else in a unit's ratio depends on them, so one pass of a kernel serves all.
   */
  private keepOrder(accepted: Uint32Array): void {
    const { chains, order, moved, current, proposed } = this;
    for (let rank = 0; rank < order.length; rank++) {
      for (let chain = 0; chain < chains; chain++) {
        const slot = order[rank] * chains + chain;
        if (moved[slot] === 0) continue;
        let [ceiling, floor] = [Infinity, -Infinity];
        if (rank > 0) {
          const above = order[rank - 1] * chains + chain;
          ceiling = (moved[above] ? proposed : current).logits[above];
        }
        if (rank + 1 < order.length) floor = current.logits[order[rank + 1] * chains + chain];
        if (proposed.logits[slot] > ceiling || proposed.logits[slot] < floor) {
          moved[slot] = 0;
          accepted[chain]--;
        }
      }
    }
  }
}

/** Arithmetic chooses, exactly, because a branch on a coin's toss is mispredicted half the time. */
export function takeMoved(moved: Uint8Array, current: Float64Array, proposed: Float64Array): void {
  for (let first = 0; first < current.length; first += moved.length) {
    for (let slot = 0; slot < moved.length; slot++) {
      const move = moved[slot];
      current[first + slot] = move * proposed[first + slot] + (1 - move) * current[first + slot];
    }
  }
}
