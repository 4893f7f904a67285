import { YES } from '../../../data/responses.js';
import { variableNamed } from '../../../models/model.js';
import { addDifference } from '../host/cohort.js';
import type { Step } from '../sampler.js';
import type { FramedProposer } from './frames.js';
import type { StepParts } from './parts.js';
import { weighPriors } from './priors.js';
import { CURRENT, proposing } from './state.js';
import { Transfer } from './transfer.js';

/** With the keys summed out, proposes any free difficulties, and a transfer; then draws the keys. */
export function itemStep(parts: StepParts, proposer: FramedProposer | undefined): Step {
  const { state, streams, columns } = parts;
  const { items } = state;
  const current = columns.createEvidence();
  const proposed = proposer ? columns.createEvidence() : current;
  const evidence = [current, proposed];
  const transfer = state.model.pivot && new Transfer(parts);
  const chances = new Float64Array(state.model.labels * items.slots);
  const view = proposing((axis) => axis.group === items);

  return async ({ passes, recorder, walk, gatherMoments }) => {
    columns.prepare();
    await columns.weigh(passes, CURRENT, current);
    if (proposer) {
      proposer.propose(walk);
      weighPriors(state, proposer.axes);
      await columns.weigh(passes, view, proposed);
      addDifference(items.logRatios, proposed.logLikelihoods, current.logLikelihoods);
      items.decide(streams, recorder.accepted('items'));
      if (gatherMoments) proposer.gather();
    }
    columns.findChances(evidence, items.moved, chances);
    // Before the transfer, after which the cultures may be due for new names.
    if (recorder.wantsProbabilities) {
      noteKeys(parts, chances);
      if (state.model.specification.cultures > 1) noteDifferences(parts, chances);
    }
    await transfer?.attempt(passes, evidence, chances);
    streams.drawCategories(chances, state.keys);
  };
}

/** From `[label][item][culture][chain]` to the order of the model's variable, which comes first. */
function noteKeys({ state, probabilities }: StepParts, chances: Float64Array): void {
  const { chains, model, keys } = state;
  const { cultures, multipleChoice } = model.specification;
  for (let culture = 0, to = 0; culture < cultures; culture++) {
    for (let label = multipleChoice ? 0 : YES; label < model.labels; label++) {
      const [start, end] = [label * keys.length + culture * chains, (label + 1) * keys.length];
      for (let first = start; first < end; first += cultures * chains)
        for (let chain = 0; chain < chains; chain++) probabilities[to++] = chances[first + chain];
    }
  }
}

/** Given the rest, the cultures' keys are independent. */
function noteDifferences({ state, probabilities }: StepParts, chances: Float64Array): void {
  const { chains, model, keys, shares } = state;
  let to = variableNamed(model.probabilities, 'keysDiffer').offset * chains;
  for (let first = 0; first < keys.length; first += shares.length) {
    for (let chain = 0; chain < chains; chain++) {
      let same = 0;
      for (let start = first; start < chances.length; start += keys.length) {
        let all = 1;
        for (let lane = chain; lane < shares.length; lane += chains) all *= chances[start + lane];
        same += all;
      }
      probabilities[to++] = 1 - same;
    }
  }
}
