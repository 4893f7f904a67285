/**
 * The loop in which a fit spends its time. Rows and columns have the same form (docs/internals/sampler.md):
 * for each response, multiply by (match + addend) and by (total + addend), at the current and at
 * the proposed addends. That is eight operations, with no division, logarithm or branch.
 */
import { MANTISSA_BITS } from './elementary';
import { add, all, multiply } from './lanes';
import { Entry, INDEX_BYTES, matchField, NO, responsesOf, YES } from './lines';
import { TILE } from './metropolis';
import { Side } from './state';

/** A line's responses with one label: their addends, and their products as `mantissa × 2^twos`. */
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

  matchAddend: v128;
  totalAddend: v128;
  newMatchAddend: v128;
  newTotalAddend: v128;
  /** How many factors to multiply between rescalings. */
  run: i32;
}

/** Rounded up to keep the vectors aligned. */
const PRODUCTS_BYTES = (<i32>offsetof<Products>() + 15) & ~15;
const tileProducts = memory.data(2 * TILE * PRODUCTS_BYTES, 16);

export function productsOf(unit: i32, label: i32): Products {
  return changetype<Products>(tileProducts + <usize>((2 * unit + label) * PRODUCTS_BYTES));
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
export function runLength(lowestAddend: v128, highestAddend: v128): i32 {
  const bias = i32x4.splat(EXPONENT_BIAS);
  const halvings = i32x4.sub(bias, i32x4.shr_u(lowestAddend, MANTISSA_BITS));
  const doublings = i32x4.sub(i32x4.shr_u(highestAddend, MANTISSA_BITS), bias);
  let extreme = i32x4.max_s(halvings, doublings);
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 2, 3, 0, 1));
  extreme = i32x4.max_s(extreme, i32x4.shuffle(extreme, extreme, 1, 0, 3, 2));
  return max(SAFE_RUN, (EXPONENT_RANGE / (i32x4.extract_lane(extreme, 0) + USUAL_GROWTH)) & ~1);
}

/** Starts the products at 1. */
export function beginProducts(
  products: Products,
  run: i32,
  match: v128,
  total: v128,
  newMatch: v128,
  newTotal: v128,
): void {
  beginCurrentProducts(products, run, match, total);
  products.newMatchAddend = newMatch;
  products.newTotalAddend = newTotal;
  products.newMatch = products.newTotal = all(1);
  products.newMatchTwos = products.newTotalTwos = i32x4.splat(0);
}

