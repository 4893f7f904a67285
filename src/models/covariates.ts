/** Ability's regression on covariates, for any model that has an ability. */
import { nameOfCovariate } from '../data/covariates.js';
import { normal, vector } from '../model/distributions.js';
import {
  add,
  data,
  divide,
  multiply,
  RESPONDENTS,
  sqrt,
  square,
  type Expression,
} from '../model/expression.js';
import { dot } from '../model/functions.js';
import type { Statement } from '../model/statement.js';

/** The variable: the change in ability for a number's standard deviation, or for a category. */
export const EFFECT = 'standardEffect';

export const EFFECT_PRIOR_SD = 1;

/**
 * What a respondent's covariates add to the mean of their ability, on its unbounded scale. It is 0 on
 * average, and without covariates. A move that stretches or flips abilities takes `declared(EFFECT)` along.
 *
 * @param outer Where there are several abilities, their axis. Call it once for each.
 */
export function covariateShift(model: Statement, outer: readonly string[] = []): Expression {
  const { covariates, respondents } = model.responses;
  if (!covariates) return 0;
  model.axis('covariates', covariates.map(nameOfCovariate));
  const prior = vector(covariates.length, () => normal(0, EFFECT_PRIOR_SD, { start: 0 }));
  // A respondent who was added to a fit may have none, and is then taken to be average.
  const padded = (values: Float64Array): number[] => respondents.map((_, at) => values.at(at) ?? 0);
  return dot(
    model.global(EFFECT, prior, { by: [...outer, 'covariates'] }),
    covariates.map(({ values }) => data(RESPONDENTS, padded(values))),
  );
}

/** Of x and y, where y has this slope on x, and this spread about it. */
export function correlationOf(
  slope: Expression,
  ofX: Expression,
  aboutLine: Expression,
): Expression {
  const explained = multiply(slope, ofX);
  return divide(explained, sqrt(add(square(explained), square(aboutLine))));
}
