/**
 * A least-significant-digit radix sort of entries by their keys.
 *
 * Its loops read a group of entries before they write any. Where speculative store bypass is turned
 * off, as on many servers, a load waits for the address of every store before it.
 */
import { ENTRY, entry, GROUP, groupKeys, keyAt } from './entries';
import { VECTOR } from './vectors';

/** Wider digits scatter to more places than the caches hold. */
const WIDEST_DIGIT = 13;
const COUNTER: usize = 4;
const COUNTERS = memory.data((<i32>COUNTER) << WIDEST_DIGIT, 16);

/**
 * Sorts `count` entries, using `spare` as well, and returns whichever of the two holds the result.
 * Both need room for two groups more.
 */
export function radixSort(entries: usize, spare: usize, count: i32): usize {
  const size = <usize>count * ENTRY;
  let lowest = i32x4.splat(keyAt(entries + size - ENTRY));
  let highest = lowest;
  for (let at = entries; at + ENTRY < entries + size; at += VECTOR) {
    lowest = i32x4.min_u(lowest, v128.load(at));
    highest = i32x4.max_u(highest, v128.load(at));
  }
  const least = min<u32>(i32x4.extract_lane(lowest, 1), i32x4.extract_lane(lowest, 3));
  const greatest = max<u32>(i32x4.extract_lane(highest, 1), i32x4.extract_lane(highest, 3));
  // The sort is stable, so what fills out the last group stays last.
  for (let offset: usize = 0; offset < GROUP; offset += ENTRY) {
    store<u64>(entries + size + offset, entry(greatest, 0));
  }

  // A posterior seldom spans many powers of two, so two digits usually cover the keys' range.
  const bits = max<i32>(32 - clz(greatest - least), 1);
  const widest = min(WIDEST_DIGIT, 32 - clz(count));
  const passes = (bits + widest - 1) / widest;
  const width = (bits + passes - 1) / passes;
  for (let shift = 0; shift < bits; shift += width) {
    const mask = (1 << width) - 1;
    countDigits(entries, entries + size, least, shift, mask);
    placeBuckets(spare, mask + 1);
    scatter(entries, entries + size, least, shift, mask);
    const sorted = spare;
    spare = entries;
    entries = sorted;
  }
  return entries;
}

/** For each entry of a group, where its digit's counter lies among the counters. */
function countersOf(at: usize, least: u32, shift: i32, mask: i32): v128 {
  const shifted = i32x4.shr_u(i32x4.sub(groupKeys(at), i32x4.splat(least)), shift);
  return i32x4.shl(v128.and(shifted, i32x4.splat(mask)), 2);
}

/** Moves a counter on by one entry, and returns what it held. */
function advance(counter: usize): usize {
  const held = load<usize>(counter, COUNTERS);
  store<usize>(counter, held + ENTRY, COUNTERS);
  return held;
}

function countDigits(at: usize, end: usize, least: u32, shift: i32, mask: i32): void {
  memory.fill(COUNTERS, 0, <usize>(mask + 1) * COUNTER);
  let following = countersOf(at, least, shift, mask);
  do {
    const counters = following;
    at += GROUP;
    following = countersOf(at, least, shift, mask);
    advance(i32x4.extract_lane(counters, 0));
    advance(i32x4.extract_lane(counters, 1));
    advance(i32x4.extract_lane(counters, 2));
    advance(i32x4.extract_lane(counters, 3));
  } while (at < end);
}

/** Turns each bucket's size into its address. */
function placeBuckets(target: usize, buckets: i32): void {
  for (let counter: usize = 0; counter < <usize>buckets * COUNTER; counter += COUNTER) {
    const size = load<usize>(counter, COUNTERS);
    store<usize>(counter, target, COUNTERS);
    target += size;
  }
}

function scatter(at: usize, end: usize, least: u32, shift: i32, mask: i32): void {
  let following = countersOf(at, least, shift, mask);
  do {
    const counters = following;
    const front = v128.load(at);
    const back = v128.load(at, VECTOR);
    at += GROUP;
    following = countersOf(at, least, shift, mask);
    const first = advance(i32x4.extract_lane(counters, 0));
    const second = advance(i32x4.extract_lane(counters, 1));
    const third = advance(i32x4.extract_lane(counters, 2));
    const fourth = advance(i32x4.extract_lane(counters, 3));
    v128.store64_lane(first, front, 0);
    v128.store64_lane(second, front, 1);
    v128.store64_lane(third, back, 0);
    v128.store64_lane(fourth, back, 1);
  } while (at < end);
}
