/** exp and log across lanes, each to a few float64 rounding errors. */
import { both, greater, minus, over, plus, times, timesPlus } from './doubles';

const MANTISSA_BITS = 52;

/** Adding this to a small float leaves its nearest integer in the low bits. */
const ROUNDING_OFFSET: f64 = 6755399441055744; // 1.5 × 2^52

// ln 2 in two parts. The first has few bits, so its product with an exponent is exact.
const LN2_HIGH: f64 = 0.6931471803691238;
const LN2_LOW: f64 = 1.9082149292705877e-10;

const EXP_FLOOR: f64 = -200;

/** Two steps of Horner's rule, with half the latency. */
function horner(partial: v128, argument: v128, square: v128, odd: f64, even: f64): v128 {
  return timesPlus(partial, square, timesPlus(argument, both(odd), both(even)));
}

/** eˣ for x up to 700. Below −200 it is 0, so that nothing made from it is subnormal, and slow. */
export function exp(value: v128): v128 {
  const limited = greater(value, both(EXP_FLOOR));
  const rounded = timesPlus(limited, both(Math.LOG2E), both(ROUNDING_OFFSET));
  const twos = minus(rounded, both(ROUNDING_OFFSET));
  const rest = minus(minus(limited, times(twos, both(LN2_HIGH))), times(twos, both(LN2_LOW)));
  // Taylor's series, as |rest| ≤ ln 2 / 2.
  const square = times(rest, rest);
  let series = horner(both(1.0 / 479001600), rest, square, 1.0 / 39916800, 1.0 / 3628800);
  series = horner(series, rest, square, 1.0 / 362880, 1.0 / 40320);
  series = horner(series, rest, square, 1.0 / 5040, 1.0 / 720);
  series = horner(series, rest, square, 1.0 / 120, 1.0 / 24);
  series = horner(series, rest, square, 1.0 / 6, 0.5);
  series = horner(series, rest, square, 1, 1);
  const scaled = i64x2.add(series, i64x2.shl(rounded, MANTISSA_BITS));
  return v128.and(scaled, f64x2.gt(value, both(EXP_FLOOR)));
}

/** The power of two, as an integer, that leaves a positive float between √½ and √2. */
export function twosIn(value: v128): v128 {
  return i64x2.shr_s(i64x2.sub(value, both(Math.SQRT1_2)), MANTISSA_BITS);
}

/** value / 2^twos, exactly. */
export function withoutTwos(value: v128, twos: v128): v128 {
  return i64x2.sub(value, i64x2.shl(twos, MANTISSA_BITS));
}

/** log(2^twos × value), for a positive normal float and integer `twos`. */
export function scaledLog(value: v128, twos: v128): v128 {
  const ownTwos = twosIn(value);
  const mantissa = withoutTwos(value, ownTwos);
  // log m = 2 atanh((m − 1) / (m + 1)), and here |argument| < 0.172.
  const argument = over(minus(mantissa, both(1)), plus(mantissa, both(1)));
  const square = times(argument, argument);
  const fourth = times(square, square);
  let series = horner(both(2.0 / 17), square, fourth, 2.0 / 15, 2.0 / 13);
  series = horner(series, square, fourth, 2.0 / 11, 2.0 / 9);
  series = horner(series, square, fourth, 2.0 / 7, 2.0 / 5);
  series = horner(series, square, fourth, 2.0 / 3, 2);
  const offset = both(ROUNDING_OFFSET);
  const exponent = minus(i64x2.add(i64x2.add(ownTwos, twos), offset), offset);
  return timesPlus(exponent, both(Math.LN2), times(series, argument));
}

export function log(value: v128): v128 {
  return scaledLog(value, i64x2.splat(0));
}
