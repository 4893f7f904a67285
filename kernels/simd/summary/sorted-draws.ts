/** The draws in ascending order: the one sort that serves quantiles, ranks and folded ranks. */
import { Chains } from './chains';
import { addressAt, ENTRY, keyAt, keysOf, storeGroup, valuesOf } from './entries';
import { radixSort } from './radix-sort';
import { addressOf, LANES, VECTOR } from './vectors';

export class SortedDraws {
  count: i32 = 0;
  entries: usize;
  /** As much room again, free for others to use between sorts. */
  spare: usize;

  constructor(capacity: i32) {
    // Loops write whole groups, and read one group ahead.
    this.entries = addressOf(new StaticArray<u64>(capacity + 2 * LANES));
    this.spare = addressOf(new StaticArray<u64>(capacity + 2 * LANES));
  }

  /** Sorts every draw: those in `halves`, and the middle draws of `whole` that splitting left out. */
  sort(whole: Chains, halves: Chains): void {
    this.count = 0;
    this.append(halves, 0, halves.draws);
    if (whole.draws % 2 == 1) this.append(whole, whole.draws / 2, 1);
    if (radixSort(this.entries, this.spare, this.count) == this.spare) {
      const sorted = this.spare;
      this.spare = this.entries;
      this.entries = sorted;
    }
  }

  /** Forgets the draws that are not in `chains`. */
  keepOnly(chains: Chains): void {
    if (this.count == chains.count * chains.draws) return;
    const start = chains.values;
    const size = chains.address(chains.bundles, 0) - start;
    const end = this.entries + <usize>this.count * ENTRY;
    let kept = this.entries;
    for (let at = kept; at < end; at += ENTRY) {
      store<u64>(kept, load<u64>(at));
      if (addressAt(at) - start < size) kept += ENTRY;
    }
    this.count = chains.count * chains.draws;
  }

  value(index: i32): f64 {
    const key = keyAt(this.entries + <usize>index * ENTRY);
    return f32x4.extract_lane(valuesOf(i32x4.splat(key)), 0);
  }

  countBelow(limit: f64): i32 {
    let low = 0;
    let high = this.count;
    while (low < high) {
      const middle = (low + high) / 2;
      if (this.value(middle) < limit) low = middle + 1;
      else high = middle;
    }
    return low;
  }

  /** Type 7 of Hyndman & Fan (1996), rounded as R rounds it, since draws are compared with it. */
  quantile(probability: f64): f64 {
    const position = 1 + <f64>(this.count - 1) * probability;
    const below = this.value(<i32>floor(position) - 1);
    const above = this.value(<i32>ceil(position) - 1);
    const weight = position - floor(position);
    return below == above ? below : (1 - weight) * below + weight * above;
  }

  /** NaN sorts to one end or the other, by its sign bit. */
  hasNaN(): bool {
    return isNaN(this.value(0)) || isNaN(this.value(this.count - 1));
  }

  /** Infinite, or constant to within posterior's tolerance: then only ranks mean anything. */
  isDegenerate(): bool {
    const range = this.value(this.count - 1) - this.value(0);
    return !isFinite(range) || range < f64.EPSILON;
  }

  private append(chains: Chains, firstDraw: i32, draws: i32): void {
    let target = this.entries + <usize>this.count * ENTRY;
    for (let bundle = 0; bundle < chains.bundles; bundle++) {
      // Entries for padding lanes are overwritten by the next draw's.
      const step = <usize>min(LANES, chains.count - bundle * LANES) * ENTRY;
      const start = chains.address(bundle, firstDraw);
      const end = start + <usize>draws * VECTOR;
      const stride = i32x4.splat(<i32>VECTOR);
      let addresses = i32x4.add(i32x4.splat(<i32>start), i32x4(0, 4, 8, 12));
      for (let at = start; at < end; at += VECTOR) {
        storeGroup(target, keysOf(v128.load(at)), addresses);
        addresses = i32x4.add(addresses, stride);
        target += step;
      }
    }
    this.count += chains.count * draws;
  }
}
