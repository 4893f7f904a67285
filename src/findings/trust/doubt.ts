/** A reason not to use a fit's estimates, or to take some of them as rough. */
import type { Request } from '../../options/request.js';
import type { ModelFit } from '../fit.js';
import type { Reason } from './result.js';

export type Options = Request['options'];

export interface Doubt extends Reason {
  readonly remedy?: Remedy;
}

export interface Remedy {
  /** A sentence, which must do without the command where there can be none. */
  readonly advice: string;
  /** Default: `fit`. */
  readonly command?: string;
  /** All of the command's options, from those that this fit was given. They must go together. */
  readonly options?: (asked: Options) => Options;
}

/** It may read the whole result, but for `trust`. */
export type Judge = (fit: ModelFit) => Doubt[];
