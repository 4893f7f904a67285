/** A test's estimates, and what its developer looks at. */
import { fixed, percent } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import type {
  ItemFit,
  ItemResponseItem,
  ItemResponseResult,
  TestFit,
} from '../../findings/item-response/result.js';
import {
  dependenceFinding,
  groupFinding,
  precisionFinding,
} from '../../findings/item-response/wording.js';
import { isolated } from '../../findings/wording/direction.js';
import type { Finding } from '../../findings/wording/finding.js';
import { sentences } from '../../findings/wording/phrases.js';
import { PERSON_FIT_MEANING } from '../../findings/wording/terms.js';
import type { Axis, Layer, LegendEntry, Panel, Point } from '../chart.js';
import { COLOURS, seriesColour } from '../colours.js';
import type { Listing } from '../columns.js';
import { figure, paragraph, type Block } from '../document.js';
import {
  choicesListing,
  dependentPairsListing,
  groupListing,
  itemFitListing,
  asShown,
} from '../listings/item-response.js';
import { histogram } from '../panels/distribution.js';
import { markedPoints, UNIT } from '../panels/intervals.js';
import { itemName } from './captions.js';
import { estimateSections } from './estimates.js';
import type { OwnSections } from './fit-report.js';
import { FLAGGED } from './respondents.js';
import { longTable } from './table.js';

const MOST_CURVES = 60;
const MAP_BINS = 40;
const MOST_DOTS = 300;
/** A flat item's difficulty can lie anywhere, and would crush the rest of the figure. */
const FARTHEST = 8;

export const testSections: OwnSections = (fit) => {
  const result = fit.result as ItemResponseResult;
  const [, items, respondents, parameters] = estimateSections(
    { ...fit, result: asShown(result) },
    { difficulty: FARTHEST, thresholds: FARTHEST },
  );
  const { test } = result;
  if (test === null) return [items, respondents, parameters];
  const { groups } = result;
  return [
    { title: 'The test', blocks: [told(precisionFinding(test)), scaleFigure(result, test)] },
    items,
    {
      title: 'Item fit',
      blocks: [
        curvesFigure(result, test),
        ...tableOf(itemFitListing({ ...result, items: flaggedFirst(result) }), 'items.csv'),
        ...tableOf(choicesListing(flaggedFirst(result)), 'result, as --json prints it'),
        told(dependenceFinding(test)),
        ...tableOf(dependentPairsListing(test), 'summary.json'),
      ],
    },
    {
      title: 'Groups',
      blocks: groups
        ? [
            told(groupFinding(result, groups)),
            ...tableOf(groupListing(flaggedFirst(result), groups), 'items.csv'),
          ]
        : [],
    },
    { ...respondents, blocks: [...respondents.blocks, ...personFigure(result)] },
    parameters,
  ];
};

function told({ question, answer, detail, explanation }: Finding): Block {
  return paragraph(sentences(question, answer, detail, explanation));
}

function tableOf<Row extends object>(listing: Listing<Row>, file: string): Block[] {
  const { rows } = listing;
  return rows.length > 0
    ? [longTable<Row>(listing, { file, which: 'the first', orders: () => [rows] })]
    : [];
}

function flaggedFirst({ items }: ItemResponseResult): ItemResponseItem[] {
  return items.toSorted(
    (first, second) => Number(second.flags.length > 0) - Number(first.flags.length > 0),
  );
}

function abilityAxis({ abilities }: TestFit): Axis & { domain: readonly [number, number] } {
  return { label: 'Ability', domain: [abilities[0], abilities[abilities.length - 1]] };
}

