/** The consensus, the respondents and the responses of `ltrm`, `crm` and `ranking`. */
import { levelValues } from '../../data/levels.js';
import { forEachInLine, type Responses } from '../../data/responses.js';
import type { RatedItem, RatedResult, Rater } from '../../findings/ratings/result.js';
import type { Estimate, FitResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { cultureName, cultureNoun, sentences } from '../../findings/wording/phrases.js';
import type { Layer, Panel, Point } from '../chart.js';
import { COLOURS, RAMP } from '../colours.js';
import { estimateColumn, textColumn, type Bounded, type Column, type Listing } from '../columns.js';
import { figure, type Block, type Figure } from '../document.js';
import { culturesListing, gapsListing } from '../listings/cultures.js';
import {
  differencesListing,
  HABITS,
  highestFirst,
  ratersListing,
  sharedListing,
  shownTruth,
  truthsListing,
} from '../listings/ratings.js';
import { FIT_P, ITEM, RESPONSES } from '../listings/units.js';
import { evenlySpaced } from '../panels/distribution.js';
import { boxesOf, sideAxis } from '../panels/heat-map.js';
import {
  markedPoints,
  MOST_ROWS,
  namedIntervals,
  rankedIntervals,
  type Interval,
} from '../panels/intervals.js';
import { itemName } from './captions.js';
import { membership } from './cultures.js';
import type { OwnSections } from './fit-report.js';
import { FLAGGED } from './respondents.js';
import { longTable, table } from './table.js';

/** Of dots in a panel, and of cells along a side of the responses. */
const MOST = { dots: 1000, cells: 120 };

export const ratingSections: OwnSections = (fit) => {
  const result = fit.result as unknown as RatedResult;
  const { cultures } = fit.result;
  const raters = ratersListing(result);
  return [
    {
      title: cultures && cultureNoun(cultures) === 'group' ? 'Groups' : 'Cultures',
      blocks: cultures
        ? [
            table(culturesListing(cultures, fit.result)),
            ...(cultureNoun(cultures) === 'culture'
              ? [membership(fit.result as FitResult, cultures)]
              : []),
            contrastFigure(result),
            wholeTable(differencesListing(result), 'items.csv'),
            table(gapsListing(fit.result as FitResult)),
          ]
        : [],
    },
    {
      title: 'Consensus',
      blocks: (result.cultures ?? [result]).flatMap(({ items }, culture) => {
        const whose = cultures ? `${cultureName(result, culture)}: ` : '';
        const {
          title,
          columns: [id, ...rest],
          ...listing
        } = truthsListing(result, items);
        const difficulty = estimateColumn<RatedItem>('Difficulty', (item) => item.difficulty);
        const columns = [id, ITEM.question, ...rest, difficulty, ...unitColumns()];
        return [
          truthFigure(result, items, whose),
          wholeTable({ ...listing, title: whose + title, columns }, 'items.csv'),
        ];
      }),
    },
    {
      title: 'Respondents',
      blocks: [
        ratersFigure(raters),
        wholeTable(
          { ...raters, columns: [...raters.columns, ...HABITS, ...unitColumns()] },
          'respondents.csv',
        ),
      ],
    },
    { title: 'Responses', blocks: [responsesFigure(result, fit.data)] },
    { title: 'Parameters', blocks: [table(sharedListing(fit.result))] },
  ];
};

function unitColumns(): Column<RatedItem | Rater>[] {
  return [RESPONSES, FIT_P, textColumn('Flags', ({ flags }) => flags.join(', '))];
}

function wholeTable<Row extends { readonly id: string }>(
  listing: Listing<Row>,
  file: string,
): Block {
  const orders = (): Row[][] => [[...listing.rows], listing.rows.toReversed()];
  return longTable(listing, { file, which: 'from among the first and the last', orders });
}

function intervalsOf<Row extends RatedItem | Rater>(
  rows: readonly Row[],
  of: (row: Row) => Bounded | null | undefined,
): Interval[] {
  return rows.flatMap((row) => {
    const name = 'text' in row ? itemName(row) : row.id;
    const estimate = of(row);
    return estimate ? { ...estimate, name, isMarked: row.flags.length > 0 } : [];
  });
}

function panelOf(
  intervals: readonly Interval[],
  label: string,
  noun: string,
  rule?: number,
): Panel[] {
  if (intervals.length === 0) return [];
  return [
    intervals.length <= MOST_ROWS
      ? namedIntervals(intervals, { label }, rule)
      : rankedIntervals(intervals, { label }, noun),
  ];
}

function truthFigure(result: RatedResult, items: readonly RatedItem[], whose: string): Figure {
  const rows = highestFirst(items);
  const { labels } = result.data;
  const [isNamed, isRanked] = [rows.length <= MOST_ROWS, result.model === 'ranking'];
  const levels = levelValues(result.data);
  const ends = [0, labels.length - 1].map(
    (at) => `${levels[at]} is “${isolated(labels[at] ?? '')}”`,
  );
  const label = levels.some((value, at) => String(value) !== labels[at])
    ? `Truth (${ends.join(', ')})`
    : 'Truth';
  const [truths] = panelOf(intervalsOf(rows, shownTruth), label, 'Items');
  const thresholds = (result.parameters.thresholds ?? []) as Estimate[];
  const rules = thresholds.map(({ mean }): Layer => ({
    mark: 'rule',
    axis: isNamed ? 'x' : 'y',
    at: mean,
    colour: COLOURS.grey,
  }));
  const means = rows.flatMap(({ meanResponse }, row): Point[] =>
    meanResponse === null ? [] : [[meanResponse, row]],
  );
  const rings: Layer[] =
    isNamed && !isRanked ? [{ mark: 'ring', colour: COLOURS.grey, points: means }] : [];
  const panels = [
    { ...truths, layers: [...rules, ...rings, ...truths.layers] },
    ...panelOf(
      intervalsOf(rows, ({ rank }) => rank),
      'Rank',
      'Items',
    ),
  ];
  const guide = sentences(
    'Dots are estimates, and lines 95% intervals.',
    rules.length > 0 && 'Rules part the levels.',
  );
  const legend = [
    ...(rings.length > 0
      ? [{ mark: 'ring', colour: COLOURS.grey, label: 'Mean response' } as const]
      : []),
    ...(isNamed && rows.some(({ flags }) => flags.length > 0) ? [FLAGGED] : []),
  ];
  return figure(`${whose}Where the items stand`, guide, { panels, legend });
}

function ratersFigure({ rows, guide }: Listing<Rater>): Figure {
  const panels = [
    ...panelOf(
      intervalsOf(rows, ({ ability }) => ability),
      'Ability',
      'Respondents',
    ),
    ...panelOf(
      intervalsOf(rows, ({ bias }) => bias),
      'Bias',
      'Respondents',
      0,
    ),
    ...panelOf(
      intervalsOf(rows, ({ scale }) => scale),
      'Scale',
      'Respondents',
      1,
    ),
  ];
  const hasFlags = rows.length <= MOST_ROWS && rows.some(({ flags }) => flags.length > 0);
  return figure('Who knows the consensus', guide, {
    panels,
    columns: 3,
    legend: hasFlags ? [FLAGGED] : [],
  });
}

function contrastFigure(result: RatedResult): Figure {
  const [first, ...others] = result.cultures ?? [];
  const panels = others.map(({ items }, at): Panel => {
    const pairs = evenlySpaced([...items.keys()], MOST.dots).map((item) => ({
      point: [
        first.items[item].truth.mean,
        items[item].truth.mean,
        isolated(items[item].id),
      ] as const,
      isMarked: (result.differences?.items[item].probability ?? 0) >= 0.95,
    }));
    const values = pairs.flatMap(({ point: [x, y] }) => [x, y]);
    const ends = [Math.min(...values), Math.max(...values)].map((end): Point => [end, end]);
    return {
      x: { label: cultureName(result, 0) },
      y: { label: cultureName(result, at + 1) },
      height: 280,
      layers: [
        { mark: 'line', colour: COLOURS.silver, points: ends },
        ...markedPoints(pairs, ({ point }) => point),
      ],
    };
  });
  return figure('One truth against another', 'Each mark is an item. On the line, the two agree.', {
    panels,
    legend: [{ ...FLAGGED, label: 'Clearly different' }],
    ...(panels.length === 1 && { mostWidth: 480 }),
  });
}

/** Each response takes one of a few shades, by where it lies between the lowest and the highest. */
function responsesFigure(result: RatedResult, data: Responses): Figure {
  const numbers = data.byItem.numbers ?? [0, data.labels.length - 1];
  let [least, most] = [Infinity, -Infinity];
  for (const number of numbers) [least, most] = [Math.min(least, number), Math.max(most, number)];
  const shadeOf = (value: number): string =>
    RAMP[
      Math.round(
        ((data.ranked ? most - value : value - least) / (most - least || 1)) * (RAMP.length - 1),
      )
    ];
  const ablestFirst = [...result.respondents.keys()].sort(
    (a, b) => result.respondents[b].ability.mean - result.respondents[a].ability.mean,
  );
  const panels = (result.cultures ?? [result]).flatMap(({ items }, culture): Panel[] => {
    const columns = evenlySpaced(
      [...items.keys()].sort((a, b) => items[b].truth.mean - items[a].truth.mean),
      MOST.cells,
    );
    const rows = evenlySpaced(
      ablestFirst.filter((at) => (result.respondents[at].culture ?? 1) === culture + 1),
      MOST.cells,
    );
    if (rows.length === 0) return [];
    const cells = rows.map((respondent) => {
      const shades = new Map<number, string>();
      forEachInLine(data.byRespondent, respondent, (item, label, number = label) =>
        shades.set(item, shadeOf(number)),
      );
      return columns.map((item) => shades.get(item) ?? null);
    });
    return [
      {
        title: result.cultures ? cultureName(result, culture) : undefined,
        x: sideAxis(data, 'items', columns, 'Items, from the highest truth to the lowest'),
        y: sideAxis(data, 'respondents', rows, 'Respondents, with the ablest on top'),
        height: 320,
        layers: boxesOf(cells),
      },
    ];
  });
  const legend = [most, least].map((end) => ({
    mark: 'area' as const,
    colour: shadeOf(end),
    label: data.ranked ? `Rank ${end}` : isolated(data.labels.at(end) ?? String(end)),
  }));
  const guide = sentences(
    'If the model holds, each row fades from left to right, and most evenly at the top.',
    Math.max(data.items.length, data.respondents.length) > MOST.cells &&
      `At most ${MOST.cells} of each side are drawn, evenly spaced.`,
    data.count < data.items.length * data.respondents.length && 'A blank is no response.',
  );
  return figure('Who said what', guide, { panels, legend, columns: 1 });
}
