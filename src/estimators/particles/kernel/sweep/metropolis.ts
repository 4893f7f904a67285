/**
 * The Metropolis step, apart from the likelihood. Units go through it a tile at a time, in short
 * loops without branches, which the processor can overlap; a tile's arrays stay in its first cache.
 */
import { exp, logRatio } from './elementary';
import {
  accumulate,
  add,
  all,
  choose,
  divide,
  element,
  multiply,
  onePlus,
  read,
  subtract,
  VECTOR_BYTES,
  write,
} from './lanes';
import { heightOfNoise, heightOfUniform, noiseDensity, noiseOf } from './noise';
import { fillUniform } from './random';
import { LOGIT_BOUND, Side } from './state';

export const TILE = 32;
export const TILE_BYTES = TILE * <i32>VECTOR_BYTES;

/** `[dimension][unit of the tile]`. */
export const proposedLogits = memory.data(2 * TILE_BYTES, 16);
export const proposedOdds = memory.data(2 * TILE_BYTES, 16);
/** The likelihood's part of the acceptance ratio, as `factor × exp(logarithm)`. */
export const likelihoodLogRatio = memory.data(TILE_BYTES, 16);
export const likelihoodFactor = memory.data(TILE_BYTES, 16);
/** Masks, set by `settle`. */
export const accepted = memory.data(TILE_BYTES, 16);

// A proposal is accepted if threshold < likelihood ratio × exp(logWeight). Putting each term on
// the side where it needs no logarithm saves several.
const threshold = memory.data(TILE_BYTES, 16);
const logWeight = memory.data(TILE_BYTES, 16);

/** `[dimension][unit of the tile]`. */
const proposedNoise = memory.data(2 * TILE_BYTES, 16);
/** Of the dimension in hand: the proposed noise's height, and the noise that would give the current point. */
const heights = memory.data(TILE_BYTES, 16);
const currentNoise = memory.data(TILE_BYTES, 16);

/** Where a side's independence proposals are placed: by the other side's mean logit. */
export function levelOf(side: Side, other: Side): v128 {
  const logits = other.logits;
  const units = side.dimensions > 0 && other.dimensions > 0 ? other.units : 0;
  let sum = all(0);
  for (let unit = 0; unit < units; unit++) sum = add(sum, read(logits, unit));
  return multiply(sum, all(side.levelSlope / <f32>other.units));
}

export function propose(side: Side, first: i32, count: i32, level: v128, isWalk: bool): void {
  fillUniform(threshold, count);
  memory.fill(logWeight, 0, TILE_BYTES);
  for (let dimension = 0; dimension < side.dimensions; dimension++) {
    drawNoise(element(proposedNoise, dimension * TILE), count);
    if (isWalk) proposeWalk(side, dimension, first, count);
    else proposeIndependently(side, dimension, first, count, dimension === 0 ? level : all(0));
    weighByPrior(side, dimension, first, count);
  }
}

function drawNoise(noise: usize, count: i32): void {
  fillUniform(noise, count);
  for (let unit = 0; unit < count; unit++) {
    const uniform = read(noise, unit);
    const height = heightOfUniform(uniform);
    write(heights, unit, height);
    write(noise, unit, noiseOf(uniform, height));
  }
}

/** Row 0 of a lower triangle is entry 0; row 1 is entries 1 and 2. */
function diagonalEntry(dimension: i32): i32 {
  return 2 * dimension;
}

function proposeWalk(side: Side, dimension: i32, first: i32, count: i32): void {
  const logits = side.plane(side.logits, dimension, first);
  const diagonal = side.plane(side.step, diagonalEntry(dimension), first);
  const offDiagonal = side.plane(side.step, 1, first);
  const proposed = element(proposedLogits, dimension * TILE);
  const noise = element(proposedNoise, dimension * TILE);
  for (let unit = 0; unit < count; unit++) {
    let step = multiply(read(diagonal, unit), read(noise, unit));
    if (dimension > 0)
      step = add(step, multiply(read(offDiagonal, unit), read(proposedNoise, unit)));
    write(proposed, unit, add(read(logits, unit), step));
  }
}

