/** Which items the conditional likelihood puts on one finite scale (Fischer 1981). */
import { forEachInLine, NO, YES, type Responses } from '../../data/responses.js';

/**
 * One item leads to another if someone got the first right and the second wrong. This is the largest set
 * in which each item leads to every other, by some chain.
 */
export function linkedItems(data: Responses): Set<number> {
  const unplaced = new Set(data.items.keys());
  let largest = new Set<number>();
  for (const item of unplaced) {
    if (unplaced.size <= largest.size) break;
    const [harder, easier] = [YES, NO].map((label) => reached(data, item, label));
    const linked = new Set([...harder].filter((other) => easier.has(other)));
    for (const other of linked) unplaced.delete(other);
    if (linked.size > largest.size) largest = linked;
  }
  return largest;
}

function reached({ byItem, byRespondent }: Responses, first: number, leading: number): Set<number> {
  const [items, respondents] = [new Set([first]), new Set<number>()];
  for (const item of items) {
    forEachInLine(byItem, item, (respondent, label) => {
      if (label !== leading || respondents.has(respondent)) return;
      respondents.add(respondent);
      forEachInLine(byRespondent, respondent, (other, given) => {
        if (given !== leading) items.add(other);
      });
    });
  }
  return items;
}
