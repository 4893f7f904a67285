/** The respondents and items behind the correlation matrix, chosen by who answered what alone. */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { countBits, setBit, WORD_BITS } from '../../math/bits.js';
import { busiestRespondents, largestCounts } from './busiest.js';
import { forEachAnsweredOnce, responseIndex } from './cells.js';
import { FEWEST_RESPONSES, type CheckPlan } from './plan.js';

/** A row of `words` words for each respondent, with a bit for each item. */
export interface MatrixPanel {
  readonly respondents: readonly number[];
  /** How many items any of them answered. */
  readonly items: number;
  readonly words: number;
  /** For each of the panel's responses: its index in `byItem`, ascending; its kind; and its bit. */
  readonly responses: Uint32Array;
  readonly kinds: Uint8Array;
  readonly bits: Uint32Array;
}

const CANDIDATES_PER_PLACE = 4;

/** With fewer, the eigenvalue after the classes' would be the last, or there would be none. */
export function fewestMatrixRespondents(classes: number): number {
  return classes + 2;
}

/**
 * Takes the busiest respondents in turn, each if they share enough items with all those taken.
 * `null` if that gives too few.
 */
export function choosePanel(data: Responses, plan: CheckPlan, classes = 1): MatrixPanel | null {
  const { byRespondent, byItem } = data;
  const most = CANDIDATES_PER_PLACE * plan.matrixRespondents;
  const candidates = busiestRespondents(byRespondent, FEWEST_RESPONSES, most);
  const columnOf = chooseColumns(data, candidates, plan.matrixItems);
  const words = Math.ceil(columnOf.size / WORD_BITS);

  const respondents: number[] = [];
  const masks: Int32Array[] = [];
  const taken: Record<'index' | 'label' | 'bit', number>[] = [];
  const columns = new Set<number>();
  for (const respondent of candidates) {
    const cells: { item: number; label: number; column: number }[] = [];
    const mask = new Int32Array(words);
    forEachAnsweredOnce(byRespondent, respondent, (item, label) => {
      const column = columnOf.get(item);
      if (column === undefined) return;
      cells.push({ item, label, column });
      setBit(mask, column);
    });
    if ([mask, ...masks].some((other) => countShared(mask, other) < FEWEST_RESPONSES)) continue;

    for (const { item, label, column } of cells) {
      const bit = respondents.length * words * WORD_BITS + column;
      taken.push({ index: responseIndex(byItem, respondent, item, label), label, bit });
      columns.add(column);
    }
    masks.push(mask);
    if (respondents.push(respondent) === plan.matrixRespondents) break;
  }
  if (respondents.length < fewestMatrixRespondents(classes)) return null;
  taken.sort((first, second) => first.index - second.index);
  return {
    respondents,
    items: columns.size,
    words,
    responses: Uint32Array.from(taken, ({ index }) => index),
    kinds: Uint8Array.from(taken, ({ label }) => label),
    bits: Uint32Array.from(taken, ({ bit }) => bit),
  };
}

/** Numbers the items that most of the candidates answered. */
function chooseColumns(data: Responses, candidates: number[], most: number): Map<number, number> {
  const counts = new Uint32Array(data.items.length);
  for (const respondent of candidates)
    forEachInLine(data.byRespondent, respondent, (item) => counts[item]++);
  return new Map(largestCounts(counts, 2, most).map((item, column) => [item, column]));
}

function countShared(first: Int32Array, second: Int32Array): number {
  return first.reduce((sum, word, index) => sum + countBits(word & second[index]), 0);
}