function proposeIndependently(
  side: Side,
  dimension: i32,
  first: i32,
  count: i32,
  level: v128,
): void {
  const logits = side.plane(side.logits, dimension, first);
  const location = side.plane(side.location, dimension, first);
  const diagonal = side.plane(side.spread, diagonalEntry(dimension), first);
  const offDiagonal = side.plane(side.spread, 1, first);
  const proposed = element(proposedLogits, dimension * TILE);
  const noise = element(proposedNoise, dimension * TILE);
  for (let unit = 0; unit < count; unit++) {
    let proposedCentre = add(level, read(location, unit));
    let currentCentre = proposedCentre;
    if (dimension > 0) {
      proposedCentre = add(
        proposedCentre,
        multiply(read(offDiagonal, unit), read(proposedNoise, unit)),
      );
      currentCentre = add(
        currentCentre,
        multiply(read(offDiagonal, unit), read(currentNoise, unit)),
      );
    }
    const scale = read(diagonal, unit);
    write(proposed, unit, add(proposedCentre, multiply(scale, read(noise, unit))));
    write(currentNoise, unit, divide(subtract(read(logits, unit), currentCentre), scale));
  }
  for (let unit = 0; unit < count; unit++) {
    const ahead = multiply(read(threshold, unit), noiseDensity(read(heights, unit)));
    write(threshold, unit, divide(ahead, noiseDensity(heightOfNoise(read(currentNoise, unit)))));
  }
}

/** A Beta prior with its Jacobian is odds^α / (1 + odds)^(α + β), and 0 beyond the bound. */
function weighByPrior(side: Side, dimension: i32, first: i32, count: i32): void {
  const logits = side.plane(side.logits, dimension, first);
  const odds = side.plane(side.odds, dimension, first);
  const newLogits = element(proposedLogits, dimension * TILE);
  const newOdds = element(proposedOdds, dimension * TILE);
  for (let unit = 0; unit < count; unit++) {
    const isInside = f32x4.le(f32x4.abs(read(newLogits, unit)), all(LOGIT_BOUND));
    write(threshold, unit, choose(isInside, read(threshold, unit), all(f32.POSITIVE_INFINITY)));
    // A proposal that is already rejected must not upset the likelihood pass.
    write(newOdds, unit, exp(v128.and(isInside, read(newLogits, unit))));
  }
  const prior = side.prior(dimension);
  const alpha = all(prior.alpha);
  const total = all(prior.alpha + prior.beta);
  for (let unit = 0; unit < count; unit++) {
    const rise = multiply(alpha, subtract(read(newLogits, unit), read(logits, unit)));
    const fall = multiply(total, logRatio(onePlus(read(newOdds, unit)), onePlus(read(odds, unit))));
    accumulate(logWeight, unit, subtract(rise, fall));
  }
}

/** Accepts or rejects the tile's proposals. */
export function settle(side: Side, first: i32, count: i32): void {
  for (let unit = 0; unit < count; unit++) {
    const weight = exp(add(read(logWeight, unit), read(likelihoodLogRatio, unit)));
    const mask = f32x4.lt(read(threshold, unit), multiply(weight, read(likelihoodFactor, unit)));
    write(accepted, unit, mask);
  }
  for (let dimension = 0; dimension < side.dimensions; dimension++) {
    takeAccepted(
      side.plane(side.logits, dimension, first),
      element(proposedLogits, dimension * TILE),
      count,
    );
    takeAccepted(
      side.plane(side.odds, dimension, first),
      element(proposedOdds, dimension * TILE),
      count,
    );
  }
}

export function takeAccepted(current: usize, proposed: usize, count: i32): void {
  for (let unit = 0; unit < count; unit++) {
    write(current, unit, choose(read(accepted, unit), read(proposed, unit), read(current, unit)));
  }
}

/** Adds every unit's deviation from its proposal's centre to the sums from which the host tunes. */
export function gatherMoments(side: Side, level: v128): void {
  const units = side.units;
  const logits = side.logits;
  const location = side.location;
  const sums = side.sums;
  const products = side.products;
  const isPair = side.dimensions > 1;
  for (let unit = 0; unit < units; unit++) {
    const first = subtract(subtract(read(logits, unit), level), read(location, unit));
    accumulate(sums, unit, first);
    accumulate(products, unit, multiply(first, first));
    if (isPair) {
      const second = subtract(read(logits, units + unit), read(location, units + unit));
      accumulate(sums, units + unit, second);
      accumulate(products, units + unit, multiply(first, second));
      accumulate(products, 2 * units + unit, multiply(second, second));
    }
  }
}
