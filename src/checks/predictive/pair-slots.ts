import { lineLength, type Lines } from '../../data/responses.js';
import { groupBy } from '../../math/group-by.js';
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { allUnits } from '../formulas/rows.js';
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

  let slots = 0;
  const slotOf = (row: Row, at: number): number => {
    if (row.slots[at] >= 0) return row.slots[at];
    lists[0][slots] = row.place;
    lists[1][slots] = row.items[at];
    lists[2][slots] = row.kinds[at];
    lists[3][slots] = row.counters[at];
    return (row.slots[at] = slots++);
  };

  // A busy respondent is in many pairs, so the longer row is marked once, and only the shorter is scanned.
  let start = 0;
  const jobs = pairs.map(({ first, second, shared }) => {
    const [short, long] = [first, second]
      .map((member) => rows.get(member) as Row)
      .sort((left, right) => left.items.length - right.items.length);
    return { short, long, start: (start += 2 * shared) - 2 * shared };
  });
  const marks = new Int32Array(items).fill(-1);
  const fillIn = ({ short, long, start: first }: (typeof jobs)[number]): void => {
    for (let at = 0, end = first; at < short.items.length; at++) {
      if (marks[short.items[at]] < 0) continue;
      sharedSlots[end++] = slotOf(long, marks[short.items[at]]);
      sharedSlots[end++] = slotOf(short, at);
    }
  };
  for (const [row, own] of groupBy(jobs, ({ long }) => long)) {
    for (let at = 0; at < row.items.length; at++) marks[row.items[at]] = at;
    own.forEach(fillIn);
    for (let at = 0; at < row.items.length; at++) marks[row.items[at]] = -1;
  }
  const [respondent, item, kind, counter] = lists.map((list) => list.subarray(0, slots));
  return {
    cells: { respondent, item, kind, counter },
    units: { [RESPONDENTS]: Uint32Array.from(members), [ITEMS]: renumber(item, items) },
    sharedCounts,
    sharedSlots,
  };
}

/** Replaces each unit by its place among those that occur, and returns those. They ascend, as their draws lie. */
function renumber(list: Uint32Array, count: number): Uint32Array {
  const places = new Uint32Array(count);
  for (let at = 0; at < list.length; at++) places[list[at]] = 1;
  const units = allUnits(count).filter((unit) => places[unit]);
  units.forEach((unit, place) => (places[unit] = place));
  for (let at = 0; at < list.length; at++) list[at] = places[list[at]];
  return units;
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
