/** Every method other than MCMC, by name. Each is loaded only when it is used. */
import type { Estimator } from './estimator.js';

export const ESTIMATOR_NAMES = [
  'em',
  'jml',
  'mcem',
  'variational',
  'anneal',
  'smc',
  'cml',
  'cluster',
] as const;

export type EstimatorName = (typeof ESTIMATOR_NAMES)[number];

/** Those that are derived from a statement, and so take any. Each of the rest belongs to one family. */
export const GENERAL_ESTIMATORS: readonly EstimatorName[] = ['em', 'jml', 'mcem', 'anneal'];

const LOADERS: Partial<Record<EstimatorName, () => Promise<Estimator>>> = {
  mcem: async () => (await import('./mcem/estimate.js')).estimateByMcem,
  smc: async () => (await import('./smc/estimate.js')).estimateBySmc as Estimator,
  em: async () => (await import('./em.js')).estimateByEm,
  cml: async () => (await import('./cml/estimate.js')).estimateByCml,
  jml: async () => (await import('./jml.js')).estimateByJml,
  variational: async () => (await import('./variational.js')).estimateVariationally,
  anneal: async () => (await import('./anneal.js')).estimateByAnnealing,
};

/** Of one that no definition brings itself. */
export function loadEstimator(name: EstimatorName): Promise<Estimator> {
  return (LOADERS[name] as () => Promise<Estimator>)();
}
