/** A factor analysis as tables. */
import type { Factor, FactorItem, FactorResult } from '../../findings/factor/result.js';
import { LOADINGS_MEANING } from '../../findings/factor/wording.js';
import type { Estimate } from '../../findings/result.js';
import { isolated } from '../../findings/wording/direction.js';
import { percentage } from '../../findings/wording/phrases.js';
import { estimateColumn, numberColumn, textColumn, type Column, type Listing } from '../columns.js';

/** `null` for one that a Q-matrix holds at 0. */
export function loadingOf({ loadings }: FactorItem, factor: number): Estimate | null {
  const own = loadings[factor];
  return own.mean === 0 && !own.sd ? null : own;
}

export function byFactor<Row>(
  { factors }: FactorResult,
  estimateOf: (row: Row, factor: number) => Estimate | null,
): Column<Row>[] {
  return factors.map(({ id }, at) =>
    estimateColumn<Row>(isolated(id), (row) => estimateOf(row, at)),
  );
}

export const UNIQUENESS = estimateColumn<FactorItem>('Uniqueness', (item) => item.uniqueness);

export function loadingsGuide({ rotation }: FactorResult): string {
  return rotation ? `${LOADINGS_MEANING} The rotation is ${rotation}.` : LOADINGS_MEANING;
}

export function factorsListing(result: FactorResult): Listing<Factor> {
  const { factors, parameters } = result;
  const earlier = (row: Factor, at: number): Estimate | null =>
    parameters.correlations && at < factors.indexOf(row) ? row.correlations[at] : null;
  return {
    title: 'The factors',
    guide: parameters.correlations
      ? 'Each has its share of the items’ variance, and its correlations with those before it.'
      : 'Each has its share of the items’ variance.',
    rows: factors,
    columns: [
      textColumn('Factor', ({ id }) => id),
      numberColumn('Variance', ({ explained }) => explained, percentage),
      ...byFactor(result, earlier),
    ],
  };
}

export function groupsListing({
  groups,
  factors,
  parameters,
}: FactorResult): Listing<{ group: number; factor: number }> {
  const { factorMean = [], factorSd = [] } = parameters;
  return {
    title: 'Groups',
    guide: `They are measured against ${isolated(groups?.[0] ?? '')}, whose means are 0 and whose spreads are 1.`,
    rows: (groups ?? []).flatMap((_, group) =>
      group > 0 ? factors.map((_own, factor) => ({ group, factor })) : [],
    ),
    columns: [
      textColumn('Group', ({ group }) => groups?.[group] ?? null),
      textColumn('Factor', ({ factor }) => factors[factor].id),
      estimateColumn('Mean', ({ group, factor }) => factorMean[group][factor]),
      estimateColumn('Spread', ({ group, factor }) => factorSd[group][factor]),
    ],
  };
}