/** For a pass without a proposal. */
export function beginCurrentProducts(products: Products, run: i32, match: v128, total: v128): void {
  products.run = run;
  products.matchAddend = match;
  products.totalAddend = total;
  products.match = products.total = all(1);
  products.matchTwos = products.totalTwos = i32x4.splat(0);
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

/**
 * Completes the products of a tile's lines. Long lines go a stretch at a time, side by side, so
 * that the part of the table which one line brings into cache serves all the others.
 */
export function multiplyTile(
  side: Side,
  first: i32,
  count: i32,
  tableEntries: i32,
  hasProposal: bool = true,
): void {
  const responses = <i32>(
    ((responsesOf(side, first + count, NO) - responsesOf(side, first, NO)) / INDEX_BYTES)
  );
  const stretches = <usize>(
    max(1, min(1 + tableEntries / CACHED_ENTRIES, responses / (count * SHORTEST_STRETCH)))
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
        if (start >= end) continue;
        const products = productsOf(unit, label);
        const field = matchField(label);
        if (hasProposal) {
          if (!multiplyStretch(products, start, end, field, products.run))
            multiplyStretch(products, start, end, field, SAFE_RUN);
        } else if (!multiplyCurrentStretch(products, start, end, field, products.run)) {
          multiplyCurrentStretch(products, start, end, field, SAFE_RUN);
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
function multiplyStretch(
  products: Products,
  cursor: usize,
  end: usize,
  field: usize,
  run: i32,
): bool {
  const matchAddend = products.matchAddend;
  const totalAddend = products.totalAddend;
  const newMatchAddend = products.newMatchAddend;
  const newTotalAddend = products.newTotalAddend;
  let match = products.match;
  let total = products.total;
  let newMatch = products.newMatch;
  let newTotal = products.newTotal;
  let matchTwos = products.matchTwos;
  let totalTwos = products.totalTwos;
  let newMatchTwos = products.newMatchTwos;
  let newTotalTwos = products.newTotalTwos;

  do {
    const stop = min(cursor + <usize>run * INDEX_BYTES, end);
    for (const last = stop - INDEX_BYTES; cursor < last; cursor += 2 * INDEX_BYTES) {
      const first = load<usize>(cursor);
      const second = load<usize>(cursor, INDEX_BYTES);
      let left = v128.load(first + field);
      let right = v128.load(second + field);
      match = multiply(match, pair(left, right, matchAddend));
      newMatch = multiply(newMatch, pair(left, right, newMatchAddend));
      left = changetype<Entry>(first).total;
      right = changetype<Entry>(second).total;
      total = multiply(total, pair(left, right, totalAddend));
      newTotal = multiply(newTotal, pair(left, right, newTotalAddend));
    }
    if (cursor < stop) {
      const entry = load<usize>(cursor);
      match = multiply(match, add(v128.load(entry + field), matchAddend));
      newMatch = multiply(newMatch, add(v128.load(entry + field), newMatchAddend));
      total = multiply(total, add(changetype<Entry>(entry).total, totalAddend));
      newTotal = multiply(newTotal, add(changetype<Entry>(entry).total, newTotalAddend));
      cursor = stop;
    }
    matchTwos = addTwos(matchTwos, match);
    totalTwos = addTwos(totalTwos, total);
    newMatchTwos = addTwos(newMatchTwos, newMatch);
    newTotalTwos = addTwos(newTotalTwos, newTotal);
    match = rescaled(match);
    total = rescaled(total);
    newMatch = rescaled(newMatch);
    newTotal = rescaled(newTotal);
  } while (cursor < end);

  if (!isSound(multiply(multiply(match, total), multiply(newMatch, newTotal)))) return false;

  products.match = match;
  products.total = total;
  products.newMatch = newMatch;
  products.newTotal = newTotal;
  products.matchTwos = matchTwos;
  products.totalTwos = totalTwos;
  products.newMatchTwos = newMatchTwos;
  products.newTotalTwos = newTotalTwos;
  return true;
}

/** Half of the above, in the same pairs. A flag in one loop would cost both their registers. */
function multiplyCurrentStretch(
  products: Products,
  cursor: usize,
  end: usize,
  field: usize,
  run: i32,
): bool {
  const matchAddend = products.matchAddend;
  const totalAddend = products.totalAddend;
  let match = products.match;
  let total = products.total;
  let matchTwos = products.matchTwos;
  let totalTwos = products.totalTwos;

  do {
    const stop = min(cursor + <usize>run * INDEX_BYTES, end);
    for (const last = stop - INDEX_BYTES; cursor < last; cursor += 2 * INDEX_BYTES) {
      const first = load<usize>(cursor);
      const second = load<usize>(cursor, INDEX_BYTES);
      match = multiply(
        match,
        pair(v128.load(first + field), v128.load(second + field), matchAddend),
      );
      total = multiply(
        total,
        pair(changetype<Entry>(first).total, changetype<Entry>(second).total, totalAddend),
      );
    }
    if (cursor < stop) {
      const entry = load<usize>(cursor);
      match = multiply(match, add(v128.load(entry + field), matchAddend));
      total = multiply(total, add(changetype<Entry>(entry).total, totalAddend));
      cursor = stop;
    }
    matchTwos = addTwos(matchTwos, match);
    totalTwos = addTwos(totalTwos, total);
    match = rescaled(match);
    total = rescaled(total);
  } while (cursor < end);

  if (!isSound(multiply(match, total))) return false;

  products.match = match;
  products.total = total;
  products.matchTwos = matchTwos;
  products.totalTwos = totalTwos;
  return true;
}

function pair(left: v128, right: v128, addend: v128): v128 {
  return multiply(add(left, addend), add(right, addend));
}

/** Up to four sound mantissas multiply to between 1 and 16. After an overflow, one is infinite, 0 or NaN. */
function isSound(mantissas: v128): bool {
  return i32x4.all_true(v128.and(f32x4.ge(mantissas, all(1)), f32x4.le(mantissas, all(16))));
}
