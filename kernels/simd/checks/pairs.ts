/**
 * Yen's Q (eq. 23): correlations of pairs of respondents' residuals. A vector holds one slot's
 * residual in the data and in the replicate, as two float64 lanes, so one pass serves both.
 */
import { drawUniforms, figures, kindAt, kinds, oneIf, rowLength, uniforms, width } from './cells';
import { allocate, later } from './span';

const VECTOR_BYTES: usize = 16;

/** Residuals that vary less than this share of their squares are constant, but for rounding. */
const CONSTANT = 1e-9;

// Addresses of the arrays, which the host reads by name.
/** For each item that a pair shares, the two respondents' slots; one pair after another. */
export let sharedSlots: usize;
/** For each pair, how many items it shares. */
export let sharedCounts: usize;
/** A vector for each pair. */
export let correlations: usize;

/** `[lane][slot]`: whether the response is right, less its chance of that. */
let residuals = later<v128>();
let slotCount: i32;
let pairCount: i32;

export function preparePairs(slots: i32, pairs: i32, sharedItems: i32): void {
  slotCount = slots;
  pairCount = pairs;
  residuals = allocate<v128>(2 * width * slots);
  sharedSlots = heap.alloc(<usize>sharedItems * 2 * sizeof<u32>());
  sharedCounts = heap.alloc(<usize>pairs * sizeof<u32>());
  correlations = heap.alloc(<usize>pairs * VECTOR_BYTES);
}

export function correlateAll(lane: i32): void {
  const base = changetype<usize>(residuals.from(lane * slotCount));
  let slots = sharedSlots;
  for (let pair = 0; pair < pairCount; pair++) {
    const count = load<u32>(sharedCounts + <usize>pair * sizeof<u32>());
    const end = slots + <usize>count * 2 * sizeof<u32>();
    v128.store(correlations + <usize>pair * VECTOR_BYTES, correlate(base, slots, end, <f64>count));
    slots = end;
  }
}

/** Of the slots whose distributions the host has just filled in. */
export function findResiduals(first: i32, cells: i32): void {
  drawUniforms(cells);
  const answers = figures.from(kinds * rowLength);
  for (let vector = 0; vector < width; vector++) {
    const even = residuals.from(2 * vector * slotCount + first);
    const odd = even.from(slotCount);
    for (let cell = 0, at = vector; cell < cells; cell++, at += width) {
      const answer = answers[at];
      let right = figures[at];
      for (let kind = 1; kind < kinds; kind++) {
        const isAnswer = f64x2.eq(answer, f64x2.splat(<f64>kind));
        right = v128.bitselect(figures[kind * rowLength + at], right, isAnswer);
      }
      const wrong = f64x2.sub(f64x2.splat(1), right);
      const seen = f64x2.sub(wrong, oneIf(f64x2.ne(answer, f64x2.splat(<f64>kindAt[cell]))));
      const replicated = f64x2.sub(wrong, oneIf(f64x2.lt(uniforms[at], wrong)));
      even[cell] = f64x2.shuffle(seen, replicated, 0, 2);
      odd[cell] = f64x2.shuffle(seen, replicated, 1, 3);
    }
  }
}

/** 0 where either respondent's residuals are constant. */
function correlate(base: usize, start: usize, end: usize, count: f64): v128 {
  let leftSum = f64x2.splat(0);
  let rightSum = leftSum;
  let leftSquares = leftSum;
  let rightSquares = leftSum;
  let products = leftSum;
  for (let slots = start; slots < end; slots += 2 * sizeof<u32>()) {
    const left = v128.load(base + <usize>load<u32>(slots) * VECTOR_BYTES);
    const right = v128.load(base + <usize>load<u32>(slots, sizeof<u32>()) * VECTOR_BYTES);
    leftSum = f64x2.add(leftSum, left);
    rightSum = f64x2.add(rightSum, right);
    leftSquares = f64x2.add(leftSquares, f64x2.mul(left, left));
    rightSquares = f64x2.add(rightSquares, f64x2.mul(right, right));
    products = f64x2.add(products, f64x2.mul(left, right));
  }
  const leftSpread = center(leftSquares, leftSum, leftSum, count);
  const rightSpread = center(rightSquares, rightSum, rightSum, count);
  const correlation = f64x2.div(
    center(products, leftSum, rightSum, count),
    f64x2.sqrt(f64x2.mul(leftSpread, rightSpread)),
  );
  const bothVary = v128.and(varies(leftSpread, leftSquares), varies(rightSpread, rightSquares));
  return v128.and(correlation, bothVary);
}

/** A sum of products, taken about the means. */
function center(products: v128, leftSum: v128, rightSum: v128, count: f64): v128 {
  return f64x2.sub(products, f64x2.div(f64x2.mul(leftSum, rightSum), f64x2.splat(count)));
}

function varies(spread: v128, squares: v128): v128 {
  return f64x2.gt(spread, f64x2.mul(squares, f64x2.splat(CONSTANT)));
}
