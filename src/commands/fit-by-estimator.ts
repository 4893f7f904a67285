/** A fit by a method other than MCMC. */
import { loadEstimator, type EstimatorName } from '../estimators/registry.js';
import { resultOfEstimation } from '../findings/estimation-result.js';
import type { FitResult } from '../findings/result.js';
import { pickSeed } from '../math/random.js';
import type { GcmConstraints } from '../models/gcm/constraints.js';
import { createGcmModel } from '../models/gcm/model.js';
import { refuseExtensions } from '../options/extensions.js';
import { describingOptions, READING, type FitOptions } from '../options/fit.js';
import { loadConstraints, loadResponses, type ResponseSource } from '../options/load.js';
import { specify } from '../options/model.js';
import { requestOf } from '../options/request.js';
import type { EstimateSettings } from '../options/settings.js';
import { loadTruth } from '../options/truth.js';
import { sweepCost } from '../sampling/cost.js';
import { withThreads } from './steps/stages.js';

export interface Estimated {
  readonly result: FitResult;
  readonly settings: EstimateSettings;
}

/** Roughly the sweeps of one chain that cost as much as the method. It only decides the threads. */
const SWEEPS: Record<EstimatorName, number> = {
  em: 1e4,
  jml: 1e4,
  variational: 1e4,
  anneal: 1e5,
  mcem: 1e5,
  smc: 1e6,
};

/**
 * @param options Checked already.
 * @param resolved Stands in for the options that give constraints, if they have been read already.
 */
export async function fitByEstimator(
  method: EstimatorName,
  source: ResponseSource,
  options: FitOptions,
  resolved?: GcmConstraints,
): Promise<Estimated> {
  const began = performance.now();
  const specification = specify(options);
  const seed = String(options.seed ?? pickSeed());
  const { out, starts, particles, engine = 'auto', device, signal } = options;
  const save =
    out === undefined
      ? null
      : await (await import('./steps/estimates.js')).estimateSaver(out, source, options);
  const estimate = await loadEstimator(method);

  const onProgress = (fraction: number): void =>
    options.onProgress?.({ ...READING, phase: 'estimating', fraction });
  options.onProgress?.(READING);
  const data = await loadResponses(source, options);
  refuseExtensions(data, `--method ${method}`, 'Use --method mcmc for these.');
  const constraints = resolved ?? (await loadConstraints(specification.name, data, options));
  const model = createGcmModel(data, { ...specification, constraints });
  const truth = await loadTruth(data, options, constraints?.known);

  signal?.throwIfAborted();
  onProgress(0);
  const estimatingBegan = performance.now();
  const work = SWEEPS[method] * sweepCost(data);
  const estimation = await withThreads(work, began, options, ({ threads, deadline }) =>
    estimate(model, {
      seed,
      starts,
      particles,
      engine,
      device,
      threads,
      deadline,
      signal,
      onProgress,
    }),
  );
  const seconds = (performance.now() - estimatingBegan) / 1000;
  signal?.throwIfAborted();

  const settings: EstimateSettings = {
    family: model.family,
    specification: model.specification,
    options: describingOptions(options),
    request: requestOf(source, options),
    method,
    seed,
    truth,
  };
  const result = resultOfEstimation(model, settings, estimation, seconds);
  result.seconds.total = (performance.now() - began) / 1000;
  await save?.({ data, settings, result });
  return { result, settings };
}
