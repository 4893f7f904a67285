/** Each respondent's likelihood at their current and proposed parameters, given the items. */
import { log, logRatio, scaledLogRatio } from './elementary';
import {
  accumulate,
  add,
  all,
  divide,
  inverse,
  larger,
  multiply,
  onePlus,
  read,
  smaller,
  subtract,
  write,
} from './lanes';
import { NO, responseCount, sumMatches, YES } from './lines';
import { likelihoodFactor, likelihoodLogRatio, proposedOdds, TILE, TILE_BYTES } from './metropolis';
import {
  beginCurrentProducts,
  beginProducts,
  multiplyTile,
  productsOf,
  runLength,
} from './products';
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

function compareByProducts(first: i32, count: i32): void {
  const odds = respondents.plane(respondents.odds, 0, first);
  for (let unit = 0; unit < count; unit++) {
    // The addends are 1 / a for the total, and G(x) / a for a match.
    const bias = biasOdds(odds, respondents.units + unit);
    const total = inverse(read(odds, unit));
    const no = divide(total, onePlus(bias));
    const yes = multiply(no, bias);
    const newBias = biasOdds(proposedOdds, TILE + unit);
    const newTotal = inverse(read(proposedOdds, unit));
    const newNo = divide(newTotal, onePlus(newBias));
    const newYes = multiply(newNo, newBias);

    const run = runLength(
      smaller(smaller(no, yes), smaller(newNo, newYes)),
      larger(total, newTotal),
    );
    beginProducts(productsOf(unit, NO), run, no, total, newNo, newTotal);
    beginProducts(productsOf(unit, YES), run, yes, total, newYes, newTotal);
  }
  multiplyTile(respondents, first, count, items.units);

  for (let unit = 0; unit < count; unit++) {
    const no = productsOf(unit, NO);
    const yes = productsOf(unit, YES);
    const match = multiply(no.match, yes.match);
    const total = multiply(no.total, yes.total);
    const twos = i32x4.sub(
      i32x4.add(no.matchTwos, yes.matchTwos),
      i32x4.add(no.totalTwos, yes.totalTwos),
    );
    const newMatch = multiply(no.newMatch, yes.newMatch);
    const newTotal = multiply(no.newTotal, yes.newTotal);
    const newTwos = i32x4.sub(
      i32x4.add(no.newMatchTwos, yes.newMatchTwos),
      i32x4.add(no.newTotalTwos, yes.newTotalTwos),
    );
    write(rowLogLikelihood, unit, scaledLogRatio(match, total, twos));
    write(
      likelihoodLogRatio,
      unit,
      scaledLogRatio(
        multiply(newMatch, total),
        multiply(match, newTotal),
        i32x4.sub(newTwos, twos),
      ),
    );
  }
}

/** The tile's log-likelihoods alone, at other odds, as `[dimension][respondent]` from its first on. */
export function weighRows(odds: usize, first: i32, count: i32, results: usize): void {
  for (let unit = 0; unit < count; unit++) {
    const bias = biasOdds(odds, respondents.units + unit);
    const total = inverse(read(odds, unit));
    const no = divide(total, onePlus(bias));
    const yes = multiply(no, bias);
    const run = runLength(smaller(no, yes), total);
    beginCurrentProducts(productsOf(unit, NO), run, no, total);
    beginCurrentProducts(productsOf(unit, YES), run, yes, total);
  }
  multiplyTile(respondents, first, count, items.units, false);
  for (let unit = 0; unit < count; unit++) write(results, unit, currentLogLikelihood(unit));
}

function currentLogLikelihood(unit: i32): v128 {
  const no = productsOf(unit, NO);
  const yes = productsOf(unit, YES);
  const twos = i32x4.sub(
    i32x4.add(no.matchTwos, yes.matchTwos),
    i32x4.add(no.totalTwos, yes.totalTwos),
  );
  return scaledLogRatio(multiply(no.match, yes.match), multiply(no.total, yes.total), twos);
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
