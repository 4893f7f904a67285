/** Some of a large table's items tell as much about a family as all of them. */
import {
  createResponses,
  forEachInLine,
  lineLength,
  type Responses,
} from '../../data/responses.js';
import { randomStream } from '../../math/random.js';
import type { ByUnit } from '../../model/distributions.js';
import type { Group } from './tree.js';

/** For a group's average member. It gives a rate to within about 0.015. */
const ENOUGH_RESPONSES = 1000;

/** The known items, and enough others: the same ones under every seed. `items` are their places in `whole`. */
export function thin(
  whole: Responses,
  groups: readonly Group[],
  known: ByUnit<number> = {},
): { data: Responses; items: number[] } {
  const rates = new Float64Array(whole.respondents.length);
  for (const members of groups) {
    const responses = members.reduce((sum, each) => sum + lineLength(whole.byRespondent, each), 0);
    const rate = (ENOUGH_RESPONSES * members.length) / responses;
    for (const each of members) rates[each] = Math.max(rates[each], rate);
  }
  // Where a family is silent, the others still show what they are like.
  const leastRate = ENOUGH_RESPONSES / whole.items.length;
  const random = randomStream('', 'items for families');
  const items: number[] = [];
  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  for (let item = 0; item < whole.items.length; item++) {
    let rate = known[item] === undefined ? leastRate : 1;
    forEachInLine(whole.byItem, item, (respondent) => {
      rate = Math.max(rate, rates[respondent]);
    });
    if (random() > rate) continue;
    forEachInLine(whole.byItem, item, (respondent, label) => {
      list.respondent.push(respondent);
      list.item.push(items.length);
      list.label.push(label);
    });
    items.push(item);
  }
  const names = { ...whole, items: items.map((item) => whole.items[item]) };
  return { data: createResponses(names, list), items };
}
