/** A factor analysis: its loadings, scree plot, fit and scores. */
import { fixed } from '../../data/figures.js';
import type { FactorItem, FactorResult } from '../../findings/factor/result.js';
import type { ModelFit } from '../../findings/fit.js';
import { sentences } from '../../findings/wording/phrases.js';
import type { Layer, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { textColumn } from '../columns.js';
import { figure, type Block } from '../document.js';
import {
  byFactor,
  factorsListing,
  groupsListing,
  loadingOf,
  loadingsGuide,
  UNIQUENESS,
} from '../listings/factors.js';
import { FIT_P, ITEM, RESPONSES } from '../listings/units.js';
import { MOST_ROWS, namedIntervals, rankedIntervals } from '../panels/intervals.js';
import { intervalGuide, tableGuide } from './captions.js';
import { estimateSections } from './estimates.js';
import type { OwnSections } from './fit-report.js';
import { longTable, table } from './table.js';

export const factorSections: OwnSections = (fit) => {
  const result = fit.result as FactorResult;
  return [
    { title: 'Loadings', blocks: [loadingsFigure(result), loadingsTable(result)] },
    {
      title: 'Factors',
      blocks: [
        table(factorsListing(result)),
        ...(result.groups ? [table(groupsListing(result))] : []),
        ...screePlot(result),
      ],
    },
    ...estimateSections(withNamedScores(fit, result)).filter(
      ({ title }) => title === 'Respondents',
    ),
  ];
};

function withNamedScores(fit: ModelFit, result: FactorResult): ModelFit {
  const respondents = result.respondents.map(({ scores, ...row }) => ({
    ...row,
    score: Object.fromEntries(result.factors.map(({ id }, at) => [id, scores[at]])),
  }));
  return { ...fit, result: { ...result, respondents } };
}

function loadingsFigure(result: FactorResult): Block {
  const { items, factors } = result;
  const all = items.flatMap(({ loadings }) => loadings);
  const ends = all.flatMap(({ mean, lower, upper }) => [lower ?? mean, upper ?? mean]);
  const domain = [
    ends.reduce((least, end) => Math.min(least, end), -0.1),
    ends.reduce((most, end) => Math.max(most, end), 1),
  ] as const;
  const panels = factors.map(({ id: title }, at) => {
    const intervals = items.flatMap((item) => {
      const own = loadingOf(item, at);
      return own ? { name: item.id, mean: own.mean, lower: own.lower, upper: own.upper } : [];
    });
    const axis = { label: 'Loading', domain };
    return {
      title,
      ...(intervals.length > MOST_ROWS
        ? rankedIntervals(intervals, axis, 'Items')
        : namedIntervals(intervals, axis, 0)),
    };
  });
  return figure(
    'Each item’s loading on each factor',
    sentences(intervalGuide(all), loadingsGuide(result)),
    { panels, columns: 3 },
  );
}

function loadingsTable(result: FactorResult): Block {
  const rows = result.items;
  const columns = [
    ITEM.id,
    ITEM.question,
    ...byFactor(result, loadingOf),
    UNIQUENESS,
    RESPONSES,
    FIT_P,
    textColumn<FactorItem>('Flags', ({ flags }) => flags.join(', ')),
  ];
  return longTable<FactorItem>(
    { title: 'The loadings', guide: tableGuide(result, 'item'), rows, columns },
    { file: 'items.csv', which: 'the first', orders: () => [rows] },
  );
}

function screePlot({ parallelAnalysis }: FactorResult): Block[] {
  if (parallelAnalysis === null) return [];
  const series = [
    {
      label: 'Noise, 95% point',
      mark: 'ring',
      colour: COLOURS.accent,
      values: parallelAnalysis.noise,
    },
    {
      label: 'The responses',
      mark: 'dot',
      colour: COLOURS.main,
      values: parallelAnalysis.eigenvalues,
    },
  ] as const;
  const layers = series.flatMap(({ mark, colour, values }): Layer[] => {
    const points = values.map((value, rank): Point => [rank + 1, value, fixed(value, 2)]);
    return [
      { mark: 'line', colour, points },
      { mark, colour, points },
    ];
  });
  return [
    figure(
      'Scree plot, with parallel analysis',
      'Eigenvalues of the items’ correlations. Each of the first that stands above noise suggests a factor.',
      {
        panels: [{ x: { label: 'Rank', ticks: 'whole' }, y: { label: 'Eigenvalue' }, layers }],
        legend: series.map(({ label, mark, colour }) => ({ label, mark, colour })).reverse(),
        mostWidth: 560,
      },
    ),
  ];
}
