/** Under Beta priors: adds one number to each culture's free logit abilities and difficulties. */
import { isFixed, logitInformation, type UnitPrior } from '../../../models/beta-prior.js';
import { unitPriors } from '../../../models/gcm/constraints.js';
import { forEachFeltResponse, INFORMATION_PER_RESPONSE } from '../../../models/gcm/shift.js';
import type { Step } from '../sampler.js';
import { drawStep, proposeShift, type JointMove } from './joint-move.js';
import type { StepParts } from './parts.js';
import { weighJointPriors } from './priors.js';
import { sumByLane } from './state.js';

export function shiftStep(parts: StepParts, move: JointMove): Step {
  const { state, streams } = parts;
  const { chains, model, ability } = state;
  const axes = [ability, ...state.populations.difficulty.axes];

  // What resists a shift: the priors, and the responses with just one side fixed.
  const difficulty = unitPriors(model.specification, 'difficulty', model.data.byItem.count);
  const informationOf = (prior: UnitPrior): number =>
    isFixed(prior) ? 0 : logitInformation(prior);
  const ofItems = difficulty.reduce<number>((sum, prior) => sum + informationOf(prior), 0);
  const ofRespondent = ability.priors.map(informationOf);
  let isFelt = false;
  forEachFeltResponse(model.data, { ability: ability.priors, difficulty }, (respondent) => {
    ofRespondent[respondent] += INFORMATION_PER_RESPONSE;
    isFelt = true;
  });
  const ofSlot = state.memberships.map((_, slot) => ofRespondent[Math.floor(slot / chains)]);

  return async ({ passes, recorder }) => {
    const changes = sumByLane(ability, ofSlot).map((ofMembers, lane) =>
      drawStep(streams.of(lane % chains), ofItems + ofMembers),
    );
    for (const axis of axes) proposeShift(axis, changes);
    const logRatios = new Float64Array(changes.length);
    weighJointPriors(state, axes, logRatios);
    const moved = await move.decide(axes, logRatios, isFelt ? passes : null);
    const accepted = recorder.accepted('shift');
    moved.forEach((count, lane) => (accepted[lane % chains] += count));
  };
}
