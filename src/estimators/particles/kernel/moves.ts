/** The steps of docs/internals/sampler.md's sweep, one by one, with each tile's own priors. */
import {
  compareDifficulties,
  keyDecay,
  keyLogOdds,
  newKeyDecay,
  newKeyLogOdds,
  tabulateItem,
  tabulateRespondents,
  weighVotes,
} from './sweep/columns';
import {
  accumulate,
  add,
  all,
  choose,
  divide,
  LANES,
  onePlus,
  read,
  tally,
  VECTOR_BYTES,
  write,
} from './sweep/lanes';
import {
  accepted,
  gatherMoments,
  levelOf,
  likelihoodLogRatio,
  propose,
  proposedLogits,
  proposedOdds,
  settle,
  takeAccepted,
  TILE_BYTES,
} from './sweep/metropolis';
import { drawLogGamma, fillUniform } from './sweep/random';
import { shift, tilt } from './sweep/ridges';
import { compareRespondents, rowLogLikelihood } from './sweep/rows';
import { chains, items, LOGIT_BOUND, respondents, Side } from './sweep/state';
import { baseRateLogit, isFixed, keepsOrder, Tile, useTile } from './tiles';

/** The number of Yes among the keys that follow the base rate, as last drawn. */
export const yesKeys = memory.data(<i32>VECTOR_BYTES, 16);
/** Of all the responses, after the last move of the respondents. */
export const logLikelihood = memory.data(<i32>VECTOR_BYTES, 16);

const uniforms = memory.data(TILE_BYTES, 16);

/** For a unit of the tile whose `keyLogOdds` and `keyDecay` are current. */
export function probabilityYes(unit: i32): v128 {
  const decay = read(keyDecay, unit);
  return divide(choose(f32x4.gt(read(keyLogOdds, unit), all(0)), all(1), decay), onePlus(decay));
}

/** Only the random walk can leave a coordinate where it is, by a step of 0. */
function hasFixedCoordinate(side: Side): bool {
  return isFixed(side.firstPrior) || (side.dimensions > 1 && isFixed(side.secondPrior));
}

/** Finds the log odds of the tile's keys, with the difficulties as they stand. */
export function weighKeys(first: i32, count: i32): void {
  if (items.dimensions === 0) {
    weighVotes(first, count);
    return;
  }
  memory.copy(proposedOdds, items.plane(items.odds, 0, first), <usize>count * VECTOR_BYTES);
  compareDifficulties(first, count);
}

/** Draws the tile's keys, and adds their probabilities to `sums`. */
function drawKeys(tile: Tile, sums: usize): void {
  fillUniform(uniforms, tile.count);
  let count = read(yesKeys, 0);
  for (let unit = 0; unit < tile.count; unit++) {
    const probability = probabilityYes(unit);
    const isYes = f32x4.lt(read(uniforms, unit), probability);
    accumulate(sums, tile.first + unit, probability);
    tabulateItem(tile.first + unit, isYes);
    count = tally(count, isYes);
  }
  if (isNaN(tile.keyLogOdds)) write(yesKeys, 0, count);
}

export function moveItems(tiles: Tile, keySums: usize, isWalk: bool, gathersMoments: bool): void {
  const level = levelOf(items, respondents);
  tabulateRespondents();
  write(yesKeys, 0, i32x4.splat(0));
  for (let tile = tiles; tile.count > 0; tile = tile.next) {
    useTile(items, tile);
    if (items.dimensions > 0 && !hasFixedCoordinate(items)) {
      propose(items, tile.first, tile.count, level, isWalk);
      compareDifficulties(tile.first, tile.count);
      settle(items, tile.first, tile.count);
      takeAccepted(keyLogOdds, newKeyLogOdds, tile.count);
      takeAccepted(keyDecay, newKeyDecay, tile.count);
    } else {
      weighKeys(tile.first, tile.count);
    }
    drawKeys(tile, keySums);
  }
  if (gathersMoments && items.dimensions > 0) gatherMoments(items, level);
}

export function moveRespondents(tiles: Tile, isWalk: bool, gathersMoments: bool): void {
  const level = levelOf(respondents, items);
  write(logLikelihood, 0, all(0));
  for (let tile = tiles; tile.count > 0; tile = tile.next) {
    useTile(respondents, tile);
    propose(respondents, tile.first, tile.count, level, isWalk || hasFixedCoordinate(respondents));
    compareRespondents(tile.first, tile.count);
    // A respondent who has a place in an order is a tile alone.
    const isAllowed = keepsOrder(tile, read(proposedLogits, 0));
    write(likelihoodLogRatio, 0, choose(isAllowed, read(likelihoodLogRatio, 0), all(-Infinity)));
    settle(respondents, tile.first, tile.count);

    let sum = all(0);
    for (let unit = 0; unit < tile.count; unit++) {
      const change = v128.and(read(accepted, unit), read(likelihoodLogRatio, unit));
      const row = add(read(rowLogLikelihood, unit), change);
      write(respondents.logLikelihoods, tile.first + unit, row);
      sum = add(sum, row);
    }
    accumulate(logLikelihood, 0, sum);
  }
  if (gathersMoments) gatherMoments(respondents, level);
}

/** The tilt and the shift. They take the last tiles' priors for those of all the units. */
export function moveWhole(): void {
  if (chains.tiltStep > 0) accumulate(logLikelihood, 0, tilt());
  if (chains.shiftSpread > 0) shift();
}

/** Draws from Beta(alpha + Yes keys, beta + No keys), over the `keys` that follow the base rate. */
export function moveBaseRate(alpha: f32, beta: f32, keys: i32): void {
  for (let lane = 0; lane < LANES; lane++) {
    const offset = <usize>lane * sizeof<f32>();
    const yes = load<i32>(yesKeys + offset);
    const ofYes = drawLogGamma(lane, <f64>alpha + yes);
    const logit = <f32>(ofYes - drawLogGamma(lane, <f64>beta + (keys - yes)));
    if (abs(logit) <= LOGIT_BOUND) store<f32>(baseRateLogit + offset, logit);
  }
}
