/** Every method other than MCMC, by name. Each is loaded only when it is used. */
import type { Estimator } from './estimator.js';

export const ESTIMATOR_NAMES = ['em', 'jml', 'mcem', 'variational', 'anneal', 'smc'] as const;

export type EstimatorName = (typeof ESTIMATOR_NAMES)[number];

const LOADERS: Record<EstimatorName, () => Promise<Estimator>> = {
  mcem: async () => (await import('./mcem/estimate.js')).estimateByMcem,
  smc: async () => (await import('./smc/estimate.js')).estimateBySmc,
  em: async () => (await import('./em/estimate.js')).estimateByEm,
  jml: async () => (await import('./jml/estimate.js')).estimateByJml,
  variational: async () => (await import('./variational/estimate.js')).estimateVariationally,
  anneal: async () => (await import('./anneal/estimate.js')).estimateByAnnealing,
};

export function loadEstimator(name: EstimatorName): Promise<Estimator> {
  return LOADERS[name]();
}
