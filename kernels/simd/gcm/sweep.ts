/** One sweep of the bundle in use, as docs/internals/sampler.md defines it. */
import {
  compareDifficulties,
  keyDecay,
  keyLogOdds,
  newKeyDecay,
  newKeyLogOdds,
  tabulateItem,
  tabulateRespondents,
  weighVotes,
} from './columns';
import { add, all, choose, divide, multiply, onePlus, read, subtract, tally, write } from './lanes';
import {
  accepted,
  gatherMoments,
  levelOf,
  likelihoodLogRatio,
  propose,
  settle,
  takeAccepted,
  TILE,
  TILE_BYTES,
} from './metropolis';
import {
  addKeyProbability,
  countAcceptances,
  ITEM_MOVE,
  recordDraw,
  RESPONDENT_MOVE,
  SHIFT_MOVE,
} from './output';
import { drawBaseRate, shift } from './population';
import { fillUniform } from './random';
import { compareRespondents, rowLogLikelihood } from './rows';
import { chains, items, respondents } from './state';
import { rowsBeforeTilt, tilt } from './tilt';

const keyUniforms = memory.data(TILE_BYTES, 16);

/** @param draw Where in the block to record the state, or −1. */
export function sweep(isWalk: bool, holdsBaseRate: bool, gathersMoments: bool, draw: i32): void {
  const yesKeys = updateItems(isWalk, gathersMoments);
  let logLikelihood = updateRespondents(isWalk, gathersMoments);
  if (chains.tiltStep > 0) logLikelihood = add(logLikelihood, tilt());
  if (items.dimensions > 0) countAcceptances(SHIFT_MOVE, tally(i32x4.splat(0), shift()));
  if (chains.learnsBaseRate && !holdsBaseRate) drawBaseRate(yesKeys);
  if (draw >= 0) recordDraw(draw, multiply(all(-2), logLikelihood));
}

/** Returns each chain's number of Yes keys. */
function updateItems(isWalk: bool, gathersMoments: bool): v128 {
  const hasDifficulty = items.dimensions > 0;
  const level = levelOf(items, respondents);
  tabulateRespondents();
  let yesKeys = i32x4.splat(0);
  for (let first = 0; first < items.units; first += TILE) {
    const count = min(TILE, items.units - first);
    if (hasDifficulty) {
      propose(items, first, count, level, isWalk);
      compareDifficulties(first, count);
      countAcceptances(ITEM_MOVE, settle(items, first, count));
      takeAccepted(keyLogOdds, newKeyLogOdds, count);
      takeAccepted(keyDecay, newKeyDecay, count);
    } else {
      weighVotes(first, count);
    }
    yesKeys = i32x4.add(yesKeys, drawKeys(first, count));
  }
  if (gathersMoments && hasDifficulty) gatherMoments(items, level);
  return yesKeys;
}

function drawKeys(first: i32, count: i32): v128 {
  fillUniform(keyUniforms, count);
  let yesKeys = i32x4.splat(0);
  for (let unit = 0; unit < count; unit++) {
    const decay = read(keyDecay, unit);
    const probability = divide(
      choose(f32x4.gt(read(keyLogOdds, unit), all(0)), all(1), decay),
      onePlus(decay),
    );
    const isYes = f32x4.lt(read(keyUniforms, unit), probability);
    addKeyProbability(first + unit, probability);
    tabulateItem(first + unit, isYes);
    yesKeys = tally(yesKeys, isYes);
  }
  return yesKeys;
}

/** Returns the log-likelihood of all the responses. */
function updateRespondents(isWalk: bool, gathersMoments: bool): v128 {
  const level = levelOf(respondents, items);
  let logLikelihood = all(0);
  let lost = all(0);
  for (let first = 0; first < respondents.units; first += TILE) {
    const count = min(TILE, respondents.units - first);
    propose(respondents, first, count, level, isWalk);
    compareRespondents(first, count);
    countAcceptances(RESPONDENT_MOVE, settle(respondents, first, count));

    // Kahan's summation: `lost` carries what rounding took from the last addition.
    let tileSum = lost;
    for (let unit = 0; unit < count; unit++) {
      const change = v128.and(read(accepted, unit), read(likelihoodLogRatio, unit));
      const row = add(read(rowLogLikelihood, unit), change);
      if (chains.tiltStep > 0) write(rowsBeforeTilt, first + unit, row);
      tileSum = add(tileSum, row);
    }
    const sum = add(logLikelihood, tileSum);
    lost = subtract(tileSum, subtract(sum, logLikelihood));
    logLikelihood = sum;
  }
  if (gathersMoments) gatherMoments(respondents, level);
  return logLikelihood;
}
