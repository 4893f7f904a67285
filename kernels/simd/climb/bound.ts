/**
 * The evidence lower bound, with a Beta factor for each free parameter: docs/internals/estimators.md.
 * Coordinates 2j and 2j + 1 are the logit of the jth factor's mean and the log of its size, α + β,
 * both taken of what the shapes have over `leastShape`.
 */
import { read, write } from '../gcm/lanes';
import { countExpected } from './counts';
import {
  both,
  complement,
  greater,
  minus,
  over,
  plus,
  readIndex,
  readShared,
  times,
  timesPlus,
} from './doubles';
import { exp, log } from './elementary';
import { digamma, evaluateGamma, logGamma, trigamma } from './gamma';
import * as state from './state';
import { meanOf } from './tallies';

// What each factor keeps from before the E step until after it.
const ALPHA = 0;
const BETA = 1;
const ALPHA_TRIGAMMA = 2;
const BETA_TRIGAMMA = 3;
const SIZE_TRIGAMMA = 4;

export function evaluateBound(leastShape: f64): void {
  let bound = both(0);
  for (let index = 0; index < state.freeCount; index++)
    bound = minus(bound, placeFactor(index, both(leastShape)));
  bound = plus(bound, countExpected());
  for (let index = 0; index < state.freeCount; index++) {
    bound = plus(bound, leftOutOfRatio(readIndex(state.free, index)));
    differentiate(index, both(leastShape));
  }
  write(state.objective, 0, bound);
}

/** @returns The factor's Kullback–Leibler divergence from its prior. */
function placeFactor(index: i32, leastShape: v128): v128 {
  const tilt = exp(read(state.point, 2 * index));
  const share = over(exp(read(state.point, 2 * index + 1)), plus(both(1), tilt));
  const alpha = timesPlus(share, tilt, leastShape);
  const beta = plus(share, leastShape);
  const factor = state.factorOf(index);
  write(factor, ALPHA, alpha);
  write(factor, BETA, beta);

  evaluateGamma(plus(alpha, beta));
  write(factor, SIZE_TRIGAMMA, trigamma);
  const sizeDigamma = digamma;
  let divergence = plus(readShared(state.priors, 3 * index + 2), logGamma);

  evaluateGamma(alpha);
  write(factor, ALPHA_TRIGAMMA, trigamma);
  const logSuccess = minus(digamma, sizeDigamma);
  const alphaGain = minus(alpha, readShared(state.priors, 3 * index));
  divergence = timesPlus(alphaGain, logSuccess, minus(divergence, logGamma));

  evaluateGamma(beta);
  write(factor, BETA_TRIGAMMA, trigamma);
  const logFailure = minus(digamma, sizeDigamma);
  const betaGain = minus(beta, readShared(state.priors, 3 * index + 1));
  divergence = timesPlus(betaGain, logFailure, minus(divergence, logGamma));

  const parameter = readIndex(state.free, index);
  write(state.logSuccess, parameter, logSuccess);
  write(state.logFailure, parameter, logFailure);
  write(state.odds, parameter, exp(minus(logSuccess, logFailure)));
  write(state.meanOdds, parameter, over(alpha, beta));
  return divergence;
}

/**
 * The E step divides a response's numerator by exp E log((1 − θ)·δ), and its denominator by
 * E (1 − θ)·δ. At a point those cancel; here each ability and difficulty makes up its part.
 */
function leftOutOfRatio(parameter: i32): v128 {
  if (parameter >= state.biasOf(0)) return both(0);
  const odds = read(state.meanOdds, parameter);
  const isAbility = parameter < state.respondents;
  const meanLog = read(isAbility ? state.logFailure : state.logSuccess, parameter);
  const logMean = log(over(isAbility ? both(1) : odds, plus(both(1), odds)));
  return times(read(state.trials, parameter), minus(meanLog, logMean));
}

function differentiate(index: i32, leastShape: v128): void {
  const parameter = readIndex(state.free, index);
  const factor = state.factorOf(index);
  const alpha = read(factor, ALPHA);
  const beta = read(factor, BETA);
  const size = plus(alpha, beta);
  const alphaTrigamma = read(factor, ALPHA_TRIGAMMA);
  const betaTrigamma = read(factor, BETA_TRIGAMMA);
  const sizeTrigamma = read(factor, SIZE_TRIGAMMA);

  // How far each shape is from its conjugate update, which would be exact but for the denominators.
  const priorAlpha = readShared(state.priors, 3 * index);
  const priorSize = plus(priorAlpha, readShared(state.priors, 3 * index + 1));
  const trials = read(state.trials, parameter);
  const alphaGap = minus(plus(priorAlpha, read(state.successes, parameter)), alpha);
  const sizeGap = minus(plus(priorSize, trials), size);
  const mean = meanOf(parameter);
  const pull = minus(times(trials, mean), read(state.predicted, parameter));
  const common = times(sizeGap, sizeTrigamma);
  const byAlpha = plus(minus(times(alphaGap, alphaTrigamma), common), over(pull, alpha));
  const byBeta = minus(
    minus(times(minus(sizeGap, alphaGap), betaTrigamma), common),
    over(pull, beta),
  );

  const freeAlpha = minus(alpha, leastShape);
  const freeBeta = minus(beta, leastShape);
  const lever = over(times(freeAlpha, freeBeta), plus(freeAlpha, freeBeta));
  write(state.gradient, 2 * index, times(lever, minus(byAlpha, byBeta)));
  write(state.gradient, 2 * index + 1, timesPlus(freeAlpha, byAlpha, times(freeBeta, byBeta)));

  // The factor's own Fisher information, scaled to what prior and responses know.
  const priorBend = times(priorSize, times(mean, complement(mean)));
  const known = plus(priorBend, read(state.information, parameter));
  write(state.curvature, 2 * index, times(times(known, lever), plus(alphaTrigamma, betaTrigamma)));
  const ofSize = minus(
    timesPlus(times(alpha, alpha), alphaTrigamma, times(times(beta, beta), betaTrigamma)),
    times(times(size, size), sizeTrigamma),
  );
  const freeShare = over(plus(freeAlpha, freeBeta), size);
  write(state.curvature, 2 * index + 1, times(freeShare, greater(ofSize, both(0.5))));
}
