/** exp and log across lanes, each to about one float32 rounding error. */
import { add, all, divide, larger, multiply, smaller, subtract } from './lanes';

export const MANTISSA_BITS = 23;

/** Adding this to a small float leaves its nearest integer in the low bits. */
const ROUNDING_OFFSET: f32 = 12582912; // 1.5 × 2^23

// ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
const LN2_HIGH: f32 = 0.693359375;
const LN2_LOW: f32 = -2.1219444e-4;

const EXP_LIMIT: f32 = 86;

/** One step of Horner's rule. */
function horner(partial: v128, argument: v128, coefficient: f32): v128 {
  return add(multiply(partial, argument), all(coefficient));
}

/** eˣ, saturating at e^±86, inside float32's normal range. */
export function exp(value: v128): v128 {
  const limited = larger(smaller(value, all(EXP_LIMIT)), all(-EXP_LIMIT));
  const rounded = horner(limited, all(Mathf.LOG2E), ROUNDING_OFFSET);
  const exponent = subtract(rounded, all(ROUNDING_OFFSET));
  const rest = subtract(
    subtract(limited, multiply(exponent, all(LN2_HIGH))),
    multiply(exponent, all(LN2_LOW)),
  );
  // Taylor's series, as |rest| ≤ ln 2 / 2.
  let series = horner(all(1.0 / 720), rest, 1.0 / 120);
  series = horner(series, rest, 1.0 / 24);
  series = horner(series, rest, 1.0 / 6);
  series = horner(series, rest, 0.5);
  series = horner(series, rest, 1);
  series = horner(series, rest, 1);
  return i32x4.add(series, i32x4.shl(rounded, MANTISSA_BITS));
}

/** e^−|x|, from which both tails of a logistic follow without overflow. */
export function decay(value: v128): v128 {
  return exp(v128.or(value, all(-0.0)));
}

/**
 * log(2^exponent × top / bottom), for positive normal floats within 2^±120 of each other and integer
 * `exponent`. The quotient is never rounded, so a result near 0 keeps its relative precision.
 */
export function scaledLogRatio(top: v128, bottom: v128, exponent: v128): v128 {
  const half = i32x4.splat(1 << (MANTISSA_BITS - 1));
  const gap = i32x4.shr_s(i32x4.add(i32x4.sub(top, bottom), half), MANTISSA_BITS);
  const aligned = i32x4.sub(top, i32x4.shl(gap, MANTISSA_BITS));
  // log(p / q) = 2 atanh((p − q) / (p + q)), and here |argument| ≤ 1/5.
  const argument = divide(subtract(aligned, bottom), add(aligned, bottom));
  const square = multiply(argument, argument);
  let series = horner(all(2.0 / 9), square, 2.0 / 7);
  series = horner(series, square, 2.0 / 5);
  series = horner(series, square, 2.0 / 3);
  series = horner(series, square, 2);
  const power = f32x4.convert_i32x4_s(i32x4.add(gap, exponent));
  return add(multiply(power, all(Mathf.LN2)), multiply(series, argument));
}

export function logRatio(top: v128, bottom: v128): v128 {
  return scaledLogRatio(top, bottom, i32x4.splat(0));
}

export function log(value: v128): v128 {
  return logRatio(value, all(1));
}
