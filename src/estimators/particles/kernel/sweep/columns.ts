/** Each item's likelihood under both keys, given the respondents. */
import { decay, log, logRatio } from './elementary';
import {
  add,
  all,
  choose,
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
import { entryOf, NO, responseCount, sumMatches, YES } from './lines';
import { likelihoodFactor, likelihoodLogRatio, proposedOdds, TILE_BYTES } from './metropolis';
import { beginProducts, logRatioOf, multiplyTile } from './products';
import { chains, items, respondents } from './state';

/** For the tile's items: the log odds that the key is Yes, and e^−|that|. */
export const keyLogOdds = memory.data(TILE_BYTES, 16);
export const keyDecay = memory.data(TILE_BYTES, 16);
/** The same at the proposed difficulties. */
export const newKeyLogOdds = memory.data(TILE_BYTES, 16);
export const newKeyDecay = memory.data(TILE_BYTES, 16);

/** A matching response x has the factor a / G(x) + b. With b = 1, its logarithm is tabled instead. */
export function tabulateRespondents(): void {
  const units = respondents.units;
  const odds = respondents.odds;
  const hasBias = respondents.dimensions > 1;
  const hasDifficulty = items.dimensions > 0;
  for (let unit = 0; unit < units; unit++) {
    const ability = read(odds, unit);
    const bias = hasBias ? read(odds, units + unit) : all(1);
    const matchNo = multiply(ability, onePlus(bias));
    const matchYes = divide(matchNo, bias);
    const entry = entryOf(respondents, unit);
    entry.total = ability;
    entry.matchNo = hasDifficulty ? matchNo : log(onePlus(matchNo));
    entry.matchYes = hasDifficulty ? matchYes : log(onePlus(matchYes));
  }
}

/** Where difficulty is free: the key's log odds, and the proposal's ratio with the key summed out. */
export function compareDifficulties(first: i32, count: i32): void {
  const currentOdds = items.plane(items.odds, 0, first);
  for (let unit = 0; unit < count; unit++) {
    const odds = read(currentOdds, unit);
    const newOdds = read(proposedOdds, unit);
    beginProducts(2 * unit, odds, odds, odds);
    beginProducts(2 * unit + 1, newOdds, newOdds, newOdds);
  }
  multiplyTile(items, respondents, first, count, 2);

  const currentLogits = items.plane(items.logits, 0, first);
  const baseRateLogit = read(chains.baseRateLogit, 0);
  for (let unit = 0; unit < count; unit++) {
    const slot = 2 * unit;
    const noCount = all(<f32>responseCount(items, first + unit, NO));
    const yesCount = all(<f32>responseCount(items, first + unit, YES));

    // L(key) ∝ match(key) × b^mismatches / total.
    const step = logRatio(read(proposedOdds, unit), read(currentOdds, unit));
    const changeIfNo = add(logRatioOf(slot + 1, NO, slot, NO), multiply(yesCount, step));
    const changeIfYes = add(logRatioOf(slot + 1, YES, slot, YES), multiply(noCount, step));
    const evidence = add(
      logRatioOf(slot, YES, slot, NO),
      multiply(subtract(noCount, yesCount), read(currentLogits, unit)),
    );
    const logOdds = add(baseRateLogit, evidence);
    const newLogOdds = add(logOdds, subtract(changeIfYes, changeIfNo));
    write(keyLogOdds, unit, logOdds);
    write(newKeyLogOdds, unit, newLogOdds);

    // The sum over keys is the likelier key's term × (1 + e^−|log odds|).
    const fromYes = subtract(changeIfYes, smaller(newLogOdds, all(0)));
    const fromNo = add(changeIfNo, larger(newLogOdds, all(0)));
    write(likelihoodLogRatio, unit, choose(f32x4.gt(logOdds, all(0)), fromYes, fromNo));
  }

  for (let unit = 0; unit < count; unit++) {
    const current = decay(read(keyLogOdds, unit));
    const proposed = decay(read(newKeyLogOdds, unit));
    write(keyDecay, unit, current);
    write(newKeyDecay, unit, proposed);
    write(likelihoodFactor, unit, divide(onePlus(proposed), onePlus(current)));
  }
}

/** Where difficulty is fixed, the key's log odds are a weighted vote. */
export function weighVotes(first: i32, count: i32): void {
  const baseRateLogit = read(chains.baseRateLogit, 0);
  for (let unit = 0; unit < count; unit++) {
    const item = first + unit;
    const vote = subtract(sumMatches(items, item, YES), sumMatches(items, item, NO));
    write(keyLogOdds, unit, add(baseRateLogit, vote));
  }
  for (let unit = 0; unit < count; unit++) write(keyDecay, unit, decay(read(keyLogOdds, unit)));
}

/** Tells the rows an item's key (a mask) and easiness e = 1 / b. A match has the factor e + G(x) / a. */
export function tabulateItem(item: i32, isYes: v128): void {
  tabulateEasiness(item, isYes, items.dimensions > 0 ? inverse(read(items.odds, item)) : all(1));
}

export function tabulateEasiness(item: i32, isYes: v128, easiness: v128): void {
  const entry = entryOf(items, item);
  entry.total = easiness;
  entry.matchNo = v128.andnot(easiness, isYes);
  entry.matchYes = v128.and(easiness, isYes);
}

/** The table is the only place that holds the keys. */
export function hasYesKey(item: i32): v128 {
  return f32x4.gt(entryOf(items, item).matchYes, all(0));
}
