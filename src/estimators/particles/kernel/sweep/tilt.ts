/**
 * The tilt of docs/internals/sampler.md: one step for a whole chain, along the direction in which biases
 * and difficulties make up for each other. Single units cross it only slowly.
 */
import { hasYesKey, tabulateEasiness } from './columns';
import { exp, log, scaledLogRatio } from './elementary';
import {
  add,
  all,
  allocateVectors,
  choose,
  divide,
  element,
  inverse,
  multiply,
  onePlus,
  read,
  subtract,
  write,
} from './lanes';
import { TILE, TILE_BYTES } from './metropolis';
import { drawDecision, drawStep, PRIOR_RUN } from './population';
import { addTwos, rescaled } from './products';
import { weighRows } from './rows';
import { chains, items, LOGIT_BOUND, respondents, Side } from './state';

/** A side's proposed coordinates, as `[dimension][unit]`. */
@unmanaged
class Tilted {
  logits: usize;
  odds: usize;
}

const tiltedRespondents = new Tilted();
const tiltedItems = new Tilted();

/** Each respondent's log-likelihood, as their own step left it. */
export let rowsBeforeTilt: usize = 0;
const rowsAfterTilt = memory.data(TILE_BYTES, 16);

export function allocateTilt(): void {
  rowsBeforeTilt = allocateVectors(respondents.units);
  tiltedRespondents.logits = allocateVectors(2 * respondents.units);
  tiltedRespondents.odds = allocateVectors(2 * respondents.units);
  tiltedItems.logits = allocateVectors(items.units);
  tiltedItems.odds = allocateVectors(items.units);
}

/** Returns the change in the log-likelihood, which is 0 where the tilt is rejected. */
export function tilt(): v128 {
  const step = drawStep(chains.tiltStep);
  proposeRespondents(step);
  proposeItems(step);
  let change = add(
    priorChange(respondents, tiltedRespondents, 0),
    priorChange(respondents, tiltedRespondents, 1),
  );
  change = add(change, priorChange(items, tiltedItems, 0));
  const ofLikelihood = likelihoodChange();

  const isAccepted = drawDecision(add(change, ofLikelihood));
  if (v128.any_true(isAccepted)) {
    settle(respondents, tiltedRespondents, isAccepted);
    settle(items, tiltedItems, isAccepted);
  }
  return v128.and(isAccepted, ofLikelihood);
}

/** The direction comes from where the proposals are centred, so that the move can be undone. */
function proposeRespondents(step: v128): void {
  const units = respondents.units;
  const current = respondents.logits;
  const location = respondents.location;
  const logits = tiltedRespondents.logits;
  const odds = tiltedRespondents.odds;
  for (let ability = 0, bias = units; ability < units; ability++, bias++) {
    const leaning = squashed(read(location, bias));
    const knowing = onePlus(squashed(read(location, ability)));
    write(logits, ability, subtract(read(current, ability), multiply(step, leaning)));
    write(logits, bias, add(read(current, bias), multiply(step, knowing)));
  }
  for (let entry = 0; entry < 2 * units; entry++) write(odds, entry, exp(read(logits, entry)));
}

/** Close to 2p − 1 for the probability p of a logit, and cheaper. */
function squashed(logit: v128): v128 {
  return divide(logit, f32x4.sqrt(add(all(3), multiply(logit, logit))));
}

function proposeItems(step: v128): void {
  // As in the shift, each step is taken from its rounded factor.
  const yesFactor = exp(step);
  const noFactor = inverse(yesFactor);
  const yesStep = log(yesFactor);
  const noStep = log(noFactor);
  const units = items.units;
  const currentLogits = items.logits;
  const currentOdds = items.odds;
  const logits = tiltedItems.logits;
  const odds = tiltedItems.odds;
  for (let item = 0; item < units; item++) {
    const isYes = hasYesKey(item);
    write(logits, item, add(read(currentLogits, item), choose(isYes, yesStep, noStep)));
    write(odds, item, multiply(read(currentOdds, item), choose(isYes, yesFactor, noFactor)));
  }
}

/** In one dimension. It is −∞ if a logit has passed the bound, whose odds are then made harmless. */
function priorChange(side: Side, tilted: Tilted, dimension: i32): v128 {
  const units = side.units;
  const logits = side.plane(side.logits, dimension, 0);
  const odds = side.plane(side.odds, dimension, 0);
  const newLogits = side.plane(tilted.logits, dimension, 0);
  const newOdds = side.plane(tilted.odds, dimension, 0);
  let areInside = i32x4.splat(-1);
  let rise = all(0);
  let product = all(1);
  let newProduct = all(1);
  let twos = i32x4.splat(0);
  let newTwos = i32x4.splat(0);
  for (let unit = 0; unit < units;) {
    for (const stop = min(unit + PRIOR_RUN, units); unit < stop; unit++) {
      const isInside = f32x4.le(f32x4.abs(read(newLogits, unit)), all(LOGIT_BOUND));
      const admitted = choose(isInside, read(newOdds, unit), all(1));
      write(newOdds, unit, admitted);
      areInside = v128.and(areInside, isInside);
      rise = add(rise, subtract(read(newLogits, unit), read(logits, unit)));
      product = multiply(product, onePlus(read(odds, unit)));
      newProduct = multiply(newProduct, onePlus(admitted));
    }
    twos = addTwos(twos, product);
    newTwos = addTwos(newTwos, newProduct);
    product = rescaled(product);
    newProduct = rescaled(newProduct);
  }
  const prior = side.prior(dimension);
  const fall = scaledLogRatio(newProduct, product, i32x4.sub(newTwos, twos));
  return choose(
    areInside,
    subtract(multiply(all(prior.alpha), rise), multiply(all(prior.alpha + prior.beta), fall)),
    all(f32.NEGATIVE_INFINITY),
  );
}

/** Row by row, since the whole log-likelihood is too large to subtract in float32. */
function likelihoodChange(): v128 {
  // Each sweep writes the items' table anew, so a rejection need not put it back.
  for (let item = 0; item < items.units; item++)
    tabulateEasiness(item, hasYesKey(item), inverse(read(tiltedItems.odds, item)));
  let change = all(0);
  for (let first = 0; first < respondents.units; first += TILE) {
    const count = min(TILE, respondents.units - first);
    weighRows(element(tiltedRespondents.odds, first), first, count, rowsAfterTilt);
    let ofTile = all(0);
    for (let unit = 0; unit < count; unit++)
      ofTile = add(ofTile, subtract(read(rowsAfterTilt, unit), read(rowsBeforeTilt, first + unit)));
    change = add(change, ofTile);
  }
  return change;
}

function settle(side: Side, tilted: Tilted, isAccepted: v128): void {
  const count = side.dimensions * side.units;
  takeWhere(isAccepted, side.logits, tilted.logits, count);
  takeWhere(isAccepted, side.odds, tilted.odds, count);
}

function takeWhere(mask: v128, current: usize, proposed: usize, count: i32): void {
  for (let entry = 0; entry < count; entry++)
    write(current, entry, choose(mask, read(proposed, entry), read(current, entry)));
}
