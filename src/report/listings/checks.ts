/** The predictive checks, and the key against true answers. */
import { fixed, probability } from '../../data/figures.js';
import type { Check, Checks, PairChecks } from '../../findings/predictive/result.js';
import { hasKey, type ModelResult, type Score } from '../../findings/result.js';
import { CHECK_NAMES } from '../../findings/wording/checks.js';
import {
  correlations,
  interval,
  laterEigenvalue,
  percentage,
  pValue,
  sentences,
} from '../../findings/wording/phrases.js';
import { numberColumn, textColumn, type Column, type Listing } from '../columns.js';
import { ITEM } from './units.js';

type Statistic = Check & { readonly title: string; readonly digits: number };
type Pair = PairChecks['notable'][number];

export function statisticsListing(result: ModelResult, checks: Checks): Listing<Statistic> {
  const { eigenvalueRatio, itemVariance, residualCorrelation, residualShape, draws } = checks;
  const title = `The first component over ${laterEigenvalue(result)}`;
  return {
    title: 'Checks of the whole table',
    guide: sentences(
      eigenvalueRatio &&
        `The principal components are of ${correlations(result)}, and a low ratio suggests more ${hasKey(result) ? 'keys' : 'dimensions'} than the model has.`,
      itemVariance && 'A high variance suggests items more unequal than the model allows.',
      residualCorrelation &&
        `A high correlation suggests that the ${residualCorrelation.among} share more than the model has.`,
      residualShape &&
        'The shape is far from the model’s where residuals are skewed, or have outliers.',
    ),
    rows: [
      eigenvalueRatio && { ...eigenvalueRatio, title, digits: 1 },
      itemVariance && { ...itemVariance, title: CHECK_NAMES.itemVariance, digits: 4 },
      residualCorrelation && {
        ...residualCorrelation,
        title: CHECK_NAMES.residualCorrelation,
        digits: 3,
      },
      residualShape && { ...residualShape, title: 'The misfit of their shape', digits: 3 },
    ].filter((row) => !!row),
    columns: [
      textColumn('Statistic', (row) => row.title),
      ...checkColumns<Statistic>(({ digits }) => digits, draws),
    ],
  };
}

/** Who they are, and how alike. */
export const PAIR_COLUMNS: readonly Column<Pair>[] = [
  textColumn('First', ({ respondents }) => respondents[0]),
  textColumn('Second', ({ respondents }) => respondents[1]),
  numberColumn('Shared items', ({ shared }) => shared, 0),
  numberColumn('Alike', ({ matches }) => matches, 0),
  textColumn('Flag', ({ copying }) => (copying ? 'copying' : '')),
];

export function pairsListing({ pairs, draws }: Checks): Listing<Pair> {
  return {
    title: 'The least independent pairs',
    guide: 'What is observed is Yen’s Q, the correlation of two respondents’ residuals.',
    rows: pairs?.notable ?? [],
    columns: [...PAIR_COLUMNS, ...checkColumns(() => 2, draws)],
  };
}

export function calibrationListing({ calibration }: Score): Listing<Score['calibration'][number]> {
  return {
    title: 'Against the true answers',
    guide:
      'Where fewer answers are right than expected, the model is overconfident, as it is when respondents share their mistakes.',
    rows: calibration.filter(({ items }) => items > 0),
    columns: [
      textColumn('Probability', ({ from, to }) => interval({ lower: from, upper: to })),
      numberColumn('Answers', ({ items }) => items, 0),
      numberColumn('Expected right', ({ meanProbability }) => meanProbability, percentage),
      numberColumn('Right', ({ accuracy }) => accuracy, percentage),
    ],
  };
}

export function mistakesListing({ wrong }: Score): Listing<Score['wrong'][number]> {
  return {
    title: 'The answers that were wrong',
    guide: 'The surest of the wrong answers come first.',
    rows: wrong,
    columns: [
      ITEM.id,
      textColumn('Answer', ({ answer }) => answer),
      numberColumn('Probability', (row) => row.probability, probability),
      textColumn('True answer', ({ truth }) => truth),
    ],
  };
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
