/** Every method other than MCMC, by name. Each is loaded only when it is used. */
import { InputError } from '../platform/errors.js';
import type { Estimator } from './estimator.js';

export const ESTIMATOR_NAMES = ['em', 'jml', 'mcem', 'variational', 'anneal', 'smc'] as const;

export type EstimatorName = (typeof ESTIMATOR_NAMES)[number];

const LOADERS: Partial<Record<EstimatorName, () => Promise<Estimator>>> = {
  // As in: em: async () => (await import('./em/estimate.js')).estimateByEm,
  mcem: async () => (await import('./mcem/estimate.js')).estimateByMcem,
  smc: async () => (await import('./smc/estimate.js')).estimateBySmc,
};

export function loadEstimator(name: EstimatorName): Promise<Estimator> {
  const load = LOADERS[name];
  if (!load) throw new InputError(`--method ${name} is not in this build. Use --method mcmc.`);
  return load();
}
