/** The sizes that a plan tried. */
import { percent } from '../../data/figures.js';
import { inWords } from '../../findings/measures.js';
import type { PlannedDesign, PlanResult } from '../../findings/plan.js';
import { capitalised } from '../../findings/wording/phrases.js';
import { settledText } from '../../findings/wording/plan.js';
import { errorColumn, numberColumn, type Listing } from '../columns.js';

export function designsListing({ designs, goal }: PlanResult): Listing<PlannedDesign> {
  const variables = Object.keys(designs[0].errors);
  return {
    title: 'The sizes that were tried',
    guide: `Settled is the share ${settledText(goal)}, ± its Monte Carlo error. Met is the share of the studies that met the goal. Under each parameter is the mean absolute error of its estimates.`,
    rows: designs,
    columns: [
      numberColumn('Items', ({ items }) => items, 0),
      numberColumn('Respondents', ({ respondents }) => respondents, 0),
      errorColumn('Settled', ({ settled }) => [settled.mean, settled.mcse], 3),
      numberColumn('Met', ({ chance }) => chance, percent),
      numberColumn('Right', ({ accuracy }) => accuracy?.mean, 3),
      ...variables.map((name) =>
        numberColumn<PlannedDesign>(
          capitalised(inWords(name)),
          ({ errors }) => errors[name].mean,
          2,
        ),
      ),
    ],
  };
}
