/**
 * The shift and the tilt of docs/internals/sampler.md. Each is one step for a whole chain, along a
 * ridge that single units cross only slowly.
 */
import { hasYesKey, tabulateEasiness } from './columns';
import { exp, log, scaledLogRatio } from './elementary';
import {
  add,
  all,
  choose,
  divide,
  inverse,
  multiply,
  onePlus,
  read,
  subtract,
  VECTOR_BYTES,
  write,
} from './lanes';
import { TILE } from './metropolis';
import { addExponent, rescaled } from './products';
import { fillUniform } from './random';
import { rowLogLikelihood, weighRows } from './rows';
import { chains, items, LOGIT_BOUND, respondents, Side } from './state';

const uniform = memory.data(<i32>VECTOR_BYTES, 16);

/** Four factors of up to 1 + e²⁰ fit in a float32. */
const PRIOR_RUN = 4;

/** Proposes adding one number to every logit ability and difficulty. */
export function shift(): void {
  // The step is taken from the rounded factor, or a million units would multiply their mismatch.
  const factor = exp(drawStep(chains.shiftSpread));
  const step = log(factor);
  for (let unit = 0; unit < respondents.units; unit++) propose(respondents, unit, step, factor);
  for (let unit = 0; unit < items.units; unit++) propose(items, unit, step, factor);
  decide(add(priorChange(respondents, 0, step), priorChange(items, 0, step)), 1);
}

/** Returns the change in the log-likelihood, which is 0 where the tilt is rejected. */
export function tilt(): v128 {
  const step = drawStep(chains.tiltStep);
  tiltRespondents(step);
  tiltItems(step);
  let change = add(priorChange(respondents, 0, all(0)), priorChange(respondents, 1, all(0)));
  change = add(change, priorChange(items, 0, all(0)));
  const ofLikelihood = likelihoodChange();
  return v128.and(decide(add(change, ofLikelihood), 2), ofLikelihood);
}

/** Either way, by between a half and one and a half times `size`. */
function drawStep(size: f32): v128 {
  fillUniform(uniform, 1);
  const centred = subtract(read(uniform, 0), all(0.5));
  const half = v128.or(all(0.5), v128.and(centred, all(-0.0)));
  return multiply(all(size), add(add(centred, centred), half));
}

function propose(side: Side, unit: i32, step: v128, factor: v128): void {
  write(side.newLogits, unit, add(read(side.logits, unit), step));
  write(side.newOdds, unit, multiply(read(side.odds, unit), factor));
}

/** The direction comes from where the proposals are centred, so that the move can be undone. */
function tiltRespondents(step: v128): void {
  const units = respondents.units;
  const current = respondents.logits;
  const location = respondents.location;
  const logits = respondents.newLogits;
  const odds = respondents.newOdds;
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

function tiltItems(step: v128): void {
  // As in the shift, each step is taken from its rounded factor.
  const yesFactor = exp(step);
  const noFactor = inverse(yesFactor);
  const yesStep = log(yesFactor);
  const noStep = log(noFactor);
  for (let item = 0; item < items.units; item++) {
    const isYes = hasYesKey(item);
    propose(items, item, choose(isYes, yesStep, noStep), choose(isYes, yesFactor, noFactor));
  }
}

/**
 * In one dimension. It is −∞ if a logit has passed the bound, whose odds are then made harmless.
 *
 * @param meanStep It is kept out of the logits' sum, which would round it the same way at every unit.
 */
function priorChange(side: Side, dimension: i32, meanStep: v128): v128 {
  const units = side.units;
  const logits = side.plane(side.logits, dimension, 0);
  const odds = side.plane(side.odds, dimension, 0);
  const newLogits = side.plane(side.newLogits, dimension, 0);
  const newOdds = side.plane(side.newOdds, dimension, 0);
  let areInside = i32x4.splat(-1);
  let rise = all(0);
  let product = all(1);
  let newProduct = all(1);
  let exponent = i32x4.splat(0);
  let newExponent = i32x4.splat(0);
  for (let unit = 0; unit < units;) {
    for (const stop = min(unit + PRIOR_RUN, units); unit < stop; unit++) {
      const isInside = f32x4.le(f32x4.abs(read(newLogits, unit)), all(LOGIT_BOUND));
      const admitted = choose(isInside, read(newOdds, unit), all(1));
      write(newOdds, unit, admitted);
      areInside = v128.and(areInside, isInside);
      rise = add(rise, subtract(subtract(read(newLogits, unit), read(logits, unit)), meanStep));
      product = multiply(product, onePlus(read(odds, unit)));
      newProduct = multiply(newProduct, onePlus(admitted));
    }
    exponent = addExponent(exponent, product);
    newExponent = addExponent(newExponent, newProduct);
    product = rescaled(product);
    newProduct = rescaled(newProduct);
  }
  rise = add(rise, multiply(all(<f32>units), meanStep));
  const prior = side.prior(dimension);
  const fall = scaledLogRatio(newProduct, product, i32x4.sub(newExponent, exponent));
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
    tabulateEasiness(item, hasYesKey(item), inverse(read(items.newOdds, item)));
  let change = all(0);
  for (let first = 0; first < respondents.units; first += TILE) {
    const count = min(TILE, respondents.units - first);
    weighRows(first, count);
    const before = respondents.plane(respondents.logLikelihoods, 0, first);
    let ofTile = all(0);
    for (let unit = 0; unit < count; unit++)
      ofTile = add(ofTile, subtract(read(rowLogLikelihood, unit), read(before, unit)));
    change = add(change, ofTile);
  }
  return change;
}

/** Metropolis's test, for a proposal of so many of a respondent's dimensions. Returns where it passed. */
function decide(logRatio: v128, dimensions: i32): v128 {
  fillUniform(uniform, 1);
  const isAccepted = f32x4.lt(log(read(uniform, 0)), logRatio);
  takeWhere(isAccepted, respondents, dimensions * respondents.units);
  takeWhere(isAccepted, items, items.units);
  return isAccepted;
}

function takeWhere(mask: v128, side: Side, count: i32): void {
  if (!v128.any_true(mask)) return;
  for (let at = 0; at < count; at++) {
    write(side.logits, at, choose(mask, read(side.newLogits, at), read(side.logits, at)));
    write(side.odds, at, choose(mask, read(side.newOdds, at), read(side.odds, at)));
  }
}
