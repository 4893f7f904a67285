/** Ability's regression on covariates, for any model that has an ability. */
import { normal, vector } from '../model/distributions.js';
import { data, RESPONDENTS, type Expression } from '../model/expression.js';
import { dot } from '../model/functions.js';
import type { Statement } from '../model/statement.js';
import { nameOfCovariate } from '../data/covariates.js';

/** The variable: the change in ability for a number's standard deviation, or for a category. */
export const EFFECT = 'standardEffect';

export const EFFECT_PRIOR_SD = 1;

/**
 * What a respondent's covariates add to the mean of their ability, on its unbounded scale. It is 0 on
 * average, and without covariates. A move that stretches or flips abilities takes `declared(EFFECT)` along.
 */
export function covariateShift(model: Statement): Expression {
  const { covariates } = model.responses;
  if (!covariates) return 0;
  model.axis('covariates', covariates.map(nameOfCovariate));
  const prior = vector(covariates.length, () => normal(0, EFFECT_PRIOR_SD, { start: 0 }));
  return dot(
    model.global(EFFECT, prior, { by: ['covariates'] }),
    covariates.map(({ values }) => data(RESPONDENTS, values)),
  );
}
