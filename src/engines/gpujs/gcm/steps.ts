/** The steps of docs/sampler.md. */
import type { GcmModel } from '../../../models/gcm/model.js';
import { drawBetaLogit } from '../../../math/random.js';
import { LOGIT_BOUND } from '../../../models/beta-prior.js';
import { sumByChain } from '../host/cohort.js';
import { exp } from '../../../math/fast-math.js';
import { weighPrior } from '../host/priors.js';
import type { AdaptiveProposer } from '../host/proposer.js';
import type { Streams } from '../host/streams.js';
import type { Step } from '../sampler.js';
import type { Likelihood } from './likelihood.js';
import { ABILITY, BIAS, type CohortState } from './state.js';

export interface StepParts {
  readonly state: CohortState;
  readonly likelihood: Likelihood;
  readonly streams: Streams;
  readonly levelSlopes: GcmModel['levelSlopes'];
}

/** Proposes each difficulty, and decides with the key summed out. `keyStep` must follow. */
export function difficultyStep(parts: StepParts, proposer: AdaptiveProposer): Step {
  const { state, likelihood, streams } = parts;
  return async ({ passes, recorder, walk, gatherMoments }) => {
    state.respondents.meanLogits(proposer.levels, parts.levelSlopes.difficulty);
    proposer.propose(walk);
    weighPrior(state.items, 0);
    await likelihood.compareItems(passes);
    state.items.decide(streams, recorder.accepted('items'));
    if (gatherMoments) proposer.gather();
  };
}

/** Stands in for `difficultyStep` before a `keyStep`, and leaves difficulty as it is. */
export function evidenceStep({ state, likelihood }: StepParts): Step {
  return ({ passes }) => {
    if (state.items.dimensions > 0) state.items.stay();
    return likelihood.compareItems(passes);
  };
}

export function keyStep(
  { state, likelihood, streams }: StepParts,
  evidence: Pick<Likelihood, 'keyLogOdds'> = likelihood,
): Step {
  const probabilities = new Float64Array(state.keys.length);
  return ({ recorder }) => {
    evidence.keyLogOdds(probabilities);
    drawKeys(state, streams, probabilities);
    recorder.addProbabilities(probabilities);
  };
}

/** Turns log odds into probabilities in place, and draws from them. */
function drawKeys({ chains, keys }: CohortState, streams: Streams, chances: Float64Array): void {
  for (let first = 0; first < keys.length; first += chains) {
    for (let chain = 0; chain < chains; chain++) {
      const logOdds = chances[first + chain];
      const likelier = Number(logOdds > 0);
      const otherOdds = exp(-Math.abs(logOdds));
      const probability = (likelier + (1 - likelier) * otherOdds) / (1 + otherOdds);
      chances[first + chain] = probability;
      keys[first + chain] = Number(streams.uniform(chain) < probability);
    }
  }
}

export function respondentStep(parts: StepParts, proposer: AdaptiveProposer): Step {
  const { state, likelihood, streams } = parts;
  const { respondents, items } = state;
  return async ({ passes, recorder, walk, gatherMoments }) => {
    if (items.dimensions > 0) items.meanLogits(proposer.levels, parts.levelSlopes.ability);
    proposer.propose(walk);
    weighPrior(respondents, ABILITY);
    if (respondents.dimensions > BIAS) weighPrior(respondents, BIAS);
    await likelihood.compareRespondents(passes);
    respondents.decide(streams, recorder.accepted('respondents'));
    if (gatherMoments) proposer.gather();
  };
}

/** A known answer counts like any other key. One with a prior of its own does not. */
export function baseRateStep({ state, streams }: StepParts): Step {
  const { chains, priors, items, keys, baseRates } = state;
  const { alpha, beta } = priors.baseRate;
  const counted = items.units - priors.apartFromBaseRate.length;
  const yeses = new Float64Array(chains);
  return ({ holdPopulation }) => {
    if (holdPopulation) return;
    sumByChain(keys, items.slots, yeses);
    for (const item of priors.apartFromBaseRate)
      for (let chain = 0; chain < chains; chain++) yeses[chain] -= keys[item * chains + chain];
    for (let chain = 0; chain < chains; chain++) {
      const nos = counted - yeses[chain];
      const drawn = drawBetaLogit(streams.of(chain), alpha + yeses[chain], beta + nos);
      if (Math.abs(drawn) <= LOGIT_BOUND) baseRates[chain] = drawn;
    }
  };
}
