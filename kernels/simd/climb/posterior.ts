/** The log posterior density of the logits. Coordinate j is the logit of the jth free parameter. */
import { read, write } from '../gcm/lanes';
import { countExpected } from './counts';
import {
  both,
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
import * as state from './state';

/** A prior's tails are straight, and Newton's step there endless, so they count as bent by this. */
const TAIL_BEND: f64 = 0.25;

function place(parameter: i32, logit: v128): void {
  const odds = exp(logit);
  const logFailure = f64x2.neg(log(plus(both(1), odds)));
  write(state.odds, parameter, odds);
  write(state.meanOdds, parameter, odds);
  write(state.logFailure, parameter, logFailure);
  write(state.logSuccess, parameter, plus(logit, logFailure));
}

export function fix(parameter: i32, logit: f64): void {
  place(parameter, both(logit));
}

export function evaluatePosterior(): void {
  for (let index = 0; index < state.freeCount; index++)
    place(readIndex(state.free, index), read(state.point, index));
  const logLikelihood = countExpected();

  const weight = read(state.priorWeight, 0);
  let logPrior = both(0);
  for (let index = 0; index < state.freeCount; index++) {
    const parameter = readIndex(state.free, index);
    const alpha = readShared(state.priors, 3 * index);
    const beta = readShared(state.priors, 3 * index + 1);
    // The Jacobian is what raises the powers from α − 1 and β − 1.
    const powers = plus(
      times(alpha, read(state.logSuccess, parameter)),
      times(beta, read(state.logFailure, parameter)),
    );
    logPrior = plus(logPrior, minus(powers, readShared(state.priors, 3 * index + 2)));

    const odds = read(state.odds, parameter);
    const failure = over(both(1), plus(both(1), odds));
    const success = times(odds, failure);
    const priorSlope = minus(times(alpha, failure), times(beta, success));
    const priorBend = greater(
      times(plus(alpha, beta), times(success, failure)),
      times(f64x2.abs(priorSlope), both(TAIL_BEND)),
    );
    const surplus = minus(read(state.successes, parameter), read(state.predicted, parameter));
    write(state.gradient, index, timesPlus(weight, priorSlope, surplus));
    write(state.curvature, index, timesPlus(weight, priorBend, read(state.information, parameter)));
  }
  write(state.objective, 0, timesPlus(weight, logPrior, logLikelihood));
}
