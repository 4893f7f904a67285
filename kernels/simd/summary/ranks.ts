/**
 * Rank normalisation and folding (Vehtari et al. 2021, sections 4.1 and 4.2). Tied draws share
 * their average rank. Metropolis draws tie at random, so no loop here branches on the data.
 */
import {
  addressAt,
  ENTRY,
  entry,
  GROUP,
  groupAddresses,
  groupKeys,
  storeGroup,
  valuesOf,
} from './entries';
import { BEYOND, DISTANCE, mergeOutwards } from './merge';
import { lowerNormalQuantile } from './normal-quantile';
import { SortedDraws } from './sorted-draws';
import { addressOf, highPair, LANES, lowPair, VECTOR } from './vectors';

/** Takes the scores of the entries that fill out the last group. */
const DISCARD = memory.data(4, 4);

export class Ranks {
  /** The normal score of a run of ties, by the sum of its first and last positions. */
  private readonly scores: StaticArray<f32>;
  /** Each sorted draw's distance from the median, with a margin at either end. */
  private readonly distances: usize;

  constructor(private readonly count: i32) {
    const scores = new StaticArray<f32>(2 * (count + LANES));
    for (let sum = 0; sum < count; sum++) {
      const rank = 1 + <f64>sum / 2;
      const score = <f32>lowerNormalQuantile((rank - 3.0 / 8) / (<f64>count + 1.0 / 4));
      unchecked((scores[2 * (count - 1) - sum] = -score));
      unchecked((scores[sum] = score));
    }
    this.scores = scores;
    this.distances = addressOf(new StaticArray<u64>(count + 2 * LANES)) + VECTOR;
  }

  /** Replaces each draw, where it lies in its chain, with the normal score of its rank. */
  normalize(sorted: SortedDraws): void {
    const end = sorted.entries + <usize>this.count * ENTRY;
    const zero = i32x4.splat(0);
    const stride = i32x4.splat(LANES);
    let positions = i32x4(0, 1, 2, 3);
    let firsts = zero;
    let earlier = zero;
    let at = sorted.entries;
    let target = sorted.spare;
    do {
      const keys = groupKeys(at);
      const isTied = i32x4.eq(keys, v128.shuffle<u32>(earlier, keys, 3, 4, 5, 6));
      firsts = runningMaximum(firsts, v128.andnot(positions, isTied));
      storeGroup(target, firsts, groupAddresses(at));
      earlier = keys;
      positions = i32x4.add(positions, stride);
      at += GROUP;
      target += GROUP;
    } while (at < end);
    this.writeScores(sorted.spare);
  }

  /**
   * The same for the draws' distances from the median. Those on either side of it are in order
   * already, so merging outwards saves a second sort.
   */
  normalizeFolded(sorted: SortedDraws, median: f64): void {
    this.findDistances(sorted.entries, median);
    const ranked = sorted.spare;
    const end = ranked + <usize>this.count * ENTRY;
    const centre = this.distances + <usize>sorted.countBelow(median) * DISTANCE;
    mergeOutwards(this.distances, <usize>this.count * DISTANCE, centre, ranked);

    // Entries and distances are the same size, so one offset leads from either to the other.
    const toEntry = sorted.entries - this.distances;
    let previous = BEYOND;
    let first = 0;
    for (let at = ranked, position = 0; at < end; at += ENTRY, position++) {
      const source = load<usize>(at);
      const distance = load<i64>(source);
      first = select(first, position, distance == previous);
      previous = distance;
      store<u64>(at, entry(first, addressAt(source + toEntry)));
    }
    this.writeScores(ranked);
  }

  private findDistances(entries: usize, median: f64): void {
    const distances = this.distances;
    const size = <usize>this.count * ENTRY;
    const centre = f64x2.splat(median);
    let offset: usize = 0;
    do {
      const values = valuesOf(groupKeys(entries + offset));
      v128.store(distances + offset, f64x2.abs(f64x2.sub(lowPair(values), centre)));
      v128.store(distances + offset, f64x2.abs(f64x2.sub(highPair(values), centre)), VECTOR);
      offset += GROUP;
    } while (offset < size);
    store<i64>(distances - DISTANCE, BEYOND);
    store<i64>(distances + size, BEYOND);
  }

  /**
   * Works backwards, to learn where each run of ties ends.
   * @param ranked Entries in order, each keyed by the first position of its run.
   */
  private writeScores(ranked: usize): void {
    const count = this.count;
    const scores = this.scores;
    for (let position = count; position < count + LANES; position++) {
      store<u64>(ranked + <usize>position * ENTRY, entry(position, DISCARD));
    }
    const lastGroup = (count - 1) / LANES;
    const stride = i32x4.splat(LANES);
    let positions = i32x4.add(i32x4.splat(lastGroup * LANES), i32x4(0, 1, 2, 3));
    let lasts = i32x4.splat(-1);
    let later = lasts;
    let at = ranked + <usize>lastGroup * GROUP;
    do {
      const firsts = groupKeys(at);
      const isTied = i32x4.eq(firsts, v128.shuffle<u32>(firsts, later, 1, 2, 3, 4));
      lasts = runningMinimumBackwards(lasts, v128.or(positions, isTied));
      const sums = i32x4.add(firsts, lasts);
      // All loads come before the stores, as in the radix sort.
      const score0 = unchecked(scores[i32x4.extract_lane(sums, 0)]);
      const score1 = unchecked(scores[i32x4.extract_lane(sums, 1)]);
      const score2 = unchecked(scores[i32x4.extract_lane(sums, 2)]);
      const score3 = unchecked(scores[i32x4.extract_lane(sums, 3)]);
      const addresses = groupAddresses(at);
      store<f32>(i32x4.extract_lane(addresses, 0), score0);
      store<f32>(i32x4.extract_lane(addresses, 1), score1);
      store<f32>(i32x4.extract_lane(addresses, 2), score2);
      store<f32>(i32x4.extract_lane(addresses, 3), score3);
      later = firsts;
      positions = i32x4.sub(positions, stride);
      at -= GROUP;
    } while (at >= ranked);
  }
}

/** Each lane's maximum with the lanes before it, carrying on from the previous result. */
function runningMaximum(previous: v128, values: v128): v128 {
  const pairs = i32x4.max_u(values, v128.shuffle<u32>(values, values, 0, 0, 1, 2));
  const all = i32x4.max_u(pairs, v128.shuffle<u32>(pairs, pairs, 0, 0, 0, 1));
  return i32x4.max_u(all, v128.shuffle<u32>(previous, previous, 3, 3, 3, 3));
}

/** Each lane's unsigned minimum with the lanes after it, carrying on from the previous result. */
function runningMinimumBackwards(previous: v128, values: v128): v128 {
  const pairs = i32x4.min_u(values, v128.shuffle<u32>(values, values, 1, 2, 3, 3));
  const all = i32x4.min_u(pairs, v128.shuffle<u32>(pairs, pairs, 2, 3, 3, 3));
  return i32x4.min_u(all, v128.shuffle<u32>(previous, previous, 0, 0, 0, 0));
}
