/** The figures that describe the model as a whole. */
import { fixed } from '../../data/figures.js';
import { YES } from '../../data/responses.js';
import { sigmoid } from '../../math/special.js';
import { isolated, withoutIsolates } from '../direction.js';
import type { Table } from '../document.js';
import { numberColumn, table, textColumn } from '../table.js';
import type { Estimate, Figure, FitResult } from '../../findings/result.js';
import { cultureName, quoted, sentences } from './wording.js';

type Bounded = Pick<Estimate, 'mean' | 'lower' | 'upper'>;
type Row = readonly [title: string, value: Bounded | Figure];

export function overallTable(result: FitResult): Table {
  const { baseRate, baseRateByLabel, fit, data } = result;
  const rows: Row[] = [
    [`Base rate of ${quoted(data.labels[YES])}`, baseRate],
    ...byLabel('Base rate of', baseRateByLabel),
    ...populationRows(result),
    ['Deviance at the estimate', fit.devianceAtEstimate],
    ['Mean deviance', fit.meanDeviance],
    ['Effective number of parameters', fit.penalty],
    ['DIC', fit.dic],
    ['Log evidence', fit.logEvidence],
  ];
  const guide = sentences(
    (baseRate ?? baseRateByLabel) && 'A base rate is the share of items with that answer.',
    fit.dic === null
      ? 'Deviance is −2 times the log likelihood, given the key.'
      : (fit.penalty ?? 0) < 0
        ? 'A negative number of parameters makes DIC unreliable.'
        : `Of two models of the same data${result.cultures ? ' and as many keys' : ''}, the one with the lower DIC is preferred.`,
  );
  const estimateOf = ([, value]: Row): Bounded | null => (typeof value === 'number' ? null : value);
  return table(
    { title: 'The model as a whole', guide },
    rows.filter(([, value]) => value !== null),
    [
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
      numberColumn(
        '95% interval',
        { lower: (row) => estimateOf(row)?.lower, upper: (row) => estimateOf(row)?.upper },
        (lower, row) => `${fixed(lower, 2)} to ${fixed(estimateOf(row)?.upper, 2)}`,
      ),
    ],
  );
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
  const bound = (logit: Figure): Figure => (logit === null ? null : sigmoid(logit));
  return { mean: sigmoid(mean), lower: bound(lower), upper: bound(upper) };
}

function populationRows(result: FitResult): Row[] {
  const { population, cultures } = result;
  if (population === null) return [];
  return [
    ...population.abilityLocation.map((location, culture): Row => [
      `Median ability${cultures ? `, ${isolated(cultureName(result, culture))}` : ''}`,
      medianAt(location),
    ]),
    ['SD of logit ability', population.abilityScale],
    ['Median bias', medianAt(population.biasLocation)],
    ...byLabel('Mean log weight of a guess at', population.biasLocationByLabel),
    ['SD of logit bias', population.biasScale],
    ['Median guess rate', medianAt(population.guessRateLocation)],
    ['SD of logit guess rate', population.guessRateScale],
    ['SD of logit difficulty', population.difficultyScale],
  ];
}
