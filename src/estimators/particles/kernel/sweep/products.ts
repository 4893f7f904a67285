/**
 * The loop in which the filter spends its time. Rows and columns have the same form (docs/internals/sampler.md):
 * for each response, multiply by (match + addend) and by (total + addend). That takes no division,
 * logarithm or branch. A slot holds one line's products, at one value of its parameters.
 */
import { MANTISSA_BITS, scaledLogRatio } from './elementary';
import { add, all, divide, multiply, smaller } from './lanes';
import { Entry, INDEX_BYTES, matchField, NO, responsesOf, YES } from './lines';
import { TILE } from './metropolis';
import { Side } from './state';

/** It stands at `mantissa × 2^exponent`. */
@unmanaged
class Product {
  mantissa: v128;
  exponent: v128;
  addend: v128;
}

/** A slot has a product of each label's matches, and then that of all the totals. */
const TOTAL = 2;
const SLOTS = 2 * TILE;
const products = memory.data(3 * SLOTS * <i32>offsetof<Product>(), 16);
/** For each slot, how many factors to multiply between rescalings. */
const runs = memory.data(SLOTS * <i32>sizeof<i32>());

function productOf(slot: i32, part: i32): Product {
  return changetype<Product>(products + <usize>(3 * slot + part) * offsetof<Product>());
}

const EXPONENT_BIAS = 127;
const EXPONENT_MASK = 0xff << MANTISSA_BITS;

/** Any two factors fit in a float32, given the bound on logits. */
const SAFE_RUN = 2;
/** The doublings or halvings that a run of factors may use up. */
const EXPONENT_RANGE = 120;
/** How many doublings the table's side usually adds to a factor. */
const USUAL_GROWTH = 3;

/** This many entries of a table fit in a processor's first cache. */
const CACHED_ENTRIES = 512;
/** A stretch of fewer responses would not repay its set-up. */
const SHORTEST_STRETCH = 256;

/**
 * No factor is less than its addend, so a run of this length cannot underflow. Overflow is rare,
 * leaves infinity behind, and is mended by a second attempt.
 */
function runLength(lowestAddend: v128, highestAddend: v128): i32 {
  const bias = i32x4.splat(EXPONENT_BIAS);
  const halvings = i32x4.sub(bias, i32x4.shr_u(lowestAddend, MANTISSA_BITS));
  const doublings = i32x4.sub(i32x4.shr_u(highestAddend, MANTISSA_BITS), bias);
  let extreme = i32x4.max_s(halvings, doublings);
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 2, 3, 0, 1));
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 1, 0, 3, 2));
  return max(SAFE_RUN, (EXPONENT_RANGE / (i32x4.extract_lane(extreme, 0) + USUAL_GROWTH)) & ~1);
}

/** Takes the addends of the matches and of the total, which is the largest. */
export function beginProducts(slot: i32, no: v128, yes: v128, total: v128): void {
  store<i32>(runs + <usize>slot * sizeof<i32>(), runLength(smaller(no, yes), total));
  begin(productOf(slot, NO), no);
  begin(productOf(slot, YES), yes);
  begin(productOf(slot, TOTAL), total);
}

function begin(product: Product, addend: v128): void {
  product.mantissa = all(1);
  product.exponent = i32x4.splat(0);
  product.addend = addend;
}

/** In place of a label. */
export const BOTH = 2;

/** With `exponentOf`, the product of a label's matches over that of all the totals. */
export function mantissaOf(slot: i32, label: i32): v128 {
  const no = productOf(slot, NO).mantissa;
  const yes = productOf(slot, YES).mantissa;
  const matches = label === NO ? no : label === YES ? yes : multiply(no, yes);
  return divide(matches, productOf(slot, TOTAL).mantissa);
}

export function exponentOf(slot: i32, label: i32): v128 {
  const no = productOf(slot, NO).exponent;
  const yes = productOf(slot, YES).exponent;
  const matches = label === NO ? no : label === YES ? yes : i32x4.add(no, yes);
  return i32x4.sub(matches, productOf(slot, TOTAL).exponent);
}

/** Of two such quotients. Their own logarithms would be too large to subtract in float32. */
export function logRatioOf(slot: i32, label: i32, otherSlot: i32, otherLabel: i32): v128 {
  const exponent = i32x4.sub(exponentOf(slot, label), exponentOf(otherSlot, otherLabel));
  return scaledLogRatio(mantissaOf(slot, label), mantissaOf(otherSlot, otherLabel), exponent);
}

