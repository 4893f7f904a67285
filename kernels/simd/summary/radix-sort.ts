/** A least-significant-digit radix sort of entries by their keys. */
import { ENTRY, keyAt } from './entries';
import { VECTOR } from './vectors';

/** Wider digits scatter to more places than the caches hold. */
const WIDEST_DIGIT = 13;
const COUNTER: usize = 4;
const COUNTERS_SIZE = (<i32>COUNTER) << WIDEST_DIGIT;

const COUNTERS = memory.data(COUNTERS_SIZE, 16);

/** Sorts `count` entries, using `spare` as well. Returns whichever of the two holds the result. */
export function radixSort(entries: usize, spare: usize, count: i32): usize {
  const size = <usize>count * ENTRY;
  let lowest = i32x4.splat(keyAt(entries + size - ENTRY));
  let highest = lowest;
  for (let at = entries; at + ENTRY < entries + size; at += VECTOR) {
    lowest = i32x4.min_u(lowest, v128.load(at));
    highest = i32x4.max_u(highest, v128.load(at));
  }
  const origin = min<u32>(i32x4.extract_lane(lowest, 1), i32x4.extract_lane(lowest, 3));
  const range = max<u32>(i32x4.extract_lane(highest, 1), i32x4.extract_lane(highest, 3)) - origin;

  // A posterior seldom spans many powers of two, so two digits usually cover the keys' range.
  const bits = max<i32>(32 - clz(range), 1);
  const widest = min(WIDEST_DIGIT, 32 - clz(count));
  const passes = (bits + widest - 1) / widest;
  const width = (bits + passes - 1) / passes;
  for (let shift = 0; shift < bits; shift += width) {
    sortByDigit(entries, spare, size, origin, shift, (1 << width) - 1);
    const sorted = spare;
    spare = entries;
    entries = sorted;
  }
  return entries;
}

function sortByDigit(
  source: usize,
  target: usize,
  size: usize,
  origin: u32,
  shift: u32,
  mask: u32,
): void {
  const end = source + size;
  const countersSize = <usize>(mask + 1) * COUNTER;
  memory.fill(COUNTERS, 0, countersSize);
  for (let at = source; at < end; at += ENTRY) {
    const counter = <usize>(((keyAt(at) - origin) >> shift) & mask) * COUNTER;
    store<usize>(counter, load<usize>(counter, COUNTERS) + ENTRY, COUNTERS);
  }
  for (let counter: usize = 0; counter < countersSize; counter += COUNTER) {
    const bucketSize = load<usize>(counter, COUNTERS);
    store<usize>(counter, target, COUNTERS);
    target += bucketSize;
  }
  for (let at = source; at < end; at += ENTRY) {
    const counter = <usize>(((keyAt(at) - origin) >> shift) & mask) * COUNTER;
    const place = load<usize>(counter, COUNTERS);
    store<usize>(counter, place + ENTRY, COUNTERS);
    store<u64>(place, load<u64>(at));
  }
}
