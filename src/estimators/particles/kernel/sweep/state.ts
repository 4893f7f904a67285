/**
 * The job, and the layout of a bundle of four chains. Every array of a bundle holds vectors, as
 * `[entry][unit]`, in the order of `Proposals` and `Moments` in src/engines/engine.ts.
 */
import { element } from './lanes';

export const LOGIT_BOUND: f32 = 20;

@unmanaged
export class Prior {
  alpha: f32;
  beta: f32;
}

/** Respondents or items. */
@unmanaged
export class Side {
  units: i32;
  /** Free coordinates of each unit: 0, 1 or 2. */
  dimensions: i32;
  /** How far the first coordinate's proposals follow the other side's mean logit. */
  levelSlope: f32;
  firstPrior: Prior = new Prior();
  secondPrior: Prior = new Prior();

  /** For each line, where its No and its Yes responses begin in `others`. */
  starts: usize;
  /** For each response, the address of the other side's entry in its table. */
  others: usize;
  /** What the other side's pass needs to know of each unit; rewritten in every sweep. */
  table: usize;
  /** What a move of the whole chain proposes. */
  newLogits: usize;
  newOdds: usize;
  /** Each respondent's, as their own step left it. */
  logLikelihoods: usize;

  // Parts of the bundle in use.
  logits: usize;
  odds: usize;
  sums: usize;
  products: usize;
  location: usize;
  spread: usize;
  step: usize;

  prior(dimension: i32): Prior {
    return dimension === 0 ? this.firstPrior : this.secondPrior;
  }

  /** One entry's vectors in an array, from unit `first` on. */
  plane(array: usize, entry: i32, first: i32): usize {
    return element(array, entry * this.units + first);
  }

  get triangle(): i32 {
    return (this.dimensions * (this.dimensions + 1)) / 2;
  }
}

/** What belongs to each chain as a whole. */
@unmanaged
export class Chains {
  // 0 where there is no such move.
  shiftSpread: f32;
  tiltStep: f32;

  /** Part of the bundle in use. */
  random: usize;
  /** That of the tile in use. */
  baseRateLogit: usize;
}

export const respondents = new Side();
export const items = new Side();
export const chains = new Chains();

let cursor: usize = 0;

function take(vectors: i32): usize {
  const start = cursor;
  cursor = element(cursor, vectors);
  return start;
}

function placeState(side: Side): void {
  side.logits = take(side.dimensions * side.units);
  side.odds = take(side.dimensions * side.units);
  side.sums = take(side.dimensions * side.units);
  side.products = take(side.triangle * side.units);
}

function placeProposals(side: Side): void {
  side.location = take(side.dimensions * side.units);
  side.spread = take(side.triangle * side.units);
  side.step = take(side.triangle * side.units);
}

/**
 * Makes the bundle at this address the one in use. All that sweeps change comes first, and ends
 * where the respondents' proposals begin.
 *
 * @returns The bundle's size in bytes.
 */
export function useBundle(bundle: usize): usize {
  cursor = bundle;
  chains.random = take(4);
  placeState(respondents);
  placeState(items);
  placeProposals(respondents);
  placeProposals(items);
  return cursor - bundle;
}
