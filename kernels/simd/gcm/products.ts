/**
 * The loop in which a fit spends its time. Rows and columns have the same form (docs/sampler.md):
 * for each response, multiply by (match + addend) and by (total + addend), at the current and at
 * the proposed addends. That is eight operations, with no division, logarithm or branch.
 */
import { MANTISSA_BITS } from './elementary';
import { add, all, multiply } from './lanes';
import { TILE } from './metropolis';
import { Side } from './state';

export const NO = 0;
export const YES = 1;

/** What a pass reads of each unit on the other side. A response uses two neighbouring fields. */
@unmanaged
export class Entry {
  matchNo: v128;
  total: v128;
  matchYes: v128;
}

export function entryOf(side: Side, unit: i32): Entry {
  return changetype<Entry>(side.table + <usize>unit * offsetof<Entry>());
}

/** Four products over a line's responses with one label, each as `mantissa × 2^twos`. */
@unmanaged
export class Products {
  match: v128;
  total: v128;
  newMatch: v128;
  newTotal: v128;
  matchTwos: v128;
  totalTwos: v128;
  newMatchTwos: v128;
  newTotalTwos: v128;
}

const INDEX_BYTES: usize = sizeof<u32>();
const EXPONENT_BIAS = 127;
const EXPONENT_MASK = 0xff << MANTISSA_BITS;

/** Any two factors fit in a float32, given the bound on logits. */
const SAFE_RUN = 2;
/** The doublings or halvings that a run of factors may use up. */
const EXPONENT_RANGE = 120;
/** How many doublings the table's side usually adds to a factor. */
const USUAL_GROWTH = 3;

/**
 * How many factors to multiply between rescalings. No factor is less than its addend, so a run
 * cannot underflow. Overflow is rare, leaves infinity behind, and is mended by a second attempt.
 */
export function runLength(lowestAddend: v128, highestAddend: v128): i32 {
  const bias = i32x4.splat(EXPONENT_BIAS);
  const halvings = i32x4.sub(bias, i32x4.shr_u(lowestAddend, MANTISSA_BITS));
  const doublings = i32x4.sub(i32x4.shr_u(highestAddend, MANTISSA_BITS), bias);
  let extreme = i32x4.max_s(halvings, doublings);
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 2, 3, 0, 1));
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 1, 0, 3, 2));
  return max(SAFE_RUN, (EXPONENT_RANGE / (i32x4.extract_lane(extreme, 0) + USUAL_GROWTH)) & ~1);
}

/** Where the responses of a line with a label begin. Label `YES + 1` gives the line's end. */
function responsesOf(side: Side, line: i32, label: i32): usize {
  return (
    side.others +
    <usize>load<u32>(side.starts + <usize>(2 * line + label) * INDEX_BYTES) * INDEX_BYTES
  );
}

export function responseCount(side: Side, line: i32, label: i32): i32 {
  const start = side.starts + <usize>(2 * line + label) * INDEX_BYTES;
  return load<i32>(start, INDEX_BYTES) - load<i32>(start);
}

/** Brings a product back to [1, 2) by a power of two, which is exact. Infinity stays infinite. */
export function rescaled(product: v128): v128 {
  const exponent = v128.and(product, i32x4.splat(EXPONENT_MASK));
  return multiply(product, i32x4.sub(i32x4.splat((2 * EXPONENT_BIAS) << MANTISSA_BITS), exponent));
}

export function addTwos(twos: v128, product: v128): v128 {
  return i32x4.add(
    twos,
    i32x4.sub(i32x4.shr_u(product, MANTISSA_BITS), i32x4.splat(EXPONENT_BIAS)),
  );
}

