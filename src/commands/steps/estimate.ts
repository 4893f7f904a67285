/** A fit by a method other than MCMC. */
import type { Estimation } from '../../estimators/estimator.js';
import { loadEstimator, type EstimatorName } from '../../estimators/registry.js';
import { keyVariables } from '../../findings/calibration/keys.js';
import { calibrateEstimation } from '../../findings/calibration/methods.js';
import { addRivalModes, resultOfEstimation } from '../../findings/estimation-result.js';
import { addFamilies } from '../../findings/families.js';
import type { ModelFit } from '../../findings/fit.js';
import { addScore } from '../../findings/scoring.js';
import { addTrust } from '../../findings/trust/trust.js';
import { READING } from '../../options/fit.js';
import type { EstimateSettings } from '../../options/settings.js';
import type { Problem } from './problem.js';
import { described, type Context } from './stages.js';

const JOINT_METHODS: readonly EstimatorName[] = ['jml', 'anneal'];

export async function estimate(
  name: EstimatorName,
  { definition, model, settings: common, method }: Problem,
  { threads, began, deadline, reserve, signal, onProgress: report }: Context,
): Promise<ModelFit> {
  const estimator = await (definition.estimators?.[name]?.(common.specification) ??
    loadEstimator(name));
  const onProgress = (fraction: number): void =>
    report?.({ ...READING, phase: 'estimating', fraction });
  const { seed, starts, scores, particles, engine, device } = method;
  const setup = {
    seed,
    starts,
    scores,
    particles,
    engine,
    device,
    threads,
    deadline: deadline - (reserve?.afterSearch() ?? 0),
    signal,
    onProgress,
  };

  signal?.throwIfAborted();
  onProgress(0);
  const start = performance.now();
  const estimation = await estimator(model, setup);
  // A joint mode fits the parameters to one key, and is then far too sure of that key.
  const ofKey =
    JOINT_METHODS.includes(name) && common.calibrate !== 'off' && keyVariables(model).length > 0
      ? await (
          await loadEstimator('em')
        )(model, { ...setup, starts: undefined, onProgress: undefined })
      : estimation;
  const seconds = (performance.now() - start) / 1000;
  signal?.throwIfAborted();

  const settings = { ...common, method: name };
  const fit = await concludeEstimation(
    { definition, model, settings },
    estimation,
    seconds,
    signal,
    ofKey.search?.converged ? ofKey : estimation,
  );
  fit.result.seconds.total = (performance.now() - began) / 1000;
  return fit;
}

/**
 * From what a method found to the whole result, scored and judged.
 *
 * @param ofKey Gives the key's probabilities.
 */
export async function concludeEstimation(
  {
    definition,
    model,
    settings,
  }: Pick<Problem, 'definition' | 'model'> & { readonly settings: EstimateSettings },
  estimation: Estimation,
  seconds: number,
  signal?: AbortSignal,
  ofKey = estimation,
): Promise<ModelFit> {
  const result = resultOfEstimation(definition, model, settings, estimation, seconds);
  await calibrateEstimation(definition, result, model, settings, ofKey, signal);
  addScore(result, settings.truth);
  await definition.examine?.({ result, data: model.data, settings, model }, signal);
  addFamilies(result, model.data);
  const fit = addTrust(described(definition, { result, data: model.data, settings }), definition);
  addRivalModes(definition, model, fit, estimation);
  return fit;
}
