/** Under Beta priors: adds one number to each culture's free logit abilities and difficulties. */
import { drawNormal } from '../../../math/random.js';
import { isFixed, logitInformation, type UnitPrior } from '../../../models/beta-prior.js';
import { unitPriors } from '../../../models/gcm/constraints.js';
import { forEachFeltResponse, INFORMATION_PER_RESPONSE } from '../../../models/gcm/shift.js';
import { betaLogRatio } from '../host/priors.js';
import type { Step } from '../sampler.js';
import { JointMove, proposeShift, WALK_STEP } from './joint-move.js';
import type { StepParts } from './parts.js';
import { sumByLane, type Axis } from './state.js';

export function shiftStep(parts: StepParts): Step {
  const { state, streams } = parts;
  const { chains, model, ability } = state;
  const axes = [ability, ...state.populations.difficulty.axes];
  const move = new JointMove(parts);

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
    const changes = sumByLane(ability, ofSlot).map(
      (ofMembers, lane) =>
        (WALK_STEP * drawNormal(streams.of(lane % chains))) / Math.sqrt(ofItems + ofMembers),
    );
    const logRatios = new Float64Array(changes.length);
    for (const axis of axes) {
      proposeShift(axis, changes);
      weighShift(axis, changes, logRatios);
    }
    const moved = await move.decide(axes, logRatios, isFelt ? passes : null);
    const accepted = recorder.accepted('shift');
    moved.forEach((count, lane) => (accepted[lane % chains] += count));
  };
}

function weighShift(axis: Axis, changes: Float64Array, logRatios: Float64Array): void {
  const { priors, lanes, current, proposed } = axis;
  const { chains } = axis.group;
  for (let unit = 0; unit < priors.length; unit++) {
    const prior = priors[unit];
    if (isFixed(prior)) continue;
    const { alpha, beta } = prior;
    for (let slot = unit * chains; slot < (unit + 1) * chains; slot++) {
      const lane = lanes[slot];
      logRatios[lane] += betaLogRatio(
        alpha,
        beta,
        changes[lane],
        current.odds[slot],
        proposed.odds[slot],
      );
    }
  }
}
