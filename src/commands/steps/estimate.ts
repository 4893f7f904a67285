/** A fit by a method other than MCMC. */
import { loadEstimator, type EstimatorName } from '../../estimators/registry.js';
import { resultOfEstimation } from '../../findings/estimation-result.js';
import type { Fit } from '../../findings/fit.js';
import { READING } from '../../options/fit.js';
import type { Problem } from './problem.js';
import type { Context } from './stages.js';

export async function estimate(
  name: EstimatorName,
  { model, settings: common, method }: Problem,
  { threads, began, deadline, signal, onProgress: report }: Context,
): Promise<Fit> {
  if (model.family !== 'gcm') throw new Error(`Only MCMC fits the ${model.family} model.`);
  const estimator = await loadEstimator(name);
  const onProgress = (fraction: number): void =>
    report?.({ ...READING, phase: 'estimating', fraction });
  const { seed, starts, particles, engine, device } = method;
  const setup = { seed, starts, particles, engine, device, threads, deadline, signal, onProgress };

  signal?.throwIfAborted();
  onProgress(0);
  const start = performance.now();
  const estimation = await estimator(model, setup);
  const seconds = (performance.now() - start) / 1000;
  signal?.throwIfAborted();

  const settings = { ...common, method: name };
  const result = resultOfEstimation(model, settings, estimation, seconds);
  result.seconds.total = (performance.now() - began) / 1000;
  return { result, data: model.data, settings };
}
