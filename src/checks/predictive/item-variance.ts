import { lineLength, type Lines } from '../../data/responses.js';

/**
 * The variance, across the items with two responses or more, of the variance of an item's
 * responses. Items that differ in difficulty make it large. NaN without two such items.
 */
export function varianceOfItemVariances(byItem: Lines, yesCounts: Uint32Array): number {
  let items = 0;
  let sum = 0;
  let squares = 0;
  for (let item = 0; item < byItem.count; item++) {
    const responses = lineLength(byItem, item);
    if (responses < 2) continue;
    const yes = yesCounts[item];
    const variance = (yes * (responses - yes)) / (responses * (responses - 1));
    items++;
    sum += variance;
    squares += variance * variance;
  }
  return items < 2 ? NaN : Math.max(0, squares - (sum * sum) / items) / (items - 1);
}
