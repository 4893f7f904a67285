/** A finished fit: all that its summary, its report and its files are made from. */
import type { Responses } from '../data/responses.js';
import type { AnyModel } from '../engines/engine.js';
import type { EstimateSettings, RunSettings } from '../options/settings.js';
import type { Run } from '../sampling/run.js';
import type { FitResult } from './result.js';

export interface Fit {
  readonly result: FitResult;
  readonly data: Responses;
  readonly settings: RunSettings | EstimateSettings;
  /** Absent for the methods other than MCMC. */
  readonly chains?: Chains;
}

export interface SampledFit extends Fit {
  readonly settings: RunSettings;
  readonly chains: Chains;
}

export interface Chains {
  readonly model: AnyModel;
  readonly run: Run;
  /** Each response's p-value and fitted probability, in the order of `byItem`; `null` without checks. */
  readonly responsePValues: Float32Array | null;
}
