/** Finding one respondent's response to one item. */
import { NO, YES, type Lines } from '../../data/responses.js';

/**
 * Visits the items that a respondent answered exactly once, in order. Where repeats are kept, an
 * item has no one response to set against another respondent's.
 *
 * `index` is the response's place in `byRespondent`.
 */
export function forEachAnsweredOnce(
  { starts, others }: Lines,
  respondent: number,
  visit: (item: number, label: number, index: number) => void,
): void {
  const noEnd = starts[2 * respondent + YES];
  const yesEnd = starts[2 * respondent + YES + 1];
  let no = starts[2 * respondent + NO];
  let yes = noEnd;
  while (no < noEnd || yes < yesEnd) {
    const isNo = yes === yesEnd || (no < noEnd && others[no] < others[yes]);
    const index = isNo ? no : yes;
    const item = others[index];
    const before = no + yes;
    while (no < noEnd && others[no] === item) no++;
    while (yes < yesEnd && others[yes] === item) yes++;
    if (no + yes === before + 1) visit(item, isNo ? NO : YES, index);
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
