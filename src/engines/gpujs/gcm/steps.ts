/** The steps of docs/sampler.md. */
import { drawBetaLogit, drawNormal } from '../../../math/random.js';
import { LOGIT_BOUND, type BetaPrior } from '../../../models/beta-prior.js';
import type { GcmPriors } from '../../../models/gcm/specification.js';
import { sumByChain } from '../host/cohort.js';
import { exp, log } from '../host/fast-math.js';
import type { Group } from '../host/group.js';
import { betaLogRatio, weighPrior } from '../host/priors.js';
import type { LogisticProposer } from '../host/proposer.js';
import type { Streams } from '../host/streams.js';
import type { Step } from '../sampler.js';
import type { Likelihood } from './likelihood.js';
import { ABILITY, BIAS, type CohortState } from './state.js';

export interface StepParts {
  readonly state: CohortState;
  readonly likelihood: Likelihood;
  readonly priors: GcmPriors;
  readonly streams: Streams;
}

/** Proposes each difficulty, and decides with the key summed out. `keyStep` must follow. */
export function difficultyStep(parts: StepParts, proposer: LogisticProposer): Step {
  const { state, likelihood, priors, streams } = parts;
  return async ({ passes, recorder, walk, gatherMoments }) => {
    state.respondents.meanLogits(proposer.levels);
    proposer.propose(walk);
    weighPrior(state.items, 0, priors.difficulty);
    await likelihood.compareItems(passes);
    state.items.decide(streams, recorder.accepted('items'));
    if (gatherMoments) proposer.gather();
  };
}

/** Stands in for `difficultyStep` where difficulty is fixed. */
export function evidenceStep({ likelihood }: StepParts): Step {
  return ({ passes }) => likelihood.compareItems(passes);
}

export function keyStep({ state, likelihood, streams }: StepParts): Step {
  const probabilities = new Float64Array(state.keys.length);
  return ({ recorder }) => {
    likelihood.keyLogOdds(probabilities);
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

export function respondentStep(parts: StepParts, proposer: LogisticProposer): Step {
  const { state, likelihood, priors, streams } = parts;
  const { respondents, items } = state;
  return async ({ passes, recorder, walk, gatherMoments }) => {
    if (items.dimensions > 0) items.meanLogits(proposer.levels);
    proposer.propose(walk);
    weighPrior(respondents, ABILITY, priors.ability);
    if (respondents.dimensions > BIAS) weighPrior(respondents, BIAS, priors.bias);
    await likelihood.compareRespondents(passes);
    respondents.decide(streams, recorder.accepted('respondents'));
    if (gatherMoments) proposer.gather();
  };
}

/** Adds one number to every logit ability and difficulty, which the likelihood cannot see. */
export function shiftStep({ state, priors, streams }: StepParts, spread: number): Step {
  const { chains, respondents, items } = state;
  const shift = {
    changes: new Float64Array(chains),
    factors: new Float64Array(chains),
    logRatios: new Float64Array(chains),
  };
  return ({ recorder }) => {
    for (let chain = 0; chain < chains; chain++) {
      shift.changes[chain] = spread * drawNormal(streams.of(chain));
      shift.factors[chain] = Math.exp(shift.changes[chain]);
    }
    shift.logRatios.fill(0);
    weighShift(respondents, priors.ability, shift);
    weighShift(items, priors.difficulty, shift);

    const accepted = recorder.accepted('shift');
    for (let chain = 0; chain < chains; chain++) {
      if (log(streams.uniform(chain)) < shift.logRatios[chain]) {
        accepted[chain]++;
      } else {
        shift.changes[chain] = 0;
        shift.factors[chain] = 1;
      }
    }
    applyShift(respondents, shift);
    applyShift(items, shift);
  };
}

/** For each chain: what is added to logits, what that multiplies odds by, and the log ratio. */
type Shift = Readonly<Record<'changes' | 'factors' | 'logRatios', Float64Array>>;

function weighShift(group: Group, { alpha, beta }: BetaPrior, shift: Shift): void {
  const { chains, slots } = group;
  const { logits, odds } = group.current;
  const { changes, factors, logRatios } = shift;
  for (let first = 0; first < slots; first += chains) {
    for (let chain = 0; chain < chains; chain++) {
      const before = odds[first + chain];
      logRatios[chain] +=
        Math.abs(logits[first + chain] + changes[chain]) <= LOGIT_BOUND
          ? betaLogRatio(alpha, beta, changes[chain], before, before * factors[chain])
          : -Infinity;
    }
  }
}

function applyShift({ chains, slots, current }: Group, { changes, factors }: Shift): void {
  for (let first = 0; first < slots; first += chains) {
    for (let chain = 0; chain < chains; chain++) {
      current.logits[first + chain] += changes[chain];
      current.odds[first + chain] *= factors[chain];
    }
  }
}

export function baseRateStep({ state, priors, streams }: StepParts): Step {
  const { chains, items, keys, baseRates } = state;
  const { alpha, beta } = priors.baseRate;
  const yeses = new Float64Array(chains);
  return ({ holdPopulation }) => {
    if (holdPopulation) return;
    sumByChain(keys, items.slots, yeses);
    for (let chain = 0; chain < chains; chain++) {
      const nos = items.units - yeses[chain];
      const drawn = drawBetaLogit(streams.of(chain), alpha + yeses[chain], beta + nos);
      if (Math.abs(drawn) <= LOGIT_BOUND) baseRates[chain] = drawn;
    }
  };
}
