/** The answer key with its probabilities, set against a vote. */
import { probability } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import { asGiven } from '../../data/families.js';
import { labelCount, YES, type Responses } from '../../data/responses.js';
import { certainty, isOverturned, SETTLED } from '../../findings/answer-key.js';
import type { Fit } from '../../findings/fit.js';
import type { KeyedResult, ItemResult } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { keyOverview, probabilityTerms } from '../../findings/wording/key.js';
import { cultureName, quoted, sentences } from '../../findings/wording/phrases.js';
import type { Axis, Layer, LegendEntry, Panel, Span } from '../chart.js';
import { COLOURS, SERIES } from '../colours.js';
import { figure, paragraph, type Block, type Figure } from '../document.js';
import { evenlySpaced, histogram } from '../panels/distribution.js';
import { bar, markedPoints, MOST_ROWS, UNIT } from '../panels/intervals.js';
import { itemName } from './captions.js';

const MOST_POINTS = 1500;

const OVERTURNED: LegendEntry = {
  mark: 'diamond',
  colour: COLOURS.accent,
  label: 'Overturns the majority',
};

/** An item's probability and share of the vote: for Yes, or with multiple choice for its answer. */
interface Row {
  readonly id: string;
  readonly name: string;
  readonly probability: number;
  readonly vote: number | null;
  readonly isMarked: boolean;
}

export function keyBlocks({ result, data: fitted }: Fit<KeyedResult>): Block[] {
  const data = asGiven(fitted);
  if (result.cultures)
    return [paragraph(probabilityTerms(result)), cultureKeys(result, result.cultures)];
  const { items } = result;
  const isNamed = items.length <= 2 * MOST_ROWS;
  const figures = !isNamed
    ? againstVote(result, data)
    : result.data.multipleChoice && data.labels.length <= SERIES.length
      ? byLabel(result)
      : byItem(result, data);
  return [paragraph(sentences(keyOverview(result), probabilityTerms(result))), figures];
}

function rowsOf(
  result: KeyedResult,
  data: Responses,
  indices: readonly number[] = [...result.items.keys()],
): Row[] {
  return indices.map((index) => {
    const item = result.items[index];
    const label = result.data.multipleChoice ? data.labels.indexOf(item.answer) : YES;
    const votes = data.labels.map((_, each) => labelCount(data.byItem, index, each));
    const all = votes.reduce((sum, count) => sum + count);
    return {
      id: item.id,
      name: itemName(item),
      probability: item.probabilities[data.labels[label]],
      vote: all === 0 ? null : votes[label] / all,
      isMarked: isOverturned(item),
    };
  });
}

function subjectOf(result: KeyedResult): string {
  return result.data.multipleChoice ? 'the answer' : quoted(result.data.labels[YES]);
}

function probabilityAxis(result: KeyedResult): Axis {
  return { label: `Probability of ${subjectOf(result)}`, domain: UNIT };
}

function dotLegend(label: string, hasOverturned: boolean): LegendEntry[] {
  return [{ mark: 'dot', colour: COLOURS.main, label }, ...(hasOverturned ? [OVERTURNED] : [])];
}

function rowPanel(rows: readonly Row[], result: KeyedResult): Panel {
  const placed = rows.map((row, place) => ({ ...row, place }));
  const voted = placed.flatMap(({ vote, ...row }) => (vote === null ? [] : { ...row, vote }));
  const spans = voted.map(({ vote, place, ...row }): Span => [vote, place, row.probability, place]);
  const half: Layer = { mark: 'rule', axis: 'x', at: 0.5, colour: COLOURS.grey };
  return {
    x: probabilityAxis(result),
    y: { names: rows.map((row) => row.name) },
    layers: [
      ...(result.data.multipleChoice ? [] : [half]),
      { mark: 'segment', colour: COLOURS.wash, spans },
      { mark: 'ring', colour: COLOURS.grey, points: voted.map(({ vote, place }) => [vote, place]) },
      ...markedPoints(placed, (row) => [row.probability, row.place, tooltip(row)]),
    ],
  };
}

function tooltip(row: Row): string {
  return `${isolated(row.id)}: ${probability(row.probability)}`;
}

function byItem(result: KeyedResult, data: Responses): Figure {
  const rows = rowsOf(result, data).sort(
    (a, b) => b.probability - a.probability || (b.vote ?? 0) - (a.vote ?? 0),
  );
  return figure(
    'The answer key',
    result.data.multipleChoice
      ? 'A dot far to the right is a sure answer; the ring shows how many respondents gave it.'
      : 'A dot near either end is a sure answer, and one near the dashed line is in doubt.',
    {
      panels: [rowPanel(rows, result)],
      legend: [
        ...dotLegend('Probability', result.items.some(isOverturned)),
        { mark: 'ring', colour: COLOURS.grey, label: 'Share of the responses' },
      ],
    },
  );
}

