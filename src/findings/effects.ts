/** Each covariate's effect on ability, in the user's units. */
import { nameOfCovariate } from '../data/covariates.js';
import type { Responses } from '../data/responses.js';
import { EFFECT } from '../models/covariates.js';
import type { Model } from '../models/model.js';
import type { Effect, Estimate, Figure, ModelResult } from './result.js';

export function effectsOf(model: Model, parameters: ModelResult['parameters']): Effect[] | null {
  const { covariates } = model.data;
  if (!covariates || !parameters[EFFECT]) return null;
  const { factors } = model.posterior.graph.axes as Partial<Record<string, readonly string[]>>;
  return ([parameters[EFFECT]].flat(2) as Estimate[]).map((standard, at) => {
    const covariate = covariates[at % covariates.length];
    const { column, category, reference, scale, missing } = covariate;
    return {
      covariate: nameOfCovariate(covariate),
      on: factors?.[Math.floor(at / covariates.length)] ?? 'ability',
      estimate: divided(standard, scale),
      ...{ column, category, reference, covariateSd: category === null ? scale : null, missing },
    };
  });
}

/** For a number's standard deviation, or for a category. */
export function standardEffect({ estimate, covariateSd }: Effect): Estimate {
  return divided(estimate, 1 / (covariateSd ?? 1));
}

function divided(estimate: Estimate, by: number): Estimate {
  const { mean, sd, lower, median, upper, mcse } = estimate;
  const each = (value: Figure): Figure => (value === null ? null : value / by);
  return {
    ...estimate,
    ...{ mean: mean / by, sd: each(sd), mcse: each(mcse) },
    ...{ lower: each(lower), median: each(median), upper: each(upper) },
  };
}

/** What `keep` names, for one respondent. */
export function keptColumnsOf(
  { keptColumns }: Responses,
  respondent: number,
): Record<string, string> | null {
  const entries = keptColumns?.map(
    ({ name, texts }) => [name, texts.at(respondent) ?? ''] as const,
  );
  return entries ? Object.fromEntries(entries) : null;
}
