/** Who belongs to which culture, and how the cultures differ. */
import type { Culture, FitResult, RespondentResult } from '../../findings/result.js';
import { cultureName, cultureNoun, sentences } from '../../findings/wording/phrases.js';
import type { Layer, Span } from '../chart.js';
import { SERIES, seriesColour } from '../colours.js';
import { textColumn } from '../columns.js';
import { figure, type Block, type Figure } from '../document.js';
import {
  comparedItems,
  culturesListing,
  DIFFERS,
  DIFFERS_MEANING,
  gapsListing,
  type Compared,
} from '../listings/cultures.js';
import { ITEM } from '../listings/units.js';
import { evenlySpaced } from '../panels/distribution.js';
import { bar, MOST_ROWS, UNIT } from '../panels/intervals.js';
import { longTable, table } from './table.js';

export function cultureBlocks(result: FitResult): Block[] {
  const { cultures } = result;
  if (cultures === null) return [];
  return [
    table(culturesListing(cultures, result)),
    ...(cultureNoun(cultures) === 'culture' ? [membership(result, cultures)] : []),
    keysTable(result, cultures),
    table(gapsListing(result)),
  ];
}

export function membership(result: FitResult, cultures: readonly Culture[]): Figure {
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

function keysTable(result: FitResult, cultures: readonly Culture[]): Block {
  const rows = comparedItems(result).sort((a, b) => b.differs - a.differs);
  const keys = cultures.map(({ items }, culture) =>
    textColumn<Compared>(cultureName(result, culture), ({ index }) => items[index].answer),
  );
  const columns = [ITEM.id, ITEM.question, ...keys, DIFFERS];
  return longTable<Compared>(
    { title: 'Where the keys differ', guide: DIFFERS_MEANING, rows, columns },
    { file: 'items.csv', which: 'the likeliest to differ', orders: () => [rows] },
  );
}
