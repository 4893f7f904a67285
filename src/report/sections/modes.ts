/** The modes side by side, where a method found more than one. */
import { fixed, probability } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import type { ModelFit } from '../../findings/fit.js';
import type { Convergence, ModeContrast } from '../../findings/result.js';
import { CAMP_MEANING, modeItemName, viewModes } from '../../findings/wording/modes.js';
import { capitalised, names, quoted, sentences } from '../../findings/wording/phrases.js';
import type { Layer, LegendEntry, Panel, Point, Span } from '../chart.js';
import { COLOURS, SERIES, seriesColour } from '../colours.js';
import { numberColumn, numbered, textColumn } from '../columns.js';
import { figure, paragraph, type Block, type Figure } from '../document.js';
import { evenlySpaced } from '../panels/distribution.js';
import { bar, MOST_ROWS, UNIT } from '../panels/intervals.js';
import { labelLegend } from './key.js';
import { table } from './table.js';

const MOST_DRAWN = 4;
const MOST_CHAINS = 1024;

export function modeBlocks(fit: ModelFit): Block[] {
  const view = viewModes(fit);
  if (view === null) return [];
  const { convergence, data } = fit.result;
  const { modes, finder, objectiveName, overview, isSettled } = view;
  const levels = convergence ? [chainLevels(convergence)] : [];
  if (!isSettled) return [paragraph(overview), ...levels];
  const drawn = modes.slice(0, MOST_DRAWN);
  const cut = drawn.length < modes.length;
  return [
    paragraph(
      sentences(overview, cut && `The keys and abilities are those of the ${MOST_DRAWN} largest.`),
    ),
    table<(typeof modes)[number] & { number: number }>({
      title: 'The modes',
      guide: CAMP_MEANING,
      rows: numbered(modes),
      columns: [
        numberColumn('Mode', ({ number }) => number, 0),
        numberColumn(capitalised(`${finder}s`), ({ found }) => found, 0),
        numberColumn(capitalised(objectiveName), ({ objective }) => objective, 1),
        textColumn(
          'Camp',
          ({ camp }) => names(camp.map((id) => ({ id }))),
          ({ camp }) => camp.join(', '),
        ),
      ],
    }),
    ...(modes[0].items.length > 0 ? [keys(drawn, data.labels)] : []),
    ...(modes[0].respondents.length > 0 ? [abilities(drawn)] : []),
    ...levels,
  ];
}

function firstOf(count: number, noun: string): string {
  return count > MOST_ROWS ? `${MOST_ROWS} of the ${grouped(count)} ${noun}` : `The ${noun}`;
}

function keys(modes: readonly ModeContrast[], labels: readonly string[]): Figure {
  const [{ items: first }] = modes;
  const order = [...first.keys()]
    .slice(0, MOST_ROWS)
    .sort((a, b) => labels.indexOf(first[a].answer) - labels.indexOf(first[b].answer));
  const panels = modes.map(({ items }, mode): Panel => {
    const layers = labels.map((label, index): Layer => {
      const spans = order.flatMap((item, row): Span[] => {
        const { answer, probability: chance } = items[item];
        const tooltip = `${quoted(answer)}: ${probability(chance)}`;
        return answer === label ? [bar(row, 0, chance, tooltip)] : [];
      });
      return { mark: 'box', colour: seriesColour(index), spans };
    });
    return {
      title: `Mode ${mode + 1}`,
      x: { label: 'Probability', domain: UNIT },
      y: { names: order.map((item) => modeItemName(first[item])) },
      layers,
    };
  });
  return figure(
    'Each mode’s key',
    `${firstOf(first.length, 'items')} on which the modes differ. A bar’s colour is the answer, and its length the probability.`,
    { panels, columns: MOST_DRAWN, legend: labelLegend(labels.slice(0, SERIES.length)) },
  );
}

function abilities(modes: readonly ModeContrast[]): Figure {
  const [{ respondents: first }] = modes;
  const order = evenlySpaced(
    [...first.keys()].sort((a, b) => first[b].ability - first[a].ability),
    MOST_ROWS,
  );
  const all = modes.flatMap(({ respondents }) => order.map((index) => respondents[index].ability));
  const domain = [Math.min(0, ...all), Math.max(1, ...all)] as const;
  const panels = modes.map(({ respondents }, mode): Panel => {
    const rows = order.map((index) => respondents[index]);
    const spans = rows.map(({ ability }, row) => bar(row, 0, ability, fixed(ability, 2)));
    return {
      title: `Mode ${mode + 1}`,
      x: { label: 'Ability', domain },
      y: { names: rows.map(({ id }) => id) },
      layers: [{ mark: 'box', colour: COLOURS.tint, spans }],
    };
  });
  return figure(
    'Who is able in each mode',
    `${firstOf(first.length, 'respondents')} on whom the modes differ. Camps that trade places follow different keys.`,
    { panels, columns: MOST_DRAWN },
  );
}

function chainLevels({ chainTable, modes }: Convergence): Figure {
  const chains = evenlySpaced(chainTable, MOST_CHAINS);
  const layers = modes.map((_, index): Layer => {
    const points = chains.flatMap(({ chain, mode, meanLogPosterior }): Point[] =>
      mode === index + 1 && meanLogPosterior !== null
        ? [[chain, meanLogPosterior, `Chain ${chain}, mode ${mode}`]]
        : [],
    );
    return { mark: 'dot', colour: seriesColour(index), points };
  });
  const legend = modes.slice(0, SERIES.length).map((_, index): LegendEntry => ({
    mark: 'dot',
    colour: SERIES[index],
    label: `Mode ${index + 1}`,
  }));
  return figure('Where each chain lies', 'A mode that lies far lower explains the data worse.', {
    panels: [{ x: { label: 'Chain', ticks: 'whole' }, y: { label: 'Mean log posterior' }, layers }],
    legend,
  });
}
