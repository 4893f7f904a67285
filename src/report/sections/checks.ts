/** How well the model fits: its figures, the predictive checks, and the scree plot. */
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import type { Checks } from '../../findings/predictive/result.js';
import { hasKey } from '../../findings/result.js';
import type { ModelRespondent, ModelResult, Score } from '../../findings/result.js';
import { CHECKS_MEANING, checksOverview } from '../../findings/wording/checks.js';
import { isolated } from '../../findings/wording/direction.js';
import { sentences } from '../../findings/wording/phrases.js';
import { rateTerms } from '../../findings/wording/terms.js';
import type { Layer, Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { figure, paragraph, type Block } from '../document.js';
import {
  calibrationListing,
  mistakesListing,
  pairsListing,
  statisticsListing,
} from '../listings/checks.js';
import { overallListing, populationListing } from '../listings/overall.js';
import { evenlySpaced, histogram } from '../panels/distribution.js';
import { markedPoints, UNIT } from '../panels/intervals.js';
import { FLAGGED } from './respondents.js';
import { longTable, table } from './table.js';

const MOST_POINTS = 1500;

export function checkBlocks(result: ModelResult): Block[] {
  const { checks, population, score } = result;
  return [
    ...(checks ? predictiveBlocks(result, checks) : []),
    table(overallListing(result)),
    ...(population ? [table(populationListing(result, population))] : []),
    ...(score && hasKey(result) ? scoreTables(score) : []),
  ];
}

function scoreTables(score: Score): Block[] {
  const { wrong } = score;
  const cut = { file: 'summary.json', which: 'the surest', orders: () => [wrong] };
  const mistakes = wrong.length > 0 ? [longTable(mistakesListing(score), cut)] : [];
  return [table(calibrationListing(score)), ...mistakes];
}

function predictiveBlocks(result: ModelResult, checks: Checks): Block[] {
  const statistics = statisticsListing(result, checks);
  return [
    paragraph(sentences(CHECKS_MEANING, checksOverview(result, checks))),
    ...(statistics.rows.length > 0 ? [table(statistics)] : []),
    ...scree(checks),
    ...discrimination(result),
    pValues(result, checks),
    ...pairs(checks),
  ];
}

function scree({ eigenvalueRatio }: Checks): Block[] {
  if (eigenvalueRatio === null) return [];
  const { eigenvalues, respondents } = eigenvalueRatio;
  const points = eigenvalues.map((value, index): Point => [index + 1, value, fixed(value, 2)]);
  const layers: Layer[] = [
    { mark: 'rule', axis: 'y', at: 0, colour: COLOURS.grey },
    { mark: 'line', colour: COLOURS.tint, points },
    { mark: 'dot', colour: COLOURS.main, points },
  ];
  return [
    figure(
      'Scree plot',
      `The principal components of the correlations among ${counted(respondents, 'respondent')}. Each one that stands clear of the rest suggests a key.`,
      { panels: [{ x: { label: 'Factor', ticks: 'whole' }, y: { label: 'Eigenvalue' }, layers }] },
    ),
  ];
}

function discrimination(result: ModelResult): Block[] {
  const { respondents, data } = result;
  const ratesOf = ({ hitRate, falseAlarmRate, agreement }: ModelRespondent): (number | null)[] =>
    agreement ? [agreement.chance, agreement.rate] : [falseAlarmRate, hitRate];
  const rows = respondents.filter((row) => !ratesOf(row).includes(null));
  if (rows.length === 0) return [];
  const shown = evenlySpaced(rows, MOST_POINTS).map((row) => {
    const [x, y] = ratesOf(row) as number[];
    return { point: [x, y, isolated(row.id)] as const, isMarked: row.flags.length > 0 };
  });
  const [across, up] = data.multipleChoice
    ? ['Share with the key, by chance', 'Share with the key']
    : ['False-alarm rate', 'Hit rate'];
  const chance: Layer = { mark: 'segment', colour: COLOURS.pale, spans: [[0, 0, 1, 1]] };
  const panel: Panel = {
    x: { label: across, domain: UNIT },
    y: { label: up, domain: UNIT },
    height: 280,
    layers: [chance, ...markedPoints(shown, ({ point }) => point)],
  };
  const guide = sentences(
    rateTerms(result),
    'Experts are at the top left, guessers along the diagonal, and contrarians below it.',
    shown.length < rows.length && `${grouped(shown.length)} respondents are drawn.`,
  );
  const legend = shown.some(({ isMarked }) => isMarked) ? [FLAGGED] : [];
  return [
    figure('How well each respondent follows the key', guide, {
      panels: [panel],
      legend,
      mostWidth: 400,
    }),
  ];
}

function pValues({ respondents, items, cultures }: ModelResult, { misfits }: Checks): Block {
  const panel = (units: readonly { pValue: number | null }[], noun: string): Panel =>
    histogram(
      units.map((unit) => unit.pValue ?? NaN),
      { label: 'Posterior predictive p', domain: UNIT },
      noun,
      { bins: 20, rule: misfits.level },
    );
  return figure(
    'The fit of each respondent and item',
    'A heap in the middle is usual. More than a tenth to the left of the dashes is a sign of misfit.',
    {
      panels: [
        panel(respondents, 'Respondents'),
        panel(cultures?.flatMap((culture) => culture.items) ?? items, 'Items'),
      ],
    },
  );
}

function pairs(checks: Checks): Block[] {
  const listing = pairsListing(checks);
  if (listing.rows.length === 0) return [];
  return [
    longTable(listing, {
      file: 'summary.json',
      which: 'the clearest',
      orders: () => [listing.rows],
    }),
  ];
}
