import type { PortableModel } from '../../threaded-chains.js';
import { LineTotals } from '../host/line-totals.js';
import type { Passes, PassPlan } from '../runtime/passes.js';
import { FixedDifficulty, fixedDifficultyPasses } from './fixed-difficulty.js';
import { FreeDifficulty, freeDifficultyPasses } from './free-difficulty.js';
import type { CohortState } from './state.js';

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

export function likelihoodPasses({ data, freeDifficulty }: PortableModel): GcmPasses {
  return freeDifficulty ? freeDifficultyPasses(data) : fixedDifficultyPasses(data);
}

export function createLikelihood(model: PortableModel, state: CohortState): Likelihood {
  const [columns, rows] = likelihoodPasses(model).map((plan) => new LineTotals(plan, state.chains));
  const Kind = model.freeDifficulty ? FreeDifficulty : FixedDifficulty;
  return new Kind(state, model.data.byRespondent, columns, rows);
}
