import { logBeta, logit, sigmoid, softplus } from './special.js';

const MOST_STEPS = 100;
const MOST_TERMS = 10_000;

/** Newton's method converges quadratically, so the error is about the square of its last step. */
const LAST_STEP = 1e-5;

/**
 * Newton's method on the log of the distribution function, as a function of the logit. That is
 * concave for all shapes, so it converges from anywhere.
 */
export function betaQuantile(alpha: number, beta: number, probability: number): number {
  const logNormaliser = logBeta(alpha, beta);
  const spread = Math.sqrt(1 / alpha + 1 / beta);
  let position = Math.log(alpha / beta) + 0.5 * spread * logit(probability);
  for (let round = 0; round < MOST_STEPS; round++) {
    const logComplement = -softplus(position);
    const logDensity = alpha * position + (alpha + beta) * logComplement - logNormaliser;
    const complement = Math.exp(logComplement);
    const value = sigmoid(position);
    const logBelow =
      value < (alpha + 1) / (alpha + beta + 2)
        ? logDensity + Math.log(tailOverDensity(alpha, beta, value))
        : Math.log1p(-Math.exp(logDensity) * tailOverDensity(beta, alpha, complement));
    const step = (Math.log(probability) - logBelow) * Math.exp(logBelow - logDensity);
    position += step;
    if (Math.abs(step) < LAST_STEP * spread) break;
  }
  return sigmoid(position);
}

/** The mass below `value`, over the logit's density there: a continued fraction, by Lentz's method. */
function tailOverDensity(alpha: number, beta: number, value: number): number {
  let [fraction, upper, lower] = [1, 1, 0];
  for (let index = 1; index < MOST_TERMS; index++) {
    const half = index >> 1;
    const top = index % 2 === 0 ? half * (beta - half) : -(alpha + half) * (alpha + beta + half);
    const term = (top * value) / ((alpha + index - 1) * (alpha + index));
    upper = 1 + term / upper;
    lower = 1 / (1 + term * lower);
    fraction *= upper * lower;
    if (Math.abs(upper * lower - 1) < 1e-12) break;
  }
  return 1 / (alpha * fraction);
}
