/** Any model's key and estimates. */
import type { ModelFit } from '../../findings/fit.js';
import { measuresOf, type Measure } from '../../findings/measures.js';
import { hasKey, type ModelItem, type ModelRespondent } from '../../findings/result.js';
import type { ModelResult } from '../../findings/result.js';
import { textColumn, type Column } from '../columns.js';
import { figure, type Block, type Section } from '../document.js';
import { measureColumn, measureTitle, rankRespondents } from '../listings/estimates.js';
import { parametersListing } from '../listings/overall.js';
import { FIT_P, ITEM, PERSON_FIT, RESPONDENT, RESPONSES } from '../listings/units.js';
import { histogram } from '../panels/distribution.js';
import { MOST_ROWS, namedIntervals, rankedIntervals, type Interval } from '../panels/intervals.js';
import { intervalGuide, tableGuide } from './captions.js';
import { FLAGGED } from './respondents.js';
import { keyBlocks } from './key.js';
import { longTable, table } from './table.js';

type Unit = ModelItem | ModelRespondent;

/** The CSV files have them all. */
const MOST_PANELS = 8;
const MOST_COLUMNS = 16;

/** By variable: how far from 0 its figure reaches. */
type Limits = Partial<Record<string, number>>;

export function estimateSections(fit: ModelFit, limits: Limits = {}): Section[] {
  const { result } = fit;
  const parameters = parametersListing(result);
  const items = hasKey(result)
    ? unitBlocks(result, 'item', result.items, [
        ITEM.id,
        ITEM.question,
        ITEM.answer,
        ITEM.probability,
        ITEM.majority,
      ])
    : unitBlocks(result, 'item', result.items, [ITEM.id, ITEM.question], limits);
  return [
    { title: 'Answer key', blocks: hasKey(result) ? keyBlocks({ ...fit, result }) : [] },
    { title: 'Items', blocks: items },
    {
      title: 'Respondents',
      blocks: unitBlocks(result, 'respondent', rankRespondents(result), [
        RESPONDENT.id,
        ...PERSON_FIT,
      ]),
    },
    { title: parameters.title, blocks: parameters.rows.length > 0 ? [table(parameters)] : [] },
  ];
}

function unitBlocks<Row extends Unit>(
  result: ModelResult,
  noun: 'item' | 'respondent',
  rows: readonly Row[],
  leading: readonly Column<Row>[],
  limits: Limits = {},
): Block[] {
  const measures = measuresOf(rows);
  const columns = [
    ...leading,
    ...measures.slice(0, MOST_COLUMNS).map(measureColumn),
    RESPONSES,
    FIT_P,
    textColumn<Row>('Flags', ({ flags }) => flags.join(', ')),
  ];
  const listing = { title: `The ${noun}s`, guide: tableGuide(result, noun), rows, columns };
  return [
    ...(measures.length > 0
      ? [estimateFigure(noun, rows, measures.slice(0, MOST_PANELS), limits)]
      : []),
    longTable<Row>(listing, {
      file: `${noun}s.csv`,
      which: 'from among the first, the last and the flagged',
      orders: () => [rows, rows.toReversed(), rows.filter(({ flags }) => flags.length > 0)],
    }),
  ];
}

export function estimateFigure(
  noun: string,
  rows: readonly Unit[],
  measures: readonly Measure[],
  limits: Limits = {},
): Block {
  const isNamed = rows.length <= MOST_ROWS;
  const cuts = new Set<number>();
  const all = measures.map(({ of, variable }) => {
    const { [variable]: limit = Infinity } = limits;
    const cut = (value: number): number => {
      if (Math.abs(value) > limit) cuts.add(limit);
      return Math.max(-limit, Math.min(limit, value));
    };
    return rows.flatMap((row): Interval[] => {
      const { mean, lower = null, upper = null } = of(row) ?? {};
      const ends = { lower: lower && cut(lower), upper: upper && cut(upper) };
      const isMarked = row.flags.length > 0;
      return mean === undefined ? [] : [{ name: row.id, mean: cut(mean), ...ends, isMarked }];
    });
  });
  const guide = [
    intervalGuide(all.flat()),
    ...[...cuts].map((limit) => `They are cut at ±${limit}.`),
  ];
  const plural = noun === 'item' ? 'Items' : 'Respondents';
  const panels = all.flatMap((intervals, index) => {
    const axis = { label: measureTitle(measures[index]) };
    if (isNamed) return namedIntervals(intervals, axis);
    const means = intervals.map(({ mean }) => mean);
    return [rankedIntervals(intervals, axis, plural), histogram(means, axis, plural)];
  });
  const hasFlags = isNamed && rows.some(({ flags }) => flags.length > 0);
  return figure(`The estimates for each ${noun}`, guide.join(' '), {
    panels,
    columns: isNamed ? 4 : 2,
    legend: hasFlags ? [FLAGGED] : [],
  });
}
