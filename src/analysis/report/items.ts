/** The items' difficulties, and their table. */
import { probability } from '../../data/figures.js';
import type { Panel } from '../../report/chart.js';
import { figure, type Block } from '../../report/document.js';
import { histogram } from '../../report/panels/distribution.js';
import {
  halves,
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  UNIT,
  type Interval,
} from '../../report/panels/intervals.js';
import { numberColumn, table, textColumn, type Column } from '../../report/table.js';
import { certainty, isOverturned } from '../findings/answer-key.js';
import type { FitResult, ItemResult } from '../result.js';
import { extremes, omission } from './extremes.js';
import {
  cultureName,
  estimateColumn,
  intervalGuide,
  name,
  sentences,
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
  const intervalsOf = (own: readonly ItemResult[]): Interval[] =>
    order.flatMap((item) => {
      const { id, difficulty } = own[item];
      return difficulty ? { ...difficulty, name: name(id) } : [];
    });
  const all = intervalsOf(items);
  const isNamed = all.length <= MOST_ROWS;
  const panelOf = (intervals: readonly Interval[]): Panel =>
    isNamed ? namedIntervals(intervals, AXIS) : rankedIntervals(intervals, AXIS, 'Items');
  const panels = cultures
    ? cultures.flatMap((culture, index) =>
        culture.respondents === 0
          ? []
          : { ...panelOf(intervalsOf(culture.items)), title: cultureName(result, index) },
      )
    : isNamed
      ? halves(all, (item) => item.name).map(panelOf)
      : [panelOf(all), histogram(hardness, AXIS, 'Items')];
  const guide = `${intervalGuide(all)} At 0 everyone knows the answer, and at 1 everyone guesses.`;
  return [figure('How hard each item is', guide, { panels, columns: cultures && isNamed ? 4 : 2 })];
}

const COLUMNS: readonly Column<Row>[] = [
  textColumn('Item', ({ id }) => name(id)),
  textColumn('Question', ({ id, text }) => (text === null || text === id ? '' : name(text))),
  textColumn('Key of', ({ culture }) => culture),
  textColumn('Answer', ({ answer }) => name(answer)),
  numberColumn<Row>('Probability', certainty, (value, { known }) =>
    known ? 'known' : probability(value),
  ),
  textColumn('Majority', ({ majority, responses }) =>
    majority === null ? (responses > 0 ? '(tie)' : '') : name(majority),
  ),
  estimateColumn('Difficulty', ({ difficulty }) => difficulty),
  numberColumn('Responses', ({ responses }) => responses, 0),
  numberColumn('Fit\u00a0p', ({ pValue }) => pValue, 2),
  textColumn('Notes', (item) =>
    [...(isOverturned(item) ? ['overturned'] : []), ...item.flags].join(', '),
  ),
];

export function itemTables(result: FitResult): Block[] {
  const keys = result.cultures?.flatMap(({ items, respondents }, index) =>
    respondents === 0 ? [] : { items, culture: cultureName(result, index) },
  ) ?? [{ items: result.items, culture: '' }];
  const all = result.items.flatMap((_, item) =>
    keys.map(({ items, culture }): Row => ({ ...items[item], culture })),
  );
  const rows = extremes(all, () => {
    const surestFirst = all.toSorted((a, b) => certainty(b) - certainty(a));
    const flagged = all.filter(({ flags }) => flags.length > 0);
    return [surestFirst.toReversed(), [...flagged, ...surestFirst.filter(isOverturned)]];
  });
  const guide = sentences(
    tableGuide(result, 'item'),
    omission(
      rows.length,
      all.length,
      'from among the least certain, the flagged and the overturned',
      'items.csv',
    ),
  );
  return [table({ title: 'The items', guide }, rows, COLUMNS)];
}
