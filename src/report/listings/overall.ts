/** The figures that describe the model as a whole. */
import { fixed } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import { YES } from '../../data/responses.js';
import type { Search } from '../../estimators/estimator.js';
import {
  hasKey,
  type Estimate,
  type Figure,
  type ModelResult,
  type Population,
} from '../../findings/result.js';
import { isolated, withoutIsolates } from '../../findings/wording/direction.js';
import { cultureName, quoted, sentences } from '../../findings/wording/phrases.js';
import { logit, sigmoid } from '../../math/special.js';
import {
  intervalColumn,
  numberColumn,
  numbered,
  textColumn,
  type Bounded,
  type Column,
  type Listing,
} from '../columns.js';
import { parameterRows } from './estimates.js';

type Row = readonly [title: string, value: Bounded | Figure, scale?: Estimate | null];

/** The middle 95% of a normal distribution lies within this many standard deviations. */
const REACH = 1.96;

const estimateOf = ([, value]: Row): Bounded | null => (typeof value === 'number' ? null : value);

const COLUMNS: readonly Column<Row>[] = [
  textColumn(
    'Quantity',
    ([title]) => title,
    ([title]) => withoutIsolates(title),
  ),
  numberColumn(
    'Estimate',
    ([, value]) => (typeof value === 'number' ? value : value?.mean),
    (value, row) => fixed(value, estimateOf(row) ? 2 : 1),
  ),
  intervalColumn('95% interval', estimateOf),
  intervalColumn('Middle 95%', (row) => {
    const [median, scale] = [estimateOf(row), row[2]];
    if (!median || !scale) return null;
    const [lower, upper] = [-REACH, REACH].map((z) => sigmoid(logit(median.mean) + z * scale.mean));
    return { lower, upper };
  }),
];

export function overallListing(result: ModelResult): Listing<Row> {
  const { baseRate, baseRateByLabel, fit, data } = result;
  const rows: Row[] = [
    [`Base rate of ${quoted(data.labels.at(YES) ?? '')}`, baseRate],
    ...byLabel('Base rate of', baseRateByLabel),
    ['Deviance at the estimate', fit.devianceAtEstimate],
    ['Mean deviance', fit.meanDeviance],
    ['Effective number of parameters', fit.penalty],
    ['DIC', fit.dic],
    ['Log evidence', fit.logEvidence],
    [`${result.method === 'cml' ? 'Conditional' : 'Marginal'} log-likelihood`, fit.logLikelihood],
    ['AIC', fit.aic],
    ['BIC', fit.bic],
  ];
  const isConditional =
    Math.abs((fit.devianceAtEstimate ?? NaN) / 2 + (fit.logLikelihood ?? NaN)) > 0.05;
  const given = hasKey(result) ? 'the key' : isConditional && 'the respondents’ estimates';
  const guide = sentences(
    (baseRate ?? baseRateByLabel) && 'A base rate is the share of items with that answer.',
    fit.parameters !== null &&
      `AIC and BIC count ${counted(fit.parameters, 'parameter')}; of two models of the same data, the lower is preferred.`,
    fit.dic === null
      ? `Deviance is −2 times the log likelihood${given ? `, given ${given}` : ''}.`
      : (fit.penalty ?? 0) < 0
        ? 'A negative number of parameters makes DIC unreliable.'
        : `Of two models of the same data${result.cultures ? ' and as many keys' : ''}, the one with the lower DIC is preferred, but "condorcet compare" chooses more surely.`,
  );
  return listingOf('The model as a whole', guide, rows);
}

export function parametersListing(result: ModelResult): Listing<Row> {
  return listingOf(
    'Parameters',
    'They are shared by all respondents and items.',
    parameterRows(result),
  );
}

function listingOf(title: string, guide: string, rows: readonly Row[]): Listing<Row> {
  return { title, guide, rows: rows.filter(([, value]) => value !== null), columns: COLUMNS };
}

function byLabel(title: string, estimates: Record<string, Estimate> | null): Row[] {
  return Object.entries(estimates ?? {}).map(([label, value]) => [
    `${title} ${quoted(label)}`,
    value,
  ]);
}

/** Of a population whose logits are normal about `location`: on the scale of its members' figures. */
function medianAt(location: Estimate | null): Bounded | null {
  if (location === null) return null;
  const { mean, lower, upper } = location;
  const bound = (value: Figure): Figure => (value === null ? null : sigmoid(value));
  return { mean: sigmoid(mean), lower: bound(lower), upper: bound(upper) };
}

/** What `--hierarchical` learned. */
export function populationListing(result: ModelResult, population: Population): Listing<Row> {
  const { abilityScale, biasScale, guessRateScale, difficultyScale } = population;
  const guide =
    'Each parameter is normal on the logit scale, over the respondents or the items, and the last column spans the middle 95% of them. ' +
    'Those with few responses are drawn towards the median. That of difficulty is held at 0.5.';
  return listingOf('Populations', guide, [
    ...population.abilityLocation.map((location, culture): Row => [
      `Median ability${result.cultures ? `, ${isolated(cultureName(result, culture))}` : ''}`,
      medianAt(location),
      abilityScale,
    ]),
    ['SD of logit ability', abilityScale],
    ['Median bias', medianAt(population.biasLocation), biasScale],
    ...byLabel('Mean log weight of a guess at', population.biasLocationByLabel),
    [`SD of logit bias${population.biasSlope ? ', at one ability' : ''}`, biasScale],
    ['Correlation of ability and bias', population.abilityBiasCorrelation],
    ['Median guess rate', medianAt(population.guessRateLocation), guessRateScale],
    ['SD of logit guess rate', guessRateScale],
    [
      'Median difficulty',
      difficultyScale && { mean: 0.5, lower: null, upper: null },
      difficultyScale,
    ],
    ['SD of logit difficulty', difficultyScale],
  ]);
}

export function optimaListing({
  optima,
  objectiveName,
}: Search): Listing<Search['optima'][number] & { number: number }> {
  return {
    title: 'Where the starts ended',
    guide: `Each climbed the ${objectiveName}. The estimates are those of the first optimum.`,
    rows: numbered(optima),
    columns: [
      numberColumn('Optimum', ({ number }) => number, 0),
      numberColumn('Starts', ({ starts }) => starts, 0),
      numberColumn('Reached', ({ objective }) => objective, 2),
      numberColumn(
        'Answers unlike the first',
        ({ keyDifferences }) =>
          optima.some((each) => each.keyDifferences > 0) ? keyDifferences : null,
        0,
      ),
    ],
  };
}
