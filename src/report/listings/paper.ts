/** Any model's results, as the one table that a paper needs. */
import { fixed, significant } from '../../data/figures.js';
import { grouped } from '../../data/phrases.js';
import { certainty, SETTLED } from '../../findings/answer-key.js';
import type { ModelFit } from '../../findings/fit.js';
import { measuresOf } from '../../findings/measures.js';
import { hasKey, type ModelResult } from '../../findings/result.js';
import { sentences } from '../../findings/wording/phrases.js';
import { mean, standardDeviation } from '../../math/vectors.js';
import { isGcmName } from '../../models/gcm/specification.js';
import { textColumn, type Bounded, type Column, type Listing } from '../columns.js';
import { measureTitle, parameterRows } from './estimates.js';
import { overallListing, populationListing } from './overall.js';

interface Row {
  readonly title: string;
  readonly estimate: string;
  readonly interval?: string;
  readonly sd?: string;
  readonly range?: string;
}

/** Of each kind. The tables of items and of parameters have the rest. */
const MOST_ROWS = 12;

export function resultsListing({
  result,
  classical,
  description: { unreported },
}: ModelFit): Listing<Row> {
  const { data, fit, effects, method, convergence, items } = result;
  const plain = (digits: number, figures: Record<string, number | null | undefined>): Row[] =>
    Object.entries(figures).flatMap(([title, value]) =>
      typeof value === 'number' ? { title, estimate: fixed(value, digits) } : [],
    );
  const settled = hasKey(result)
    ? result.items.filter((item) => certainty(item) >= SETTLED).length
    : null;
  const ofUnits = [
    ...overUnits('Respondents’', result.respondents, unreported),
    ...overUnits('Items’', items, unreported),
  ];
  const rows = [
    ...plain(0, { Respondents: data.respondents, Items: data.items, Responses: data.responses }),
    ...(settled === null
      ? []
      : [
          { title: `Answers with a probability of ${SETTLED} or more`, estimate: grouped(settled) },
        ]),
    ...ofUnits,
    ...(effects ?? []).map(({ covariate, reference, on, estimate }) =>
      bounded(
        `Effect on ${on} of ${covariate}${reference === null ? '' : ` (against ${reference})`}`,
        estimate,
        significant,
      ),
    ),
    ...sharedRows(result, unreported)
      .flatMap(([title, estimate]) =>
        estimate && (estimate.lower ?? NaN) !== estimate.upper ? bounded(title, estimate) : [],
      )
      .slice(0, MOST_ROWS),
    ...plain(2, {
      'Eigenvalue ratio (classical)': classical?.ratio,
      'Mean competence (classical)': classical?.meanCompetence,
    }),
    ...plain(1, {
      'Log-likelihood': fit.logLikelihood,
      AIC: fit.aic,
      BIC: fit.bic,
      DIC: fit.dic,
      'Log evidence': fit.logEvidence,
    }),
    ...plain(2, { 'Posterior predictive p of the deviance': fit.pValue }),
    ...plain(3, { 'Largest nested R-hat': convergence?.maxNestedRhat }),
    ...plain(0, { 'Smallest bulk ESS': convergence?.minEssBulk }),
  ];
  const figures = (title: string, field: keyof Row): Column<Row> => ({
    title,
    isFigure: true,
    cell: (row) => row[field]?.replaceAll('-', '−') ?? '',
  });
  return {
    title: 'Results',
    guide: sentences(
      method === 'mcmc' && 'Estimates are the means of the draws, with central intervals.',
      ofUnits.length > 0 &&
        `A row for the respondents or the items gives the mean, standard deviation and range of their estimates${result.cultures ? ', with the items as the largest culture has them' : ''}.`,
    ),
    rows,
    columns: [
      textColumn('Quantity', ({ title }) => title),
      ...[figures('Estimate', 'estimate'), figures('95% interval', 'interval')],
      ...[figures('SD', 'sd'), figures('Range', 'range')],
    ],
  };
}

/** The General Condorcet Model has its own names and scales for them. */
function sharedRows(
  result: ModelResult,
  without?: readonly string[],
): (readonly [string, Bounded | null])[] {
  if (!isGcmName(result.model)) return parameterRows(result, without);
  const { population } = result;
  const rows = [
    ...overallListing(result).rows,
    ...(population ? populationListing(result, population).rows : []),
  ];
  return rows.map(([title, value]) => [title, typeof value === 'number' ? null : value]);
}

function bounded(
  title: string,
  { mean, lower, upper }: Bounded,
  write = (value: number | null) => fixed(value, 2),
): Row {
  const hasBounds = typeof lower === 'number' && typeof upper === 'number';
  return {
    title,
    estimate: write(mean),
    interval: hasBounds ? `${write(lower)} to ${write(upper)}` : '',
  };
}

function overUnits(
  whose: string,
  units: ModelResult['items' | 'respondents'],
  without?: readonly string[],
): Row[] {
  return measuresOf(units, without)
    .slice(0, MOST_ROWS)
    .map((measure) => {
      const values = Float64Array.from(
        units.flatMap((unit) => measure.of(unit)?.mean ?? []),
      ).sort();
      const title = measureTitle(measure);
      return {
        title: `${whose} ${title[0].toLowerCase()}${title.slice(1)}`,
        estimate: fixed(mean(values), 2),
        sd: values.length > 1 ? fixed(standardDeviation(values), 2) : '',
        range: `${fixed(values[0], 2)} to ${fixed(values.at(-1), 2)}`,
      };
    });
}
