import { forEachInLine, lineLength, type Lines } from '../../data/responses.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { forEachAnsweredOnce } from './cells.js';
import type { Pair } from './pair-search.js';

/** The pairs' respondents have their responses laid end to end, and each response is a slot. */
export interface PairSlots {
  readonly slots: number;
  readonly respondent: Uint32Array;
  readonly item: Uint32Array;
  /** For each slot: its kind of response, and its index in `byRespondent`. */
  readonly slotCells: Uint32Array;
  /** For each pair, how many items it shares. */
  readonly sharedCounts: Uint32Array;
  /** For each of those items, the two respondents' slots; one pair after another. */
  readonly sharedSlots: Uint32Array;
}

export function layOutPairs(byRespondent: Lines, items: number, pairs: readonly Pair[]): PairSlots {
  const offsets = new Map<number, number>();
  let slots = 0;
  for (const respondent of pairs.flatMap(({ first, second }) => [first, second])) {
    if (offsets.has(respondent)) continue;
    offsets.set(respondent, slots);
    slots += lineLength(byRespondent, respondent);
  }
  const forEachSlot = (respondent: number, visit: (item: number, slot: number) => void): void => {
    const shift =
      (offsets.get(respondent) ?? 0) - byRespondent.starts[byRespondent.labels * respondent];
    forEachAnsweredOnce(byRespondent, respondent, (item, _label, index) => {
      visit(item, index + shift);
    });
  };

  const sharedCounts = Uint32Array.from(pairs, ({ shared }) => shared);
  const sharedSlots = sharedArray(
    Uint32Array,
    2 * sharedCounts.reduce((sum, count) => sum + count),
  );
  const markedBy = new Int32Array(items).fill(-1);
  const markedSlot = new Uint32Array(items);
  let end = 0;
  pairs.forEach((pair, index) => {
    forEachSlot(pair.first, (item, slot) => {
      markedBy[item] = index;
      markedSlot[item] = slot;
    });
    forEachSlot(pair.second, (item, slot) => {
      if (markedBy[item] !== index) return;
      sharedSlots[end++] = markedSlot[item];
      sharedSlots[end++] = slot;
    });
  });
  return { slots, ...listCells(byRespondent, offsets.keys(), slots), sharedCounts, sharedSlots };
}

function listCells(
  byRespondent: Lines,
  respondents: Iterable<number>,
  slots: number,
): Pick<PairSlots, 'respondent' | 'item' | 'slotCells'> {
  const [respondent, item, slotCells] = [1, 1, 2].map((width) =>
    sharedArray(Uint32Array, width * slots),
  );
  let slot = 0;
  for (const row of respondents) {
    let index = byRespondent.starts[byRespondent.labels * row];
    forEachInLine(byRespondent, row, (column, kind) => {
      respondent[slot] = row;
      item[slot] = column;
      slotCells[2 * slot] = kind;
      slotCells[2 * slot++ + 1] = index++;
    });
  }
  return { respondent, item, slotCells };
}
