/**
 * Rank normalisation and folding (Vehtari et al. 2021, sections 4.1 and 4.2). Metropolis draws tie
 * at random, so these loops select instead of branching.
 */
import { addressAt, ENTRY, entry, keyAt, valueOf } from './entries';
import { lowerNormalQuantile } from './normal-quantile';
import { SortedDraws } from './sorted-draws';
import { addressOf } from './vectors';

/** Compares above the bits of any distance. */
const BEYOND = u64.MAX_VALUE;

export class Ranks {
  /** The normal score of a run of ties, by the sum of its first and last positions. */
  private readonly scores: StaticArray<f32>;
  /** Each sorted draw's distance from the median, with `BEYOND` at either end. */
  private readonly distances: usize;

  constructor(private readonly count: i32) {
    const scores = new StaticArray<f32>(2 * count);
    for (let sum = 0; sum < count; sum++) {
      const rank = 1 + <f64>sum / 2;
      const score = <f32>lowerNormalQuantile((rank - 0.375) / (<f64>count + 0.25));
      scores[2 * (count - 1) - sum] = -score;
      scores[sum] = score;
    }
    this.scores = scores;
    const distances = new StaticArray<u64>(count + 2);
    distances.fill(BEYOND);
    this.distances = addressOf(distances) + sizeof<f64>();
  }

  /** Replaces each draw, where it lies in its chain, with the normal score of its rank. */
  normalize(sorted: SortedDraws): void {
    const entries = sorted.entries;
    const ranked = sorted.spare;
    const count = this.count;
    let previous = keyAt(entries);
    let first = 0;
    for (let position = 0; position < count; position++) {
      const offset = <usize>position * ENTRY;
      const key = keyAt(entries + offset);
      first = select(first, position, key == previous);
      previous = key;
      store<u64>(ranked + offset, entry(first, addressAt(entries + offset)));
    }
    this.writeScores(ranked);
  }

  /**
   * The same for the draws' distances from the median. Those on either side of it are in order
   * already, so merging outwards saves a second sort.
   */
  normalizeFolded(sorted: SortedDraws, median: f64): void {
    const entries = sorted.entries;
    const ranked = sorted.spare;
    const distances = this.distances;
    const count = this.count;
    let right: usize = 0;
    for (let offset: usize = 0; offset < <usize>count * ENTRY; offset += ENTRY) {
      const difference = valueOf(keyAt(entries + offset)) - median;
      store<f64>(distances + offset, abs(difference));
      if (difference < 0) right += ENTRY;
    }

    let left = right - ENTRY;
    let previous = BEYOND;
    let first = 0;
    for (let position = 0; position < count; position++) {
      // The bits of floats that are not negative compare as the floats do.
      const leftDistance = load<u64>(distances + left);
      const rightDistance = load<u64>(distances + right);
      const goesLeft = leftDistance < rightDistance;
      const distance = select(leftDistance, rightDistance, goesLeft);
      const offset = select(left, right, goesLeft);
      left = select(left - ENTRY, left, goesLeft);
      right = select(right, right + ENTRY, goesLeft);
      first = select(first, position, distance == previous);
      previous = distance;
      store<u64>(ranked + <usize>position * ENTRY, entry(first, addressAt(entries + offset)));
    }
    this.writeScores(ranked);
  }

  /** @param ranked Entries in order, each keyed by the first position of its run of ties. */
  private writeScores(ranked: usize): void {
    const scores = this.scores;
    let following = -1;
    let last = 0;
    for (let position = this.count - 1; position >= 0; position--) {
      const at = ranked + <usize>position * ENTRY;
      const first = <i32>keyAt(at);
      last = select(last, position, first == following);
      following = first;
      store<f32>(addressAt(at), unchecked(scores[first + last]));
    }
  }
}
