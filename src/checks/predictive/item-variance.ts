import { labelCount, lineLength, type Lines } from '../../data/responses.js';

/**
 * The variance, across the items with two responses or more, of the variance of an item's
 * responses. Items that differ in difficulty make it large. NaN without two such items.
 *
 * An item's variance is half the share of its pairs of responses that differ, which for yes/no is
 * the sample variance.
 */
export function varianceOfItemVariances(byItem: Lines): number {
  let [sum, squares] = [0, 0];
  for (let item = 0; item < byItem.count; item++) {
    const length = lineLength(byItem, item);
    let unlike = length * length;
    for (let kind = 0; kind < byItem.labels; kind++) unlike -= labelCount(byItem, item, kind) ** 2;
    const variance = unlike / (2 * Math.max(1, length * (length - 1)));
    sum += variance;
    squares += variance * variance;
  }
  return varianceFromSums(variedItems(byItem), sum, squares);
}

/** How many have two responses or more. */
export function variedItems(byItem: Lines): number {
  let count = 0;
  for (let item = 0; item < byItem.count; item++) count += Number(lineLength(byItem, item) > 1);
  return count;
}

export function varianceFromSums(items: number, sum: number, squares: number): number {
  return items < 2 ? NaN : Math.max(0, squares - (sum * sum) / items) / (items - 1);
}
