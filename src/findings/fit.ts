/** A finished fit: all that its summary, its report and its files are made from. */
import type { Responses } from '../data/responses.js';
import type { Arrangement, Model } from '../models/model.js';
import type { EstimateSettings, RunSettings } from '../options/settings.js';
import type { Run } from '../sampling/run.js';
import type { AnyConsensus } from './consensus/result.js';
import type { Description } from './description.js';
import type { FitResult, ModelResult } from './result.js';

/** What was fitted to what, and what came of it. */
export interface Subject<Result = FitResult> {
  readonly result: Result;
  readonly data: Responses;
  readonly settings: RunSettings | EstimateSettings;
}

export interface Fit<Result = FitResult> extends Subject<Result> {
  readonly description: Description;
  /** Only a consensus model's report has it; `null` where it is left out. */
  readonly classical?: AnyConsensus | null;
  /** Absent for the methods other than MCMC. */
  readonly chains?: Chains;
  /** The verdict's suggestion, for a page that follows it. */
  suggestedCall?: Call | undefined;
}

/** A command, on the same responses. */
export interface Call {
  readonly command: string;
  readonly options: Readonly<Record<string, unknown>>;
}

/** Of any model. */
export type ModelFit = Fit<ModelResult>;

export interface SampledFit extends ModelFit {
  readonly settings: RunSettings;
  readonly chains: Chains;
}

export interface Chains {
  readonly model: Model;
  readonly run: Run;
  /** The chains behind the estimates: all of them, or those of one mode. */
  readonly shown: Run;
  /** How `run` was reordered, from the numbering that its checkpoint keeps. */
  readonly arrangement: Arrangement | null;
  /** Each response's p-value and fitted probability, in the order of `byItem`; `null` without checks. */
  readonly responsePValues: Float32Array | null;
}
