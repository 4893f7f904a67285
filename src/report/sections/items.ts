/** The items' difficulties, and their table. */
import { probability } from '../../data/figures.js';
import type { Panel } from '../chart.js';
import { figure, type Block } from '../document.js';
import { histogram } from '../panels/distribution.js';
import {
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  UNIT,
  type Interval,
} from '../panels/intervals.js';
import { numberColumn, textColumn, type Column } from '../table.js';
import { certainty, isOverturned } from '../../findings/answer-key.js';
import type { FitResult, ItemResult } from '../../findings/result.js';
import { longTable } from './long-table.js';
import {
  cultureName,
  estimateColumn,
  intervalGuide,
  itemName,
  questionOf,
  tableGuide,
} from './wording.js';

const AXIS = { label: 'Difficulty', domain: UNIT };

type Row = ItemResult & { readonly culture: string };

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
      return difficulty ? { ...difficulty, name: isNamed ? itemName(own[item]) : id } : [];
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
  const guide = `${intervalGuide(all)} At 0 everyone knows the answer, and at 1 everyone guesses.`;
  return [figure('How hard each item is', guide, { panels, columns: cultures && isNamed ? 4 : 2 })];
}

const COLUMNS: readonly Column<Row>[] = [
  textColumn('Item', ({ id }) => id),
  textColumn('Question', questionOf),
  textColumn('Key of', ({ culture }) => culture),
  textColumn('Answer', ({ answer }) => answer),
  numberColumn<Row>('Probability', certainty, (value, { known }) =>
    known ? '1' : probability(value),
  ),
  textColumn('Majority', ({ majority, responses }) => majority ?? (responses > 0 ? '(tie)' : '')),
  estimateColumn('Difficulty', ({ difficulty }) => difficulty),
  numberColumn('Responses', ({ responses }) => responses, 0),
  numberColumn('Fit\u00a0p', ({ pValue }) => pValue, 2),
  textColumn('Notes', (item) =>
    [item.known && 'known', isOverturned(item) && 'overturned', ...item.flags]
      .filter(Boolean)
      .join(', '),
  ),
];

export function itemTables(result: FitResult): Block[] {
  const keys = result.cultures?.flatMap(({ items, respondents }, index) =>
    respondents === 0 ? [] : { items, culture: cultureName(result, index) },
  ) ?? [{ items: result.items, culture: '' }];
  const all = result.items.flatMap((_, item) =>
    keys.map(({ items, culture }): Row => ({ ...items[item], culture })),
  );
  const orders = (): Row[][] => {
    const surestFirst = all.toSorted((a, b) => certainty(b) - certainty(a));
    const flagged = all.filter(({ flags }) => flags.length > 0);
    return [surestFirst.toReversed(), [...flagged, ...surestFirst.filter(isOverturned)]];
  };
  return [
    longTable({ title: 'The items', guide: tableGuide(result, 'item') }, all, COLUMNS, {
      file: 'items.csv',
      which: 'from among the least certain, the flagged and the overturned',
      orders,
    }),
  ];
}