/** Brings a product back to [1, 2) by a power of two, which is exact. Infinity stays infinite. */
export function rescaled(product: v128): v128 {
  const exponent = v128.and(product, i32x4.splat(EXPONENT_MASK));
  return multiply(product, i32x4.sub(i32x4.splat((2 * EXPONENT_BIAS) << MANTISSA_BITS), exponent));
}

export function addExponent(sum: v128, product: v128): v128 {
  const biased = i32x4.shr_u(product, MANTISSA_BITS);
  return i32x4.add(sum, i32x4.sub(biased, i32x4.splat(EXPONENT_BIAS)));
}

/**
 * Completes the products of a tile's lines. Long lines go a stretch at a time, side by side, so
 * that the part of the table which one line brings into cache serves all the others.
 *
 * @param slots How many each line has, one after another.
 */
export function multiplyTile(side: Side, other: Side, first: i32, count: i32, slots: i32): void {
  const responses = <i32>(
    ((responsesOf(side, first + count, NO) - responsesOf(side, first, NO)) / INDEX_BYTES)
  );
  const stretches = <usize>(
    max(1, min(1 + other.units / CACHED_ENTRIES, responses / (count * SHORTEST_STRETCH)))
  );
  for (let stretch: usize = 0; stretch < stretches; stretch++) {
    for (let unit = 0; unit < count; unit++) {
      for (let label = NO; label <= YES; label++) {
        let start = responsesOf(side, first + unit, label);
        let end = responsesOf(side, first + unit, label + 1);
        if (stretches > 1) {
          const pairBytes: usize = 2 * INDEX_BYTES;
          const length = ((end - start) / (stretches * pairBytes) + 1) * pairBytes;
          start += stretch * length;
          end = min(end, start + length);
        }
        for (let slot = unit * slots; start < end && slot < (unit + 1) * slots; slot++) {
          const run = load<i32>(runs + <usize>slot * sizeof<i32>());
          if (!multiplyStretch(slot, label, start, end, run))
            multiplyStretch(slot, label, start, end, SAFE_RUN);
        }
      }
    }
  }
}

/**
 * Factors always go in the same pairs, so neither runs nor stretches change a bit of the result.
 *
 * @returns False, having changed nothing, if a product overflowed.
 */
function multiplyStretch(slot: i32, label: i32, cursor: usize, end: usize, run: i32): bool {
  const field = matchField(label);
  const matches = productOf(slot, label);
  const totals = productOf(slot, TOTAL);
  const matchAddend = matches.addend;
  const totalAddend = totals.addend;
  let match = matches.mantissa;
  let total = totals.mantissa;
  let matchExponent = matches.exponent;
  let totalExponent = totals.exponent;

  do {
    const stop = min(cursor + <usize>run * INDEX_BYTES, end);
    for (const last = stop - INDEX_BYTES; cursor < last; cursor += 2 * INDEX_BYTES) {
      const first = load<usize>(cursor);
      const second = load<usize>(cursor, INDEX_BYTES);
      match = timesPair(match, v128.load(first + field), v128.load(second + field), matchAddend);
      total = timesPair(total, totalAt(first), totalAt(second), totalAddend);
    }
    if (cursor < stop) {
      const entry = load<usize>(cursor);
      match = multiply(match, add(v128.load(entry + field), matchAddend));
      total = multiply(total, add(totalAt(entry), totalAddend));
      cursor = stop;
    }
    matchExponent = addExponent(matchExponent, match);
    totalExponent = addExponent(totalExponent, total);
    match = rescaled(match);
    total = rescaled(total);
  } while (cursor < end);

  // After an overflow, a mantissa is infinite, 0 or NaN.
  const both = multiply(match, total);
  if (!i32x4.all_true(v128.and(f32x4.ge(both, all(1)), f32x4.le(both, all(4))))) return false;

  matches.mantissa = match;
  totals.mantissa = total;
  matches.exponent = matchExponent;
  totals.exponent = totalExponent;
  return true;
}

function totalAt(entry: usize): v128 {
  return changetype<Entry>(entry).total;
}

function timesPair(product: v128, left: v128, right: v128, addend: v128): v128 {
  return multiply(product, multiply(add(left, addend), add(right, addend)));
}
