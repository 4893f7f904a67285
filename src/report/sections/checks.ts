/** How well the model fits: its figures, the predictive checks, and the scree plot. */
import { fixed, percent } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import type { Layer, Panel, Point } from '../chart.js';
import { COLOURS } from '../colours.js';
import { isolated } from '../direction.js';
import { figure, paragraph, type Block } from '../document.js';
import { evenlySpaced, histogram } from '../panels/distribution.js';
import { markedPoints, UNIT } from '../panels/intervals.js';
import { numberColumn, table, textColumn, type Column } from '../table.js';
import type { Check, Checks } from '../../findings/predictive/result.js';
import type { FitResult } from '../../findings/result.js';
import { longTable } from './long-table.js';
import { overallTable } from './overall.js';
import { FLAGGED } from './respondents.js';
import { laterEigenvalue, pValue, quoted, sentences } from './wording.js';

const MOST_POINTS = 1500;

const CHECK_NAMES: Record<Checks['skipped'][number]['check'], string> = {
  pairs: 'Independence of respondents',
  eigenvalueRatio: 'The eigenvalue ratio',
  itemVariance: 'The variance of the items’ variances',
};

export function checkBlocks(result: FitResult): Block[] {
  const { checks } = result;
  const overall = overallTable(result);
  if (checks === null) return [overall, ...calibration(result)];
  return [
    paragraph(overview(result, checks)),
    ...statistics(checks, laterEigenvalue(result)),
    ...scree(checks),
    ...discrimination(result),
    pValues(result, checks),
    ...pairs(checks),
    overall,
    ...calibration(result),
  ];
}

function overview({ fit, data, cultures }: FitResult, { draws, misfits, skipped }: Checks): string {
  return sentences(
    `Each check sets the data against ${counted(draws, 'replicate')} drawn from the fitted model, and a small p means that the model seldom gives such data.`,
    fit.pValue !== null && `For the deviance as a whole, ${pValue(fit.pValue, draws)}.`,
    `A p under ${fixed(misfits.level, 2)} turns up for ${grouped(misfits.respondents)} of ${counted(data.respondents, 'respondent')} and ${grouped(misfits.items)} of ${cultures ? `the ${grouped(data.items * cultures.length)} items of all keys` : counted(data.items, 'item')}.`,
    'The fit has seen the data, so a large p is only weak evidence that the model is right.',
    ...skipped.map(({ check, reason }) => `${CHECK_NAMES[check]} was not checked: ${reason}.`),
  );
}

function checkColumns<Row extends Check>(
  digits: (row: Row) => number,
  draws: number,
): Column<Row>[] {
  const written = (value: number | null, row: Row): string => fixed(value, digits(row)) || '∞';
  return [
    numberColumn('Observed', ({ observed }) => observed, written),
    numberColumn(
      'Replicates, 95%',
      { lower: ({ replicated }) => replicated.lower, upper: ({ replicated }) => replicated.upper },
      (lower, row) => `${written(lower, row)} to ${written(row.replicated.upper, row)}`,
    ),
    numberColumn(
      'p',
      (row) => row.pValue,
      (share) => pValue(share, draws).replace(/^p\s(=\s)?/, ''),
    ),
  ];
}

function statistics({ eigenvalueRatio, itemVariance, draws }: Checks, later: string): Block[] {
  const rows = [
    eigenvalueRatio && {
      ...eigenvalueRatio,
      title: `The first eigenvalue over ${later}`,
      digits: 1,
    },
    itemVariance && { ...itemVariance, title: CHECK_NAMES.itemVariance, digits: 4 },
  ].filter((row) => row !== null);
  if (rows.length === 0) return [];
  const guide =
    'A low ratio suggests more keys than the model has; a high variance, items more unequal than the model allows.';
  return [
    table({ title: 'Checks of the whole table', guide }, rows, [
      textColumn('Statistic', ({ title }) => title),
      ...checkColumns<(typeof rows)[number]>(({ digits }) => digits, draws),
    ]),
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
      `Eigenvalues of the correlations among ${counted(respondents, 'respondent')}. Each one that stands clear of the rest suggests a key.`,
      { panels: [{ x: { label: 'Factor', ticks: 'whole' }, y: { label: 'Eigenvalue' }, layers }] },
    ),
  ];
}

function discrimination({ respondents, data }: FitResult): Block[] {
  const rows = respondents.flatMap(({ id, hitRate, falseAlarmRate, agreement, flags }) => {
    const [x, y] = agreement ? [agreement.chance, agreement.rate] : [falseAlarmRate, hitRate];
    if (x === null || y === null) return [];
    return { point: [x, y, isolated(id)] as const, isMarked: flags.length > 0 };
  });
  if (rows.length === 0) return [];
  const shown = evenlySpaced(rows, MOST_POINTS);
  const yes = quoted(data.labels[YES]);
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
    !data.multipleChoice &&
      `A response of ${yes} is a hit where that is the key, and a false alarm where it is not.`,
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

function pValues({ respondents, items, cultures }: FitResult, { misfits }: Checks): Block {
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

function pairs({ pairs: found, misfits, draws }: Checks): Block[] {
  if (found === null || found.notable.length === 0) return [];
  const { notable, tested } = found;
  const guide = `Yen’s Q is the correlation of two respondents’ residuals. Its p is under ${fixed(misfits.level, 2)} for ${grouped(misfits.pairs)} of the ${counted(tested, 'pair')} tested.`;
  const columns: Column<(typeof notable)[number]>[] = [
    textColumn('First', ({ respondents }) => respondents[0]),
    textColumn('Second', ({ respondents }) => respondents[1]),
    numberColumn('Shared items', ({ shared }) => shared, 0),
    numberColumn('Alike', ({ matches }) => matches, 0),
    ...checkColumns(() => 2, draws),
    textColumn('Flag', ({ copying }) => (copying ? 'copying' : '')),
  ];
  return [
    longTable({ title: 'The least independent pairs', guide }, notable, columns, {
      file: 'summary.json',
      which: 'the clearest',
      orders: () => [notable],
    }),
  ];
}

function calibration({ score }: FitResult): Block[] {
  if (score === null) return [];
  const guide = 'If the probabilities are honest, the last two columns are alike.';
  return [
    table(
      { title: 'Against the true answers', guide },
      score.calibration.filter(({ items }) => items > 0),
      [
        textColumn('Probability', ({ from, to }) => `${fixed(from, 2)} to ${fixed(to, 2)}`),
        numberColumn('Items', ({ items }) => items, 0),
        numberColumn('Expected right', ({ meanProbability }) => meanProbability, percent),
        numberColumn('Right', ({ accuracy }) => accuracy, percent),
      ],
    ),
  ];
}
