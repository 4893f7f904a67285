import { lineLength, type Lines } from '../../data/responses.js';
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import type { CellLists, Units } from '../kernel.js';
import { forEachAnsweredOnce } from './cells.js';
import type { Pair } from './pair-search.js';

/** Each response that some pair shares is a slot. */
export interface PairSlots {
  /** By slot. A counter is its index in `byRespondent`. */
  readonly cells: CellLists;
  readonly units: Units;
  /** For each pair, how many items it shares. */
  readonly sharedCounts: Uint32Array;
  /** For each of those items, the two respondents' slots; one pair after another. */
  readonly sharedSlots: Uint32Array;
}

/** A respondent's responses to the items that they answered once, each with its slot or -1. */
interface Row extends Record<'items' | 'kinds' | 'counters' | 'slots', Int32Array> {
  readonly place: number;
}

export function layOutPairs(byRespondent: Lines, items: number, pairs: readonly Pair[]): PairSlots {
  const members = [...new Set(pairs.flatMap(({ first, second }) => [first, second]))];
  const rows = new Map(
    members.map((member, place) => [member, rowOf(byRespondent, member, place)]),
  );
  const sharedCounts = Uint32Array.from(pairs, ({ shared }) => shared);
  const most = 2 * sharedCounts.reduce((sum, count) => sum + count);
  const [sharedSlots, ...lists] = Array.from({ length: 5 }, () => sharedArray(Uint32Array, most));

  const [usedItems, placeOfItem] = [[] as number[], new Int32Array(items).fill(-1)];
  let slots = 0;
  const slotOf = (row: Row, at: number): number => {
    if (row.slots[at] >= 0) return row.slots[at];
    const item = row.items[at];
    if (placeOfItem[item] < 0) placeOfItem[item] = usedItems.push(item) - 1;
    lists[0][slots] = row.place;
    lists[1][slots] = placeOfItem[item];
    lists[2][slots] = row.kinds[at];
    lists[3][slots] = row.counters[at];
    return (row.slots[at] = slots++);
  };

  // Marks that an earlier pair left are told apart by the item that they lead to.
  const marks = new Uint32Array(items);
  let end = 0;
  for (const pair of pairs) {
    const [first, second] = [pair.first, pair.second].map((member) => rows.get(member) as Row);
    for (let at = 0; at < first.items.length; at++) marks[first.items[at]] = at;
    for (let at = 0; at < second.items.length; at++) {
      const mark = marks[second.items[at]];
      if (mark >= first.items.length || first.items[mark] !== second.items[at]) continue;
      sharedSlots[end++] = slotOf(first, mark);
      sharedSlots[end++] = slotOf(second, at);
    }
  }
  const [respondent, item, kind, counter] = lists.map((list) => list.subarray(0, slots));
  return {
    cells: { respondent, item, kind, counter },
    units: { [RESPONDENTS]: Uint32Array.from(members), [ITEMS]: Uint32Array.from(usedItems) },
    sharedCounts,
    sharedSlots,
  };
}

function rowOf(byRespondent: Lines, respondent: number, place: number): Row {
  const most = lineLength(byRespondent, respondent);
  const [items, kinds, counters, slots] = Array.from({ length: 4 }, () => new Int32Array(most));
  let end = 0;
  forEachAnsweredOnce(byRespondent, respondent, (item, kind, index) => {
    items[end] = item;
    kinds[end] = kind;
    counters[end++] = index;
  });
  return { place, items: items.subarray(0, end), kinds, counters, slots: slots.fill(-1) };
}
