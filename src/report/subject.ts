/** What a fit's report is about. */
import type { Responses } from '../data/responses.js';
import type { GcmSpecification } from '../models/gcm/specification.js';
import type { Model } from '../models/model.js';
import type { Run } from '../sampling/run.js';
import type { Request } from '../options/request.js';
import type { FitResult } from '../findings/result.js';

export interface Subject {
  readonly result: FitResult;
  readonly data: Responses;
  readonly settings: { readonly specification: GcmSpecification; readonly request?: Request };
  /** Absent for the methods other than MCMC. */
  readonly chains?: Chains;
}

export interface Chains {
  readonly model: Model;
  readonly run: Run;
}
