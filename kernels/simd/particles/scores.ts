/** The items' half of a sweep in Monte Carlo EM, where difficulties are given and not sampled. */
import { tabulateRespondents } from '../gcm/columns';
import { accumulate, add, all, divide, multiply, read, subtract, write } from '../gcm/lanes';
import { Entry, INDEX_BYTES, matchField, NO, responseCount, responsesOf, YES } from '../gcm/lines';
import { items } from '../gcm/state';
import { drawKeys, probabilityYes, weighKeys } from './moves';
import { Tile, useTile } from './tiles';

/** By label: the sums of q and of q (1 − q), where q is the chance that a match was a guess. */
const luckyGuesses = memory.data(4 * 16, 16);

/**
 * Draws the keys. With each key summed out, adds the first derivative of its column's
 * log-likelihood by the logit difficulty to `scoreSums`, and minus the second to `curvatureSums`.
 */
export function scoreItems(
  tiles: Tile,
  keySums: usize,
  scoreSums: usize,
  curvatureSums: usize,
): void {
  tabulateRespondents();
  for (let tile = tiles; tile.count > 0; tile = tile.next) {
    useTile(items, tile);
    weighKeys(tile.first, tile.count);
    drawKeys(tile, keySums);
    if (items.dimensions === 0) continue;
    for (let unit = 0; unit < tile.count; unit++)
      scoreItem(tile.first + unit, probabilityYes(unit), scoreSums, curvatureSums);
  }
}

/** Under either key, the score is the guesses that the responses imply, less those expected. */
function scoreItem(item: i32, yes: v128, scoreSums: usize, curvatureSums: usize): void {
  const odds = read(items.odds, item);
  let expected = all(0);
  let expectedVariance = all(0);
  for (let label = NO; label <= YES; label++) {
    let lucky = all(0);
    let luckyVariance = all(0);
    const end = responsesOf(items, item, label + 1);
    for (let cursor = responsesOf(items, item, label); cursor < end; cursor += INDEX_BYTES) {
      const entry = load<usize>(cursor);
      const guess = divide(odds, add(changetype<Entry>(entry).total, odds));
      const luck = divide(odds, add(v128.load(entry + matchField(label)), odds));
      expected = add(expected, guess);
      expectedVariance = add(expectedVariance, variance(guess));
      lucky = add(lucky, luck);
      luckyVariance = add(luckyVariance, variance(luck));
    }
    // Every response with the other label is a guess.
    write(luckyGuesses, label, add(lucky, all(<f32>responseCount(items, item, 1 - label))));
    write(luckyGuesses, 2 + label, luckyVariance);
  }
  const gap = subtract(read(luckyGuesses, YES), read(luckyGuesses, NO));
  const hidden = add(mixed(2, yes), multiply(variance(yes), multiply(gap, gap)));
  accumulate(scoreSums, item, subtract(mixed(0, yes), expected));
  accumulate(curvatureSums, item, subtract(expectedVariance, hidden));
}

function variance(probability: v128): v128 {
  return multiply(probability, subtract(all(1), probability));
}

/** The mean, over the key, of a pair in `luckyGuesses`. */
function mixed(pair: i32, yes: v128): v128 {
  const ifNo = read(luckyGuesses, pair + NO);
  return add(ifNo, multiply(yes, subtract(read(luckyGuesses, pair + YES), ifNo)));
}
