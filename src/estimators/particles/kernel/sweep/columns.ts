/** Each item's likelihood under both keys, given the respondents. */
import { decay, log, logRatio, scaledLogRatio } from './elementary';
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
import { beginProducts, multiplyTile, productsOf, runLength } from './products';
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
    const run = runLength(smaller(odds, newOdds), larger(odds, newOdds));
    beginProducts(productsOf(unit, NO), run, odds, odds, newOdds, newOdds);
    beginProducts(productsOf(unit, YES), run, odds, odds, newOdds, newOdds);
  }
  multiplyTile(items, first, count, respondents.units);

  const currentLogits = items.plane(items.logits, 0, first);
  const baseRateLogit = read(chains.baseRateLogit, 0);
  for (let unit = 0; unit < count; unit++) {
    const no = productsOf(unit, NO);
    const yes = productsOf(unit, YES);
    const noCount = all(<f32>responseCount(items, first + unit, NO));
    const yesCount = all(<f32>responseCount(items, first + unit, YES));

    // L(key) ∝ match(key) × b^mismatches / total.
    const total = multiply(no.total, yes.total);
    const newTotal = multiply(no.newTotal, yes.newTotal);
    const totalTwos = i32x4.sub(
      i32x4.add(no.totalTwos, yes.totalTwos),
      i32x4.add(no.newTotalTwos, yes.newTotalTwos),
    );
    const step = logRatio(read(proposedOdds, unit), read(currentOdds, unit));
    const changeIfNo = add(
      scaledLogRatio(
        multiply(no.newMatch, total),
        multiply(no.match, newTotal),
        i32x4.add(i32x4.sub(no.newMatchTwos, no.matchTwos), totalTwos),
      ),
      multiply(yesCount, step),
    );
    const changeIfYes = add(
      scaledLogRatio(
        multiply(yes.newMatch, total),
        multiply(yes.match, newTotal),
        i32x4.add(i32x4.sub(yes.newMatchTwos, yes.matchTwos), totalTwos),
      ),
      multiply(noCount, step),
    );
    const evidence = add(
      scaledLogRatio(yes.match, no.match, i32x4.sub(yes.matchTwos, no.matchTwos)),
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
    write(
      keyLogOdds,
      unit,
      add(
        baseRateLogit,
        subtract(sumMatches(items, first + unit, YES), sumMatches(items, first + unit, NO)),
      ),
    );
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