/** Factors always go in the same pairs, so `run` changes no bit of the result. */
export function multiplyResponses(
  products: Products,
  side: Side,
  line: i32,
  label: i32,
  run: i32,
  matchAddend: v128,
  totalAddend: v128,
  newMatchAddend: v128,
  newTotalAddend: v128,
): void {
  const end = responsesOf(side, line, label + 1);
  const matchField = <usize>label * offsetof<Entry>('matchYes');
  while (true) {
    let match = all(1);
    let total = match;
    let newMatch = match;
    let newTotal = match;
    products.matchTwos =
      products.totalTwos =
      products.newMatchTwos =
      products.newTotalTwos =
        i32x4.splat(0);

    let cursor = responsesOf(side, line, label);
    while (cursor < end) {
      const stop = min(cursor + <usize>run * INDEX_BYTES, end);
      for (const last = stop - INDEX_BYTES; cursor < last; cursor += 2 * INDEX_BYTES) {
        const first = load<usize>(cursor);
        const second = load<usize>(cursor, INDEX_BYTES);
        let left = v128.load(first + matchField);
        let right = v128.load(second + matchField);
        match = multiply(match, multiply(add(left, matchAddend), add(right, matchAddend)));
        newMatch = multiply(
          newMatch,
          multiply(add(left, newMatchAddend), add(right, newMatchAddend)),
        );
        left = changetype<Entry>(first).total;
        right = changetype<Entry>(second).total;
        total = multiply(total, multiply(add(left, totalAddend), add(right, totalAddend)));
        newTotal = multiply(
          newTotal,
          multiply(add(left, newTotalAddend), add(right, newTotalAddend)),
        );
      }
      if (cursor < stop) {
        const entry = load<usize>(cursor);
        match = multiply(match, add(v128.load(entry + matchField), matchAddend));
        newMatch = multiply(newMatch, add(v128.load(entry + matchField), newMatchAddend));
        total = multiply(total, add(changetype<Entry>(entry).total, totalAddend));
        newTotal = multiply(newTotal, add(changetype<Entry>(entry).total, newTotalAddend));
        cursor = stop;
      }
      products.matchTwos = addTwos(products.matchTwos, match);
      products.totalTwos = addTwos(products.totalTwos, total);
      products.newMatchTwos = addTwos(products.newMatchTwos, newMatch);
      products.newTotalTwos = addTwos(products.newTotalTwos, newTotal);
      match = rescaled(match);
      total = rescaled(total);
      newMatch = rescaled(newMatch);
      newTotal = rescaled(newTotal);
    }

    products.match = match;
    products.total = total;
    products.newMatch = newMatch;
    products.newTotal = newTotal;
    // After an overflow a mantissa is infinite, zero or NaN, and so is this.
    const check = multiply(multiply(match, total), multiply(newMatch, newTotal));
    const isSound = i32x4.lt_u(i32x4.sub(check, all(1)), i32x4.splat(5 << MANTISSA_BITS));
    if (i32x4.all_true(isSound) || run === SAFE_RUN) return;
    run = SAFE_RUN;
  }
}

const tileProducts = memory.data(2 * TILE * <i32>offsetof<Products>(), 16);

/** Room for the products of one line of the tile. */
export function productsOf(unit: i32, label: i32): Products {
  return changetype<Products>(tileProducts + <usize>(2 * unit + label) * offsetof<Products>());
}

/** Sums go in runs of this many terms, so that a long line's rounding errors stay small. */
const SUM_RUN: usize = 256;

/** Where difficulty is fixed, a line needs only the sum of its matches' entries. */
export function sumMatches(side: Side, line: i32, label: i32): v128 {
  const field = <usize>label * offsetof<Entry>('matchYes');
  const end = responsesOf(side, line, label + 1);
  let cursor = responsesOf(side, line, label);
  let sum = all(0);
  while (cursor < end) {
    const stop = min(cursor + SUM_RUN * INDEX_BYTES, end);
    let partial = all(0);
    for (; cursor + 3 * INDEX_BYTES < stop; cursor += 4 * INDEX_BYTES) {
      const firstPair = add(
        v128.load(load<usize>(cursor) + field),
        v128.load(load<usize>(cursor, INDEX_BYTES) + field),
      );
      const secondPair = add(
        v128.load(load<usize>(cursor, 2 * INDEX_BYTES) + field),
        v128.load(load<usize>(cursor, 3 * INDEX_BYTES) + field),
      );
      partial = add(partial, add(firstPair, secondPair));
    }
    for (; cursor < stop; cursor += INDEX_BYTES)
      partial = add(partial, v128.load(load<usize>(cursor) + field));
    sum = add(sum, partial);
  }
  return sum;
}
