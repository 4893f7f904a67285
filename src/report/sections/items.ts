/** The items' difficulties, and their table. */
import { certainty, isOverturned } from '../../findings/answer-key.js';
import type { FitResult, ItemResult } from '../../findings/result.js';
import { cultureName } from '../../findings/wording/phrases.js';
import { DIFFICULTY_MEANING } from '../../findings/wording/terms.js';
import { sortedBy } from '../../math/sorted-by.js';
import type { Panel } from '../chart.js';
import { textColumn, type Column } from '../columns.js';
import { figure, type Block } from '../document.js';
import { FIT_P, ITEM, RESPONSES } from '../listings/units.js';
import { histogram } from '../panels/distribution.js';
import {
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  UNIT,
  type Interval,
} from '../panels/intervals.js';
import { intervalGuide, itemName, tableGuide } from './captions.js';
import { longTable } from './table.js';

const AXIS = { label: 'Difficulty', domain: UNIT };

type Row = ItemResult & { readonly culture?: string };

export function difficultyBlocks(result: FitResult): Block[] {
  const { items, cultures } = result;
  if (items[0].difficulty === null) return [];
  // Every key's items are in the order of the first's, so that their rows are level.
  const hardness = items.map(({ difficulty }) => difficulty?.mean ?? 0);
  const order = [...items.keys()].sort((a, b) => hardness[b] - hardness[a]);
  const isNamed = items.length <= MOST_ROWS;
  const intervalsOf = (own: readonly ItemResult[]): Interval[] =>
    order.flatMap((item) => {
      const { id, difficulty } = own[item];
      const name = isNamed ? itemName(own[item]) : id;
      return difficulty
        ? { name, mean: difficulty.mean, lower: difficulty.lower, upper: difficulty.upper }
        : [];
    });
  const all = intervalsOf(items);
  const panelOf = (intervals: readonly Interval[]): Panel =>
    isNamed ? namedIntervals(intervals, AXIS) : rankedIntervals(intervals, AXIS, 'Items');
  const panels = cultures
    ? cultures.flatMap((culture, index) =>
        culture.respondents === 0
          ? []
          : { ...panelOf(intervalsOf(culture.items)), title: cultureName(result, index) },
      )
    : isNamed
      ? [panelOf(all)]
      : [panelOf(all), histogram(hardness, AXIS, 'Items')];
  const guide = `${intervalGuide(all)} ${DIFFICULTY_MEANING}`;
  return [figure('How hard each item is', guide, { panels, columns: cultures && isNamed ? 4 : 2 })];
}

const COLUMNS: readonly Column<Row>[] = [
  ITEM.id,
  ITEM.question,
  textColumn('Key of', ({ culture }) => culture ?? null),
  ITEM.answer,
  ITEM.probability,
  ITEM.majority,
  ITEM.difficulty,
  RESPONSES,
  FIT_P,
  textColumn('Notes', (item) =>
    [item.known && 'known', isOverturned(item) && 'overturned', ...item.flags]
      .filter(Boolean)
      .join(', '),
  ),
];

export function itemTables(result: FitResult): Block[] {
  const keys = result.cultures?.flatMap(({ items, respondents }, index) =>
    respondents === 0 ? [] : { items, culture: cultureName(result, index) },
  );
  const all: Row[] = keys
    ? result.items.flatMap((_, item) =>
        keys.map(({ items, culture }) => ({ ...items[item], culture })),
      )
    : result.items;
  const orders = (): Row[][] => {
    const surestFirst = sortedBy(all, (item) => -certainty(item));
    const flagged = all.filter(({ flags }) => flags.length > 0);
    return [surestFirst.toReversed(), [...flagged, ...surestFirst.filter(isOverturned)]];
  };
  return [
    longTable(
      { title: 'The items', guide: tableGuide(result, 'item'), rows: all, columns: COLUMNS },
      {
        file: 'items.csv',
        which: 'from among the least certain, the flagged and the overturned',
        orders,
      },
    ),
  ];
}
