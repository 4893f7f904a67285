import type { Lines } from '../../data/responses.js';

/**
 * The variance, across the items with two responses or more, of the variance of an item's
 * responses. Items that differ in difficulty make it large. NaN without two such items.
 *
 * An item's variance is half the share of its pairs of responses that differ, which for yes/no is
 * the sample variance.
 *
 * @param responses Each one's kind, in the order of `byItem`.
 */
export function varianceOfItemVariances(
  { count, labels: kinds, starts }: Lines,
  responses: Uint8Array,
): number {
  const seen = new Uint32Array(kinds);
  let items = 0;
  let sum = 0;
  let squares = 0;
  for (let item = 0; item < count; item++) {
    const first = starts[item * kinds];
    const end = starts[(item + 1) * kinds];
    const pairs = ((end - first) * (end - first - 1)) / 2;
    if (pairs === 0) continue;
    let alike = 0;
    for (let response = first; response < end; response++) alike += seen[responses[response]]++;
    for (let kind = 0; kind < kinds; kind++) seen[kind] = 0;
    const variance = (pairs - alike) / (2 * pairs);
    items++;
    sum += variance;
    squares += variance * variance;
  }
  return items < 2 ? NaN : Math.max(0, squares - (sum * sum) / items) / (items - 1);
}
