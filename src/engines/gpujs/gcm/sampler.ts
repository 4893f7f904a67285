/** The General Condorcet Model's sweep, put together from its steps. */
import { variableNamed, type Position } from '../../../models/model.js';
import type { PortableModel } from '../../threaded-chains.js';
import { sumByChain, type Cohort } from '../host/cohort.js';
import { AdaptiveProposer } from '../host/proposer.js';
import type { Sampler, Step, Sweep } from '../sampler.js';
import { createLikelihood, likelihoodPasses } from './likelihoods.js';
import { paperSteps, printedKeyPass } from './paper-steps.js';
import { sweepPriors, type SweepPriors } from './priors.js';
import { feltResponses, shiftStep } from './shift.js';
import { createState } from './state.js';
import {
  baseRateStep,
  difficultyStep,
  evidenceStep,
  keyStep,
  respondentStep,
  type StepParts,
} from './steps.js';
import { largestTable } from './tables.js';

/** What all cohorts share. */
interface Shared {
  readonly model: PortableModel;
  readonly priors: SweepPriors;
  readonly felt: Uint32Array;
}

export function gcmSampler(model: PortableModel): Sampler {
  let shared: Shared | undefined;
  return {
    passes: [...likelihoodPasses(model), printedKeyPass(model)],
    largestTable: largestTable(model),
    createSweep: (cohort, starts) => createSweep((shared ??= share(model)), cohort, starts),
  };
}

function share(model: PortableModel): Shared {
  const priors = sweepPriors(model);
  return { model, priors, felt: feltResponses(model, priors) };
}

function createSweep(shared: Shared, cohort: Cohort, starts: readonly Position[]): Sweep {
  const { model, priors } = shared;
  const { freeDifficulty, specification } = model;
  const state = createState(model, priors, cohort.chains);
  const groups = freeDifficulty ? [state.respondents, state.items] : [state.respondents];
  starts.forEach((start, chain) => {
    groups.forEach((group, index) => {
      group.place('current', chain, start[index]);
    });
  });

  const isAdaptive = model.sampler === 'adaptive';
  const proposers = isAdaptive ? groups.map((group) => new AdaptiveProposer(group, cohort)) : [];
  const parts = {
    state,
    likelihood: createLikelihood(model, state),
    streams: cohort.streams,
    levelSlopes: model.levelSlopes,
  };
  const steps = isAdaptive ? adaptiveSteps(shared, parts, proposers) : paperSteps(model, parts);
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

function adaptiveSteps(
  { model, felt }: Shared,
  parts: StepParts,
  proposers: readonly AdaptiveProposer[],
): Step[] {
  const keys = [
    model.freeDifficulty ? difficultyStep(parts, proposers[1]) : evidenceStep(parts),
    keyStep(parts),
  ];
  const respondents = respondentStep(parts, proposers[0]);
  if (model.shiftSpread === 0) return [...keys, respondents];
  const shift = shiftStep(parts, model.shiftSpread, felt);
  // The respondents' step gives the deviance, so a shift that changes it must come first.
  return felt.length > 0 ? [...keys, shift, respondents] : [...keys, respondents, shift];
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
