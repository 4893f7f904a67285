/** All that decides a run's result, beside its responses and its plan. */
import type { EstimatorName } from '../estimators/registry.js';
import type { SamplerName } from '../model/sweep/plan.js';
import type { Specification } from '../models/model.js';
import type { Warning } from '../platform/errors.js';
import type { Calibrate } from './method.js';
import type { Request } from './request.js';
import type { Shard } from './save.js';
import type { Truth } from './truth.js';

/** What a definition makes its model from, beside the responses. */
export interface ModelSettings {
  readonly specification: Specification;
  readonly sampler?: SamplerName;
}

/** Of a fit by any method. */
export interface Settings extends ModelSettings {
  /** Absent in a run that was saved without it, whose report then has no command. */
  readonly request?: Request;
  readonly seed: string;
  readonly truth: Truth | null;
  /** Absent in a run that was saved without it, whose answers stay as they were printed. */
  readonly calibrate?: Calibrate;
}

/** Of a fit by MCMC. */
export interface RunSettings extends Settings {
  readonly sampler: SamplerName;
  readonly engine: { name: string; device: string };
  /** From the choice of engine. */
  readonly warnings: readonly Warning[];
  readonly checks: boolean;
  readonly shard: Shard | null;
  readonly isMerged: boolean;
}

/** Of a fit by another method. */
export interface EstimateSettings extends Settings {
  readonly method: EstimatorName;
}
