/** Finding one respondent's response to one item. */
import type { Lines } from '../../data/responses.js';

/**
 * Visits the items that a respondent answered exactly once, in order. Where repeats are kept, an
 * item has no one response to set against another respondent's.
 *
 * `index` is the response's place in `byRespondent`.
 */
export function forEachAnsweredOnce(
  { starts, others, labels: kinds }: Lines,
  respondent: number,
  visit: (item: number, kind: number, index: number) => void,
): void {
  // Each kind's responses are sorted by item, so this is a merge.
  const first = respondent * kinds;
  const next = Array.from({ length: kinds }, (_, kind) => starts[first + kind]);
  for (;;) {
    let item = Infinity;
    let kind = -1;
    for (let each = 0; each < kinds; each++) {
      if (next[each] < starts[first + each + 1] && others[next[each]] < item) {
        item = others[next[each]];
        kind = each;
      }
    }
    if (kind < 0) return;
    const index = next[kind];
    let count = 0;
    for (let each = kind; each < kinds; each++)
      for (; next[each] < starts[first + each + 1] && others[next[each]] === item; next[each]++)
        count++;
    if (count === 1) visit(item, kind, index);
  }
}

/** Where a respondent's response lies in `byItem`. */
export function responseIndex(
  { starts, others, labels }: Lines,
  respondent: number,
  item: number,
  label: number,
): number {
  let low = starts[item * labels + label];
  let high = starts[item * labels + label + 1] - 1;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (others[middle] < respondent) low = middle + 1;
    else high = middle;
  }
  return low;
}
