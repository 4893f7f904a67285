/** A part of a large table tells as much about a family as the whole. */
import {
  createResponses,
  forEachInLine,
  lineLength,
  type Responses,
} from '../../data/responses.js';
import { randomStream } from '../../math/random.js';
import type { ByUnit } from '../../model/distributions.js';
import type { Group } from './tree.js';

/** The first gives a member's rates to within about 0.015, and the second settles an item's key. */
const ENOUGH = { perMember: 1000, outsidersPerItem: 50 };

export interface Thinned {
  readonly data: Responses;
  /** Where each of its items and respondents lies in the whole. The groups' members come first. */
  readonly items: readonly number[];
  readonly respondents: readonly number[];
  /** As its own respondents. */
  readonly groups: readonly Group[];
}

/** Keeps the groups and the known items. The rest are sampled, alike under every seed. */
export function thin(
  whole: Responses,
  groups: readonly Group[] = [],
  known: ByUnit<number> = {},
): Thinned {
  const random = randomStream('', 'thinning');
  const rows = new Map([...new Set(groups.flat())].map((member, row) => [member, row]));
  const outsiderRate = (ENOUGH.outsidersPerItem * whole.items.length) / whole.count;
  const isKept = whole.respondents.map((_, each) => rows.has(each) || random() < outsiderRate);

  // Where a family is silent, the others still show what they are like.
  const itemRates = new Float64Array(whole.items.length).fill(
    ENOUGH.perMember / whole.items.length,
  );
  for (const members of groups) {
    const responses = members.reduce((sum, each) => sum + lineLength(whole.byRespondent, each), 0);
    const rate = (ENOUGH.perMember * members.length) / responses;
    for (const member of members)
      forEachInLine(
        whole.byRespondent,
        member,
        (item) => (itemRates[item] = Math.max(itemRates[item], rate)),
      );
  }
  const items = [...itemRates.keys()].filter((item) => random() < itemRates[item] || item in known);

  const list = { respondent: [] as number[], item: [] as number[], label: [] as number[] };
  items.forEach((origin, item) => {
    forEachInLine(whole.byItem, origin, (respondent, label) => {
      if (!isKept[respondent]) return;
      const row = rows.get(respondent) ?? rows.size;
      rows.set(respondent, row);
      list.respondent.push(row);
      list.item.push(item);
      list.label.push(label);
    });
  });
  const respondents = [...rows.keys()];
  const names = {
    ...whole,
    respondents: respondents.map((each) => whole.respondents[each]),
    items: items.map((item) => whole.items[item]),
  };
  return {
    data: createResponses(names, list),
    items,
    respondents,
    groups: groups.map((members) => members.map((member) => rows.get(member) as number)),
  };
}
