/** Sums over one respondent's responses with one label, and the counts that are made of them. */
import { element, read, VECTOR_BYTES, write } from '../gcm/lanes';
import {
  both,
  complement,
  greater,
  minus,
  over,
  plus,
  readShared,
  times,
  timesPlus,
} from './doubles';
import * as state from './state';
import { NO, YES } from './state';

/** Far from an optimum, a likelihood need not be concave. This share of EM's own curvature is kept. */
const LEAST_INFORMATION: f64 = 0.1;

/** The chance that they knew the answer, given the responses. */
const KNEW = 0;
const KNEW_VARIANCE = 1;
/** The same chance, before the responses are seen. */
const WOULD_KNOW = 2;
const WOULD_KNOW_VARIANCE = 3;

export function clearTallies(): void {
  memory.fill(state.tallies, 0, <usize>state.respondents * 2 * state.TALLIES * VECTOR_BYTES);
}

export function tallyResponse(respondent: i32, label: i32, knew: v128, wouldKnow: v128): void {
  const tally = tallyOf(respondent, label);
  accumulate(tally, KNEW, knew);
  accumulate(tally, KNEW_VARIANCE, spread(knew));
  accumulate(tally, WOULD_KNOW, wouldKnow);
  accumulate(tally, WOULD_KNOW_VARIANCE, spread(wouldKnow));
}

function accumulate(tally: usize, field: i32, value: v128): void {
  write(tally, field, plus(read(tally, field), value));
}

export function countKeys(): void {
  let keys = both(0);
  let yesKeys = both(0);
  let variance = both(0);
  for (let item = 0; item < state.items; item++) {
    const followsRate = readShared(state.keyPriors, 3 * item + 2);
    const probability = read(state.probabilityYes, item);
    keys = plus(keys, followsRate);
    yesKeys = timesPlus(followsRate, probability, yesKeys);
    variance = timesPlus(followsRate, spread(probability), variance);
  }
  recordCoin(state.baseRate(), keys, yesKeys, variance);
}

export function countRespondent(respondent: i32): void {
  const no = tallyOf(respondent, NO);
  const yes = tallyOf(respondent, YES);
  const noes = readShared(state.labelCounts, 2 * respondent + NO);
  const yeses = readShared(state.labelCounts, 2 * respondent + YES);
  record(
    respondent,
    plus(noes, yeses),
    plus(read(no, KNEW), read(yes, KNEW)),
    plus(read(no, WOULD_KNOW), read(yes, WOULD_KNOW)),
    plus(read(no, WOULD_KNOW_VARIANCE), read(yes, WOULD_KNOW_VARIANCE)),
    plus(read(no, KNEW_VARIANCE), read(yes, KNEW_VARIANCE)),
  );

  const bias = state.biasOf(respondent);
  const leansYes = meanOf(bias);
  const leansNo = complement(leansYes);
  const guessedYes = minus(yeses, read(yes, KNEW));
  const missing = plus(
    times(read(no, KNEW_VARIANCE), times(leansYes, leansYes)),
    times(read(yes, KNEW_VARIANCE), times(leansNo, leansNo)),
  );
  recordCoin(bias, plus(guessedYes, minus(noes, read(no, KNEW))), guessedYes, missing);
}

function tallyOf(respondent: i32, label: i32): usize {
  return element(state.tallies, (2 * respondent + label) * state.TALLIES);
}

/** The variance of one trial. */
export function spread(probability: v128): v128 {
  return times(probability, complement(probability));
}

export function meanOf(parameter: i32): v128 {
  const odds = read(state.meanOdds, parameter);
  return over(odds, plus(both(1), odds));
}

/** For a bias or the base rate, whose trials all have the same chance. */
function recordCoin(parameter: i32, trials: v128, successes: v128, missing: v128): void {
  const mean = meanOf(parameter);
  record(parameter, trials, successes, times(trials, mean), times(trials, spread(mean)), missing);
}

/** The information is what complete data would hold, less what is missing. */
export function record(
  parameter: i32,
  trials: v128,
  successes: v128,
  predicted: v128,
  complete: v128,
  missing: v128,
): void {
  write(state.trials, parameter, trials);
  write(state.successes, parameter, successes);
  write(state.predicted, parameter, predicted);
  const least = times(complete, both(LEAST_INFORMATION));
  write(state.information, parameter, greater(minus(complete, missing), least));
}
