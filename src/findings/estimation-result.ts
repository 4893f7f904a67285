/** From what an estimator found to the result that MCMC gives too. */
import type { Estimation, Marginals } from '../estimators/estimator.js';
import type { Model } from '../models/model.js';
import type { EstimateSettings } from '../options/settings.js';
import { plainResult, type Interpreter } from './assemble.js';
import { constantEstimateWarnings } from './constant-key.js';
import { figure, fixedAt } from './estimates.js';
import type { ModelFit } from './fit.js';
import { modesOfSearch } from './modes.js';
import type { Estimate, ModelResult } from './result.js';

export function resultOfEstimation(
  interpreter: Interpreter,
  model: Model,
  settings: EstimateSettings,
  estimation: Estimation,
  seconds: number,
): ModelResult {
  const { engine, probabilities, categories, meanDeviance, search, filter } = estimation;
  const reals = ([] as (Estimate | null)[]).concat(
    ...model.reals.map(({ name, size }) => estimatesFrom(estimation.reals[name], size)),
  );
  const evidence = { model, estimates: { reals, probabilities, categories, meanDeviance } };
  const result = {
    ...plainResult(interpreter, evidence, { ...settings, engine: { ...engine } }, seconds),
    search,
    filter,
  };
  // At a joint maximum, odds can overflow. What it maximised is the same figure.
  if (settings.method === 'jml' && Number.isNaN(result.fit.devianceAtEstimate))
    result.fit.devianceAtEstimate = -2 * (search?.objective ?? NaN);
  result.fit.logEvidence = filter && figure(filter.logEvidence);
  if (estimation.likelihood) {
    const { logLikelihood, parameters } = estimation.likelihood;
    const people = result.respondents.filter(({ responses }) => responses > 0).length;
    const [aic, bic] = [2, Math.log(people)].map((cost) => cost * parameters - 2 * logLikelihood);
    result.fit = { ...result.fit, logLikelihood, parameters, aic, bic };
  }
  result.warnings.push(...estimation.warnings, ...constantEstimateWarnings(model, probabilities));
  return result;
}

/** Only a verdict of rival keys makes the other optima worth a reader's time. */
export function addRivalModes(
  interpreter: Interpreter,
  model: Model,
  { result, settings }: ModelFit,
  estimation: Estimation,
): void {
  if (!result.trust.reasons.some(({ code }) => code === 'rival-keys')) return;
  result.modes = modesOfSearch(result, model, estimation, ({ reals, probabilities }) => {
    const withoutErrors = model.reals.flatMap(({ name, size }) => {
      const estimate = reals[name];
      return estimatesFrom(estimate && { estimate }, size);
    });
    const estimates = { reals: withoutErrors, probabilities, meanDeviance: null };
    return plainResult(
      interpreter,
      { model, estimates },
      { ...settings, method: result.method, engine: result.engine },
      0,
    );
  });
}

function estimatesFrom(
  marginals: (Pick<Marginals, 'estimate'> & Partial<Marginals>) | undefined,
  length: number,
): (Estimate | null)[] {
  if (marginals === undefined) return new Array<null>(length).fill(null);
  const { estimate, sd, lower, median, upper, mcse } = marginals;
  return Array.from({ length }, (_, unit) => {
    // Like a fixed parameter, it has none of the figures that describe chains.
    const own = fixedAt(estimate[unit]);
    own.sd = figure(sd?.[unit] ?? NaN);
    own.lower = figure(lower?.[unit] ?? NaN);
    own.median = figure(median?.[unit] ?? NaN);
    own.upper = figure(upper?.[unit] ?? NaN);
    own.mcse = figure(mcse?.[unit] ?? NaN);
    return own;
  });
}
