/** From what an estimator found to the result that MCMC gives too. */
import type { Estimation, Marginals } from '../estimators/estimator.js';
import type { EstimatorName } from '../estimators/registry.js';
import { isFixed, type UnitPrior } from '../models/beta-prior.js';
import { constraintsOf, type ByUnit } from '../models/gcm/constraints.js';
import type { GcmModel } from '../models/gcm/model.js';
import { priorWarnings } from '../options/model.js';
import type { Estimate, FitResult } from './result.js';
import type { EstimateSettings } from '../options/settings.js';
import { plainResult } from './assemble.js';
import { constantEstimateWarnings } from './constant-key.js';
import { figure, fixedAt } from './estimates.js';
import { findingsFrom } from './findings.js';
import { addScore } from './scoring.js';

/** These run the sampler, which cuts off the priors' far tails. The others take a prior whole. */
const SAMPLING_METHODS: readonly EstimatorName[] = ['mcem', 'smc'];

export function resultOfEstimation(
  model: GcmModel,
  { method, seed, truth }: EstimateSettings,
  estimation: Estimation,
  seconds: number,
): FitResult {
  const { engine, reals, probabilities, meanDeviance, search, filter } = estimation;
  const constraints = constraintsOf(model.specification);
  const findings = findingsFrom(model, {
    ability: estimatesFrom(reals.ability, constraints.ability),
    bias: estimatesFrom(reals.bias, constraints.bias),
    difficulty: estimatesFrom(reals.difficulty, constraints.difficulty),
    baseRate: estimatesFrom(reals.baseRate),
    probabilitiesYes: probabilities,
    meanDeviance,
  });
  findings.fit.logEvidence = filter && figure(filter.logEvidence);

  const result: FitResult = {
    ...plainResult(model, { method, seed, engine: { ...engine } }, findings, seconds),
    search,
    filter,
    warnings: [
      ...model.data.warnings,
      ...(SAMPLING_METHODS.includes(method) ? priorWarnings(model.specification) : []),
      ...estimation.warnings,
      ...constantEstimateWarnings(model, probabilities),
    ],
  };
  addScore(result, truth);
  return result;
}

function estimatesFrom(
  marginals: Marginals | undefined,
  priors: ByUnit<UnitPrior> = {},
): Estimate[] {
  if (marginals === undefined) return [];
  return Array.from(marginals.estimate, (mean, unit) => {
    const prior = priors[unit];
    if (isFixed(prior)) return fixedAt(prior);
    const [sd, lower, median, upper, mcse] = (
      ['sd', 'lower', 'median', 'upper', 'mcse'] as const
    ).map((name) => figure(marginals[name]?.[unit] ?? NaN));
    // Like a fixed parameter, it has none of the figures that describe chains.
    return { ...fixedAt(mean), sd, lower, median, upper, mcse };
  });
}
