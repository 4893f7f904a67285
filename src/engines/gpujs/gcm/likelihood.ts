import type { Passes, PassPlan } from '../runtime/passes.js';

/** What the responses say about a cohort's state and proposals. Arrays are by slot. */
export interface Likelihood {
  /** Adds to the items' acceptance ratios, with keys summed out unless they are `given`. */
  compareItems(passes: Passes, keys?: 'given'): Promise<void>;
  /** After that, each key's log odds at the difficulty that stands, its prior included. */
  keyLogOdds(target: Float64Array): void;
  /** Adds to the respondents' acceptance ratios, given the keys. */
  compareRespondents(passes: Passes): Promise<void>;
  /** After that, each row's log-likelihood at the ability and bias that stand. */
  rowLogLikelihoods(target: Float64Array): void;
}

export type GcmPasses = readonly [columns: PassPlan, rows: PassPlan];
