/** The covariates' effects, as a table. */
import { significant } from '../../data/figures.js';
import { standardEffect } from '../../findings/effects.js';
import type { Effect } from '../../findings/result.js';
import { numberColumn, textColumn, type Listing } from '../columns.js';

export function effectsListing(effects: readonly Effect[]): Listing<Effect> {
  const bounds = {
    lower: ({ estimate }: Effect) => estimate.lower,
    upper: ({ estimate }: Effect) => estimate.upper,
  };
  return {
    title: 'Effects of the covariates',
    guide: 'An effect is for one unit of a number, or for a category against another.',
    rows: effects,
    columns: [
      textColumn('Covariate', ({ covariate }) => covariate),
      textColumn('Against', ({ reference }) => reference),
      textColumn('On', ({ on }) => (on === 'ability' ? null : on)),
      numberColumn('Effect', ({ estimate }) => estimate.mean, significant),
      numberColumn('95% interval', bounds, (lower, row) =>
        [lower, row.estimate.upper].map(significant).join(' to '),
      ),
      numberColumn('For one SD', (row) => row.covariateSd && standardEffect(row).mean, 2),
      numberColumn('Missing', ({ missing }) => missing || null, 0),
    ],
  };
}
