/** Who belongs to which culture, and how the cultures differ. */
import { percent, probability } from '../../data/figures.js';
import type { Layer, Span } from '../chart.js';
import { seriesColour, SERIES } from '../colours.js';
import { figure, type Block, type Figure } from '../document.js';
import { evenlySpaced } from '../panels/distribution.js';
import { bar, MOST_ROWS, UNIT } from '../panels/intervals.js';
import { numberColumn, table, textColumn, type Column } from '../table.js';
import type { Culture, Differences, FitResult, RespondentResult } from '../../findings/result.js';
import { longTable } from './long-table.js';
import { cultureName, estimateColumn, KNOWING, questionOf, sentences } from './wording.js';

export function cultureBlocks(result: FitResult): Block[] {
  const { cultures, differences } = result;
  if (cultures === null) return [];
  const isInferred = cultures[0].group === null;
  return [
    table(
      {
        title: isInferred ? 'The cultures' : 'The groups',
        guide:
          'The last column is a mean over the members. It allows for how hard each key’s items are, which their abilities do not.',
      },
      cultures.map((culture, index) => ({ ...culture, name: cultureName(result, index) })),
      [
        textColumn('Name', (culture) => culture.name),
        numberColumn('Respondents', ({ respondents }) => respondents, 0),
        isInferred
          ? estimateColumn('Share', ({ shareEstimate }) => shareEstimate)
          : numberColumn('Share', ({ share }) => share, percent),
        estimateColumn(KNOWING, ({ meanAbility }) => meanAbility),
      ],
    ),
    ...(isInferred ? [membership(result, cultures)] : []),
    ...(differences ? differenceTables(result, cultures, differences) : []),
  ];
}

function membership(result: FitResult, cultures: readonly Culture[]): Figure {
  const sureness = ({ cultureProbabilities }: RespondentResult): number =>
    Math.max(...(cultureProbabilities ?? [1]));
  const sorted = result.respondents.toSorted(
    (a, b) => (a.culture ?? 0) - (b.culture ?? 0) || sureness(b) - sureness(a),
  );
  const shown = evenlySpaced(sorted, MOST_ROWS);
  const layers = cultures.map((_, culture): Layer => {
    const spans = shown.map(({ cultureProbabilities }, row): Span => {
      const shares = cultureProbabilities ?? [];
      const start = shares.slice(0, culture).reduce((sum, share) => sum + share, 0);
      return bar(row, start, shares[culture]);
    });
    return { mark: 'box', colour: seriesColour(culture), spans };
  });
  const y = { names: shown.map(({ id }) => id) };
  return figure(
    'Who belongs where',
    sentences(
      'A bar of one colour is a sure member.',
      shown.length < sorted.length && `These are ${shown.length} respondents, evenly spaced.`,
    ),
    {
      panels: [{ x: { label: 'Probability', domain: UNIT }, y, layers }],
      legend: cultures.slice(0, SERIES.length).map((_, culture) => ({
        mark: 'area',
        colour: SERIES[culture],
        label: cultureName(result, culture),
      })),
    },
  );
}

function differenceTables(
  result: FitResult,
  cultures: readonly Culture[],
  { items, meanAbility }: Differences,
): Block[] {
  const all = items
    .map((item, index) => ({ ...item, index, text: questionOf(result.items[index]) }))
    .sort((a, b) => b.probability - a.probability);
  type Row = (typeof all)[number];
  const columns: Column<Row>[] = [
    textColumn('Item', ({ id }) => id),
    textColumn('Question', ({ text }) => text),
    ...cultures.map(({ items: own }, culture) =>
      textColumn<Row>(cultureName(result, culture), ({ index }) => own[index].answer),
    ),
    numberColumn('Probability of differing', (item) => item.probability, probability),
  ];
  const guide = 'Each key’s answer, and the probability that they are not all the same.';
  return [
    longTable({ title: 'Where the keys differ', guide }, all, columns, {
      file: 'items.csv',
      which: 'the likeliest to differ',
      orders: () => [all],
    }),
    table(
      {
        title: `Differences in the ${KNOWING.toLowerCase()}`,
        guide:
          'The first’s less the second’s. An interval that leaves out 0 is a clear difference.',
      },
      meanAbility,
      [
        textColumn('First', ({ first }) => cultureName(result, first - 1)),
        textColumn('Second', ({ second }) => cultureName(result, second - 1)),
        estimateColumn('Difference', (pair) => pair),
      ],
    ),
  ];
}
