/** The contract between `fit` and the methods other than MCMC. docs/guide/methods.md describes them. */
import type { EngineChoice } from '../engines/choice.js';
import type { Model } from '../models/model.js';
import type { Warning } from '../platform/errors.js';
import type { Threads } from '../platform/threads.js';

/** For one seed and engine, the result must not depend on the number of threads. */
export type Estimator<Own extends Model = Model> = (
  model: Own,
  setup: EstimatorSetup,
) => Promise<Estimation>;

export interface EstimatorSetup {
  readonly seed: string;
  /** Each method has its own default. */
  readonly starts?: number | undefined;
  readonly particles?: number | undefined;
  /** Of `em`: whether scores take the items' estimates as exact. */
  readonly scores?: 'eap' | 'laplace' | undefined;
  /** A method that cannot run on a named engine refuses it. */
  readonly engine: EngineChoice;
  readonly device?: string | undefined;
  readonly threads: Threads;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  readonly signal?: AbortSignal | undefined;
  /** From 0 to 1. */
  readonly onProgress?: ((fraction: number) => void) | undefined;
}

/** The scalars of one variable, in the order of a draw. `null` or NaN where a method has no such figure. */
export interface Marginals {
  readonly estimate: Float64Array;
  readonly sd: Float64Array | null;
  /** The 2.5%, 50% and 97.5% points. */
  readonly lower: Float64Array | null;
  readonly median: Float64Array | null;
  readonly upper: Float64Array | null;
  readonly mcse: Float64Array | null;
}

export type ByName<Value> = Readonly<Partial<Record<string, Value>>>;

/** The estimates at one optimum, without errors. */
export interface Mode {
  /** Its place among the `optima` of `search` or `filter`. */
  readonly optimum: number;
  readonly reals: ByName<Float64Array>;
  readonly probabilities: Float64Array;
}

export interface Estimation {
  /** What really ran. */
  readonly engine: { readonly name: string; readonly device: string };
  /** By the name of a variable in `model.reals`. One that the model fixes as a whole is absent. */
  readonly reals: ByName<Marginals>;
  /** Laid out as `model.probabilities` is. */
  readonly probabilities: Float64Array;
  /** A few draws of the discrete variables at the estimates, each laid out as `model.categories` is. */
  readonly categories?: readonly ArrayLike<number>[];
  /** If optima have keys that differ much: the one that is reported, and the best few of its rivals. */
  readonly modes?: readonly Mode[];
  /** From a method that maximises a marginal or conditional likelihood. */
  readonly likelihood?: { readonly logLikelihood: number; readonly parameters: number };
  readonly meanDeviance: number | null;
  readonly search: Search | null;
  readonly filter: Filter | null;
  /** Among them is `not-converged`, with its reason, if the search has not converged. */
  readonly warnings: readonly Warning[];
}

/** How a method that climbs from many starts fared. */
export interface Search {
  /** Whether the start that is reported met its stopping rule. */
  converged: boolean;
  starts: number;
  /** Made by the start that is reported. */
  iterations: number;
  /** What was maximised, in words, such as "evidence lower bound". */
  objectiveName: string;
  /** `null` for `mcem`, which never computes it. */
  objective: number | null;
  /**
   * The distinct end points, the reported one first. `keyDifferences` counts the answers unlike
   * the first's. The starts of `mcem` are chains, and these are the groups that share a key.
   */
  optima: { starts: number; objective: number | null; keyDifferences: number }[];
}

/** What the particle filter saw on its way. */
export interface Filter {
  particles: number;
  /** The log marginal likelihood, and its Monte Carlo standard error. */
  logEvidence: number;
  logEvidenceError: number | null;
  /**
   * The distinct keys, the reported one first. `objective` is a key's own part of the log evidence, and
   * `keyDifferences` counts its answers unlike the first's.
   */
  optima: { objective: number; keyDifferences: number }[];
  /** One for each respondent, in the order taken. */
  steps: FilterStep[];
}

/** What was known once a respondent had been taken in. */
export interface FilterStep {
  respondent: string;
  /** The mean over items of the probability of the likelier answer. */
  certainty: number;
  /** Items whose likelier answer has a probability of at least 0.95. */
  settledItems: number;
  /** Of the responses so far. */
  logEvidence: number;
  /** Whether these figures are for a base rate that is to be learned, but was still held at ½. */
  baseRateHeld: boolean;
}