/** A Wright map, beside the information. */
function scaleFigure({ respondents, items }: ItemResponseResult, test: TestFit): Block {
  const x = abilityAxis(test);
  const [low, high] = x.domain;
  const within = (value: number): number => Math.max(low, Math.min(high, value));
  const width = (high - low) / MAP_BINS;
  const heights = new Map<number, number>();
  const steps = items.flatMap(({ id, flags, difficulty, thresholds = [difficulty] }) =>
    thresholds.flatMap((each) =>
      each ? { id, isMarked: flags.length > 0, value: each.mean } : [],
    ),
  );
  const stacked = markedPoints(steps, ({ id, value }) => {
    const bin = Math.min(MAP_BINS - 1, Math.floor((within(value) - low) / width));
    heights.set(bin, (heights.get(bin) ?? 0) + 1);
    return [
      low + (bin + 0.5) * width,
      heights.get(bin) as number,
      `${isolated(id)}: ${fixed(value, 2)}`,
    ];
  });
  const curve = (label: string, values: readonly number[], top: number): Panel => ({
    x,
    y: { label, domain: [0, top] },
    height: 120,
    layers: [
      {
        mark: 'line',
        colour: COLOURS.main,
        points: pointsOf(test, values).filter(([, value]) => value <= top),
      },
    ],
  });
  const errors = test.information.map((each) => 1 / Math.sqrt(each));
  const noun = items[0].thresholds ? 'Thresholds' : 'Items';
  const abilities = respondents.map(({ ability }) => within(ability?.mean ?? NaN));
  return figure(
    'Respondents and items on one scale',
    `A test measures best where its ${noun.toLowerCase()} are. Whatever lies beyond the axis is drawn at its end.`,
    {
      panels: [
        histogram(abilities, x, 'Respondents', { bins: MAP_BINS }),
        curve('Information', test.information, 1.05 * Math.max(...test.information)),
        steps.length > MOST_DOTS
          ? histogram(
              steps.map(({ value }) => within(value)),
              x,
              noun,
              { bins: MAP_BINS },
            )
          : {
              x,
              y: { label: noun, ticks: 'whole', domain: [0, Math.max(...heights.values()) + 1] },
              height: 120,
              layers: stacked,
            },
        curve(
          'Standard error',
          errors,
          Math.min(1.05 * Math.max(...errors), 4 * Math.min(...errors)),
        ),
      ],
      legend: steps.length <= MOST_DOTS && steps.some(({ isMarked }) => isMarked) ? [FLAGGED] : [],
    },
  );
}

function pointsOf({ abilities }: TestFit, values: readonly number[]): Point[] {
  return values.map((value, at) => [abilities[at], value]);
}

function curvesFigure(result: ItemResponseResult, test: TestFit): Block {
  const { items, data } = result;
  const chosen = new Set(flaggedFirst(result).slice(0, MOST_CURVES));
  const isBinary = data.labels.length === 2;
  const panels = items
    .filter((item) => chosen.has(item))
    .map((item): Panel => {
      const { curves, bands } = item.fit as ItemFit;
      const layers = curves.flatMap((curve, level): Layer[] => {
        if (isBinary && level === 0) return [];
        const label = item.choices?.[level] ?? data.labels[level];
        const colour = isBinary
          ? item.flags.length > 0
            ? COLOURS.accent
            : COLOURS.main
          : seriesColour(data.labels.indexOf(label));
        const observed = bands.map(({ ability, shares, responses }): Point => [
          ...([ability, shares[level]] as const),
          `${percent(shares[level])} of ${counted(responses, 'response')}`,
        ]);
        return [
          { mark: 'line', colour, points: pointsOf(test, curve) },
          {
            mark: 'ring',
            colour,
            points: bands.map(({ ability, expected }) => [ability, expected[level]]),
          },
          { mark: 'dot', colour, points: observed },
        ];
      });
      const title = itemName(item) + (item.flags.length > 0 ? `: ${item.flags.join(', ')}` : '');
      return {
        title,
        x: abilityAxis(test),
        y: { domain: UNIT },
        height: isBinary ? 100 : 180,
        layers,
      };
    });
  const legend: LegendEntry[] = [
    { mark: 'dot', colour: COLOURS.grey, label: 'Observed' },
    { mark: 'ring', colour: COLOURS.grey, label: 'Expected' },
    ...(isBinary ? [] : data.labels).map((label, at): LegendEntry => ({
      mark: 'line',
      colour: seriesColour(at),
      label,
    })),
  ];
  const guide = sentences(
    `Lines are the model’s chance of ${isBinary ? 'a right answer' : 'each level'}.`,
    'Dots are shares among respondents whom the other items place there, and should lie on the rings. Those are flatter than the line, as abilities are uncertain.',
    chosen.size < items.length &&
      `These are ${MOST_CURVES} of ${grouped(items.length)} items, the flagged among them.`,
  );
  return figure('Characteristic curves', guide, { panels, legend, columns: isBinary ? 4 : 2 });
}

function personFigure({ respondents }: ItemResponseResult): Block[] {
  const values = respondents.flatMap(({ lz }) => lz ?? []);
  if (values.length === 0) return [];
  const panels = [
    histogram(values, { label: 'lz*' }, 'Respondents', { bins: MAP_BINS, showsTails: true }),
  ];
  return [figure('Person fit', PERSON_FIT_MEANING, { panels, mostWidth: 520 })];
}
