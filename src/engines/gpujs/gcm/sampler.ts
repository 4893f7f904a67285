/** The General Condorcet Model's sweep, put together from its steps. */
import { variableNamed, type Position } from '../../../models/model.js';
import type { PortableModel } from '../../threaded-chains.js';
import { sumByChain, type Cohort } from '../host/cohort.js';
import { LogisticProposer } from '../host/proposer.js';
import type { Sampler, Sweep } from '../sampler.js';
import { createLikelihood, likelihoodPasses } from './likelihood.js';
import { createState } from './state.js';
import {
  baseRateStep,
  difficultyStep,
  evidenceStep,
  keyStep,
  respondentStep,
  shiftStep,
  type StepParts,
} from './steps.js';
import { largestTable } from './tables.js';

export function gcmSampler(model: PortableModel): Sampler {
  return {
    passes: likelihoodPasses(model),
    largestTable: largestTable(model),
    createSweep: (cohort, starts) => createSweep(model, cohort, starts),
  };
}

function createSweep(model: PortableModel, cohort: Cohort, starts: readonly Position[]): Sweep {
  const { freeDifficulty, specification } = model;
  const state = createState(model, cohort.chains);
  const groups = freeDifficulty ? [state.respondents, state.items] : [state.respondents];
  starts.forEach((start, chain) => {
    groups.forEach((group, index) => {
      group.place('current', chain, start[index]);
    });
  });

  const proposers = groups.map((group) => new LogisticProposer(group, cohort));
  const parts = {
    state,
    likelihood: createLikelihood(model, state),
    priors: specification.priors,
    streams: cohort.streams,
  };
  const steps = [
    freeDifficulty ? difficultyStep(parts, proposers[1]) : evidenceStep(parts),
    keyStep(parts),
    respondentStep(parts, proposers[0]),
  ];
  if (freeDifficulty) steps.push(shiftStep(parts, model.shiftSpread));
  if (specification.fixedBaseRate === null) steps.push(baseRateStep(parts));

  return {
    proposers,
    steps,
    state: [
      ...groups.flatMap(({ current }) => [current.logits, current.odds]),
      state.keys,
      state.baseRates,
    ],
    record: drawWriter(model, parts),
  };
}

function drawWriter(model: PortableModel, { state, likelihood }: StepParts): Sweep['record'] {
  const { chains, respondents, items } = state;
  const offset = (name: string): number => variableNamed(model.reals, name).offset;
  const rowLogLikelihoods = new Float64Array(respondents.slots);
  const logLikelihoods = new Float64Array(chains);

  return (recorder) => {
    // Biases follow abilities, in a draw as in the group.
    recorder.writeOdds(offset('ability'), respondents.current.odds);
    recorder.writeOdds(offset('difficulty'), items.current.odds);
    recorder.write('categories', 0, state.keys);
    if (model.specification.fixedBaseRate === null)
      recorder.writeOdds(offset('baseRate'), state.baseRates.map(Math.exp));

    likelihood.rowLogLikelihoods(rowLogLikelihoods);
    sumByChain(rowLogLikelihoods, respondents.slots, logLikelihoods);
    const deviances = logLikelihoods.map((logLikelihood) => -2 * logLikelihood);
    recorder.write('reals', offset('deviance'), deviances);
  };
}
