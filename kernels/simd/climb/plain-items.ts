/** Items whose difficulty is fixed or is a parameter. A response's factors are divided by b. */
import { read, write } from '../gcm/lanes';
import {
  both,
  complement,
  greater,
  minus,
  over,
  plus,
  readIndex,
  times,
  timesPlus,
} from './doubles';
import { exp, log, scaledLog, twosIn, withoutTwos } from './elementary';
import * as state from './state';
import { NO, YES } from './state';
import { record, spread, tallyResponse } from './tallies';

/** No factor is over e^330, so a product under this can take another. */
const LARGE_PRODUCT: f64 = 1e150;

/** @returns Their log-likelihood but for log G(x), with each key summed out as T·log Σ exp(· / T). */
export function sumPlainItems(): v128 {
  const ifAllNo = weighItems();
  const ofKeys = weighKeys();
  for (let item = 0; item < state.items; item++) if (state.nodeCount(item) == 0) countItem(item);
  return plus(ifAllNo, ofKeys);
}

/**
 * Leaves each item's log likelihood ratio in `probabilityYes`. A product's exponent moves to an
 * integer when either lane needs it; that is exact, so it changes nothing for the other.
 *
 * @returns The rest of the log-likelihood of a key that is all No.
 */
function weighItems(): v128 {
  const others = state.others;
  const evidence = state.evidence;
  const meanOdds = state.meanOdds;
  let allNo = both(1);
  let allNoTwos = i64x2.splat(0);

  for (let item = 0; item < state.items; item++) {
    if (state.nodeCount(item) > 0) continue;
    const ease = over(both(1), read(state.odds, state.difficultyOf(item)));
    const meanEase = over(both(1), read(meanOdds, state.difficultyOf(item)));
    let denominator = both(1);
    let ifNo = both(1);
    let ifNoTwos = i64x2.splat(0);

    for (let label = NO; label <= YES; label++) {
      let numerator = both(1);
      let twos = i64x2.splat(0);
      const end = readIndex(state.starts, 2 * item + label + 1);
      for (let index = readIndex(state.starts, 2 * item + label); index < end; index++) {
        const respondent = readIndex(others, index);
        const ratio = read(evidence, 2 * respondent + label);
        numerator = times(numerator, timesPlus(ratio, ease, both(1)));
        denominator = times(denominator, timesPlus(read(meanOdds, respondent), meanEase, both(1)));
        if (v128.any_true(f64x2.gt(greater(numerator, denominator), both(LARGE_PRODUCT)))) {
          twos = i64x2.add(twos, twosIn(numerator));
          numerator = withoutTwos(numerator, twosIn(numerator));
          allNoTwos = i64x2.sub(allNoTwos, twosIn(denominator));
          denominator = withoutTwos(denominator, twosIn(denominator));
        }
      }
      if (label == NO) {
        ifNo = numerator;
        ifNoTwos = twos;
      } else {
        const logRatio = scaledLog(over(numerator, ifNo), i64x2.sub(twos, ifNoTwos));
        write(state.probabilityYes, item, logRatio);
      }
    }
    allNo = times(allNo, over(ifNo, denominator));
    allNoTwos = i64x2.add(allNoTwos, i64x2.add(ifNoTwos, twosIn(allNo)));
    allNo = withoutTwos(allNo, twosIn(allNo));
  }
  return scaledLog(allNo, allNoTwos);
}

/** Turns the ratios into probabilities. @returns What the keys add to the all-No likelihood. */
function weighKeys(): v128 {
  const temperature = read(state.temperature, 0);
  const coldness = over(both(-1), temperature);
  let likelier = both(0);
  let excess = both(0);
  let product = both(1);
  let factors = 0;

  for (let item = 0; item < state.items; item++) {
    if (state.nodeCount(item) > 0) continue;
    const no = state.keyLogPrior(item, NO);
    const yes = plus(state.keyLogPrior(item, YES), read(state.probabilityYes, item));
    const lesser = exp(times(f64x2.abs(minus(yes, no)), coldness));
    const total = plus(both(1), lesser);
    const probability = over(v128.bitselect(both(1), lesser, f64x2.gt(yes, no)), total);
    write(state.probabilityYes, item, probability);

    likelier = plus(likelier, greater(yes, no));
    // Each total is at most 2, so 512 of them share a logarithm.
    product = times(product, total);
    if (++factors % 512 == 0) {
      excess = plus(excess, log(product));
      product = both(1);
    }
  }
  return timesPlus(temperature, plus(excess, log(product)), likelier);
}

function countItem(item: i32): void {
  const others = state.others;
  const evidence = state.evidence;
  const meanOdds = state.meanOdds;
  const difficulty = state.difficultyOf(item);
  const hardness = read(state.odds, difficulty);
  const meanHardness = read(meanOdds, difficulty);
  const yes = read(state.probabilityYes, item);
  let knewSum = both(0);
  let wouldKnowSum = both(0);
  let complete = both(0);
  let missing = both(0);

  for (let label = NO; label <= YES; label++) {
    const isRight = label == YES ? yes : complement(yes);
    const end = readIndex(state.starts, 2 * item + label + 1);
    for (let index = readIndex(state.starts, 2 * item + label); index < end; index++) {
      const respondent = readIndex(others, index);
      const ratio = read(evidence, 2 * respondent + label);
      const ability = read(meanOdds, respondent);
      const knew = over(times(isRight, ratio), plus(ratio, hardness));
      const wouldKnow = over(ability, plus(ability, meanHardness));
      tallyResponse(respondent, label, knew, wouldKnow);
      knewSum = plus(knewSum, knew);
      missing = plus(missing, spread(knew));
      wouldKnowSum = plus(wouldKnowSum, wouldKnow);
      complete = plus(complete, spread(wouldKnow));
    }
  }
  const count = both(readIndex(state.starts, 2 * item + 2) - readIndex(state.starts, 2 * item));
  record(difficulty, count, minus(count, knewSum), minus(count, wouldKnowSum), complete, missing);
}
