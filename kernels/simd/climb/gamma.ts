/** log Γ and its first two derivatives, to about 1e-12, in one go. */
import { both, minus, over, plus, times, timesPlus } from './doubles';
import { log } from './elementary';

const HALF_LOG_TWO_PI: f64 = 0.9189385332046728;

// What `evaluateGamma` found.
export let logGamma: v128 = f64x2.splat(0);
export let digamma: v128 = f64x2.splat(0);
export let trigamma: v128 = f64x2.splat(0);

function quartic(at: v128, zeroth: f64, first: f64, second: f64, third: f64, fourth: f64): v128 {
  const upper = timesPlus(timesPlus(both(fourth), at, both(third)), at, both(second));
  return timesPlus(timesPlus(upper, at, both(first)), at, both(zeroth));
}

/** Stirling's series at x + 8, brought back by Γ(x + 8) = x (x + 1) … (x + 7) Γ(x). */
export function evaluateGamma(value: v128): void {
  // Paired from its ends, that product is u (u + 6) (u + 10) (u + 12), with u = x (x + 7).
  const paired = times(value, plus(value, both(7)));
  const pairedSlope = timesPlus(value, both(2), both(7));
  const product = quartic(paired, 0, 720, 252, 28, 1);
  const perProduct = over(both(1), product);
  const slope = times(quartic(paired, 720, 504, 84, 4, 0), perProduct);
  const bend = times(quartic(paired, 504, 168, 12, 0, 0), perProduct);
  const logSlope = times(slope, pairedSlope);
  const logBend = timesPlus(
    minus(bend, times(slope, slope)),
    times(pairedSlope, pairedSlope),
    plus(slope, slope),
  );

  const stepped = plus(value, both(8));
  const logStepped = log(stepped);
  const inverse = over(both(1), stepped);
  const square = times(inverse, inverse);

  const leading = minus(times(minus(stepped, both(0.5)), logStepped), stepped);
  const tail = quartic(square, 1.0 / 12, -1.0 / 360, 1.0 / 1260, -1.0 / 1680, 1.0 / 1188);
  logGamma = minus(plus(leading, timesPlus(tail, inverse, both(HALF_LOG_TWO_PI))), log(product));

  const slopeTail = quartic(square, 1.0 / 12, -1.0 / 120, 1.0 / 252, -1.0 / 240, 1.0 / 132);
  const shortfall = times(timesPlus(slopeTail, inverse, both(0.5)), inverse);
  digamma = minus(minus(logStepped, shortfall), logSlope);

  const bendTail = quartic(square, 1.0 / 6, -1.0 / 30, 1.0 / 42, -1.0 / 30, 5.0 / 66);
  trigamma = minus(timesPlus(timesPlus(bendTail, inverse, both(0.5)), square, inverse), logBend);
}
