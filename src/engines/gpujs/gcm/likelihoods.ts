/** The likelihood that suits a model, and the passes that it runs. */
import type { PortableModel } from '../../threaded-chains.js';
import { LineTotals } from '../host/line-totals.js';
import { FixedDifficulty, fixedDifficultyPasses } from './fixed-difficulty.js';
import { FreeDifficulty, freeDifficultyPasses } from './free-difficulty.js';
import type { GcmPasses, Likelihood } from './likelihood.js';
import type { CohortState } from './state.js';

export function likelihoodPasses({ data, freeDifficulty }: PortableModel): GcmPasses {
  return freeDifficulty ? freeDifficultyPasses(data) : fixedDifficultyPasses(data);
}

export function createLikelihood(model: PortableModel, state: CohortState): Likelihood {
  const [columns, rows] = likelihoodPasses(model).map((plan) => new LineTotals(plan, state.chains));
  const Kind = model.freeDifficulty ? FreeDifficulty : FixedDifficulty;
  return new Kind(state, model.data.byRespondent, columns, rows);
}
