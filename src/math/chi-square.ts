import { logGamma } from './special.js';

/** Beyond so many standard deviations, a Poisson's terms are nothing. */
const REACH = 8;

/** The chance of `value` or more, to within about 1e-9. */
export function chiSquareTail(value: number, degrees: number, noncentrality = 0): number {
  const [half, shape] = [value / 2, degrees / 2];
  if (half <= 0) return 1;
  // The lower tail is Σ poisson(shape + step; half) × P(a Poisson of half the noncentrality ≤ step).
  const width = REACH * (Math.sqrt(half) + 3);
  const first = Math.max(0, Math.floor(half - shape - width));
  let weight = first > 0 ? chiSquareTail(noncentrality, 2 * first) : 0;
  let lower = 0;
  for (let step = first; step < first + 2 * width; step++) {
    weight += noncentrality > 0 ? poisson(step, noncentrality / 2) : Number(step === 0);
    lower += weight * poisson(shape + step, half);
  }
  return Math.max(0, 1 - lower);
}

function poisson(count: number, mean: number): number {
  return Math.exp(count * Math.log(mean) - mean - logGamma(count + 1));
}
