/** Each respondent's likelihood at their current and proposed parameters, given the items. */
import { log, logRatio, scaledLogRatio } from './elementary';
import {
  accumulate,
  add,
  all,
  divide,
  inverse,
  multiply,
  onePlus,
  read,
  subtract,
  write,
} from './lanes';
import { NO, responseCount, sumMatches, YES } from './lines';
import { likelihoodFactor, likelihoodLogRatio, proposedOdds, TILE, TILE_BYTES } from './metropolis';
import { beginProducts, BOTH, exponentOf, logRatioOf, mantissaOf, multiplyTile } from './products';
import { items, respondents } from './state';

/** For the tile's respondents, at their current parameters. */
export const rowLogLikelihood = memory.data(TILE_BYTES, 16);

export function compareRespondents(first: i32, count: i32): void {
  if (items.dimensions > 0) compareByProducts(first, count);
  else compareByCounts(first, count);
  for (let unit = 0; unit < count; unit++) write(likelihoodFactor, unit, all(1));
}

function biasOdds(odds: usize, index: i32): v128 {
  return respondents.dimensions > 1 ? read(odds, index) : all(1);
}

/** The addends are G(x) / a for a match, and 1 / a for the total. */
function beginRow(slot: i32, ability: v128, bias: v128): void {
  const total = inverse(ability);
  const no = divide(total, onePlus(bias));
  beginProducts(slot, no, multiply(no, bias), total);
}

function logLikelihoodOf(slot: i32): v128 {
  return scaledLogRatio(mantissaOf(slot, BOTH), all(1), exponentOf(slot, BOTH));
}

function compareByProducts(first: i32, count: i32): void {
  const odds = respondents.plane(respondents.odds, 0, first);
  for (let unit = 0; unit < count; unit++) {
    beginRow(2 * unit, read(odds, unit), biasOdds(odds, respondents.units + unit));
    beginRow(2 * unit + 1, read(proposedOdds, unit), biasOdds(proposedOdds, TILE + unit));
  }
  multiplyTile(respondents, items, first, count, 2);
  for (let unit = 0; unit < count; unit++) {
    write(rowLogLikelihood, unit, logLikelihoodOf(2 * unit));
    write(likelihoodLogRatio, unit, logRatioOf(2 * unit + 1, BOTH, 2 * unit, BOTH));
  }
}

/** Sets `rowLogLikelihood` alone, at the respondents' `newOdds`. */
export function weighRows(first: i32, count: i32): void {
  const odds = respondents.plane(respondents.newOdds, 0, first);
  for (let unit = 0; unit < count; unit++)
    beginRow(unit, read(odds, unit), biasOdds(odds, respondents.units + unit));
  multiplyTile(respondents, items, first, count, 1);
  for (let unit = 0; unit < count; unit++) write(rowLogLikelihood, unit, logLikelihoodOf(unit));
}

const matchCounts = memory.data(TILE_BYTES, 16);

/** With every b = 1, a row has only four kinds of response: by label, and by whether it matches. */
function compareByCounts(first: i32, count: i32): void {
  const odds = respondents.plane(respondents.odds, 0, first);
  memory.fill(rowLogLikelihood, 0, TILE_BYTES);
  memory.fill(likelihoodLogRatio, 0, TILE_BYTES);
  for (let label = NO; label <= YES; label++) {
    // An item's entry holds 1 for the label that is its key, and 0 for the other.
    for (let unit = 0; unit < count; unit++)
      write(matchCounts, unit, sumMatches(respondents, first + unit, label));
    for (let unit = 0; unit < count; unit++) {
      const ability = read(odds, unit);
      const miss = missProbability(ability, biasOdds(odds, respondents.units + unit), label);
      const hit = add(miss, divide(ability, onePlus(ability)));
      const newAbility = read(proposedOdds, unit);
      const newMiss = missProbability(newAbility, biasOdds(proposedOdds, TILE + unit), label);
      const newHit = add(newMiss, divide(newAbility, onePlus(newAbility)));

      const hits = read(matchCounts, unit);
      const misses = subtract(all(<f32>responseCount(respondents, first + unit, label)), hits);
      accumulate(
        rowLogLikelihood,
        unit,
        add(multiply(hits, log(hit)), multiply(misses, log(miss))),
      );
      accumulate(
        likelihoodLogRatio,
        unit,
        add(multiply(hits, logRatio(newHit, hit)), multiply(misses, logRatio(newMiss, miss))),
      );
    }
  }
}

/** (1 − ability) × G(label): the chance of giving that label when the key is the other. */
function missProbability(abilityOdds: v128, bias: v128, label: i32): v128 {
  return divide(label === YES ? bias : all(1), multiply(onePlus(abilityOdds), onePlus(bias)));
}