function againstVote(result: KeyedResult, data: Responses): Figure {
  const rows = [...result.items.keys()].filter((item) =>
    data.labels.some((_, label) => labelCount(data.byItem, item, label) > 0),
  );
  const shown = rowsOf(result, data, evenlySpaced(rows, MOST_POINTS));
  const scatter: Panel = {
    x: { label: `Share of responses that gave ${subjectOf(result)}`, domain: UNIT },
    y: probabilityAxis(result),
    height: 200,
    layers: markedPoints(shown, (row) => [row.vote ?? 0, row.probability, tooltip(row)]),
  };
  const sureness = histogram(
    result.items.map(certainty),
    { label: 'Probability of the answer', domain: [result.data.multipleChoice ? 0 : 0.5, 1] },
    'Items',
    { bins: 20, rule: SETTLED },
  );
  const drawn = shown.length < rows.length ? `${grouped(shown.length)} of the items` : 'Each item';
  return figure(
    'The answer key',
    `${drawn}, by the vote and by the model; then all answers by how sure they are, with the settled ones past the dashed line.`,
    {
      panels: [scatter, { ...sureness, height: scatter.height }],
      legend: dotLegend(
        'Item',
        shown.some(({ isMarked }) => isMarked),
      ),
    },
  );
}

function stackPanel(items: readonly ItemResult[], labels: readonly string[]): Panel {
  const layers = labels.map((label, index): Layer => {
    const spans = items.flatMap((item, row): Span[] => {
      const shares = labels.map((each) => probabilityOf(item, each));
      const start = shares.slice(0, index).reduce((sum, share) => sum + share, 0);
      const text = `${isolated(item.id)}, ${quoted(label)}: ${probability(shares[index])}`;
      return shares[index] < 0.001 ? [] : [bar(row, start, shares[index], text)];
    });
    return { mark: 'box', colour: SERIES[index], spans };
  });
  const names = items.map((item) => `${itemName(item)}${isOverturned(item) ? ' *' : ''}`);
  return { x: { label: 'Probability', domain: UNIT }, y: { names }, layers };
}

/** An item may not offer every label. */
function probabilityOf({ probabilities }: ItemResult, label: string): number {
  return Object.hasOwn(probabilities, label) ? probabilities[label] : 0;
}

export function labelLegend(labels: readonly string[]): LegendEntry[] {
  return labels.map((label, index) => ({
    mark: 'area',
    colour: SERIES[index],
    label: `Answer ${quoted(label)}`,
  }));
}

function byLabel({ items, data: { labels } }: KeyedResult): Figure {
  const sorted = items.toSorted((a, b) => certainty(b) - certainty(a));
  return figure(
    'The answer key',
    'Each bar is shared among the choices by their probability, so one colour is a sure answer. * overturns the majority.',
    {
      panels: [stackPanel(sorted, labels)],
      legend: labelLegend(labels),
    },
  );
}

/** Side by side, on the items where they differ most. */
function cultureKeys(result: KeyedResult, cultures: NonNullable<KeyedResult['cultures']>): Figure {
  const { labels } = result.data;
  // Rounded, so that items of one answer stay together.
  const difference = (item: number): number =>
    Math.round(20 * (result.differences?.items[item].probability ?? 0));
  const answer = (item: number): number => labels.indexOf(result.items[item].answer);
  const order = [...result.items.keys()]
    .sort((a, b) => difference(b) - difference(a) || answer(a) - answer(b))
    .slice(0, MOST_ROWS);
  const isStacked = labels.length <= SERIES.length;
  const panels = cultures.flatMap(({ items, respondents }, culture): Panel[] => {
    const own = order.map((item) => ({ ...items[item], majority: null }));
    const rows = own.map((item) => ({
      id: item.id,
      name: itemName(item),
      probability: certainty(item),
      vote: null,
      isMarked: false,
    }));
    const panel = isStacked ? stackPanel(own, labels) : rowPanel(rows, result);
    return respondents === 0 ? [] : [{ ...panel, title: cultureName(result, culture) }];
  });
  const which =
    order.length < result.items.length
      ? `These are the ${order.length} items that are most likely to differ.`
      : 'The items that are most likely to differ come first.';
  return figure(
    'The keys side by side',
    `${which}${isStacked ? ' A bar of one colour is a sure answer.' : ''}`,
    { panels, columns: 4, legend: isStacked ? labelLegend(labels) : [] },
  );
}
