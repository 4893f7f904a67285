/**
 * A replicate's likelihood over the data's, as a running product of any length. It is two vectors: a value,
 * and the power of `LARGEST` that has been moved out of it. Only its side of 1 matters, so it needs no logarithm.
 */
import { addTo, oneIf } from './cells';
import { Span } from './span';

/** Far enough inside float64's range that no one factor can leave it. */
const LARGEST = 1e150;
const SMALLEST = 1e-150;

/** Deviances that differ by under 1e-9 are tied, as `TIE` in src/checks/predictive/comparison.ts has it. */
const TIED = 1 + 0.5e-9;

export function reset(ratio: Span<v128>): void {
  ratio[0] = f64x2.splat(1);
  ratio[1] = f64x2.splat(0);
}

export function multiply(ratio: Span<v128>, factor: v128): void {
  const value = f64x2.mul(ratio[0], factor);
  ratio[0] = value;
  const isLarge = f64x2.gt(value, f64x2.splat(LARGEST));
  const isSmall = f64x2.lt(value, f64x2.splat(SMALLEST));
  if (!v128.any_true(v128.or(isLarge, isSmall))) return;
  const scale = v128.bitselect(f64x2.splat(SMALLEST), f64x2.splat(1), isLarge);
  ratio[0] = f64x2.mul(value, v128.bitselect(f64x2.splat(LARGEST), scale, isSmall));
  addTo(ratio, 1, f64x2.sub(oneIf(isLarge), oneIf(isSmall)));
}

/** The weight of each lane whose data fit worse than its replicate. The ratio starts again. */
export function takeWorse(ratio: Span<v128>, weights: v128): v128 {
  const isUnscaled = f64x2.eq(ratio[1], f64x2.splat(0));
  const isWorse = v128.bitselect(
    f64x2.gt(ratio[0], f64x2.splat(TIED)),
    f64x2.gt(ratio[1], f64x2.splat(0)),
    isUnscaled,
  );
  reset(ratio);
  return v128.and(isWorse, weights);
}
