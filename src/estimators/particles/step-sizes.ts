/** The sizes of the filter's moves. Its particles cannot tune them, as chains do. */
import type { Responses } from '../../data/responses.js';
import { bestStep, INFORMATION_PER_RESPONSE } from '../../model/blocks.js';
import { isFixed, logitInformation, type UnitPrior } from '../../models/beta-prior.js';
import type { GcmPriors } from '../../models/gcm/specification.js';

/** What one response still tells about a tilt, since it cancels only roughly. */
const TILT_INFORMATION = 0.015;

/** The mean squares, over typical respondents, of their changes per unit of tilt. */
const ABILITY_WEIGHT = 0.25;
const BIAS_WEIGHT = 1.25;

/** Of the tilt, in a model whose every bias and difficulty is free. */
export function tiltStep(
  { count, byRespondent, byItem }: Pick<Responses, 'count' | 'byRespondent' | 'byItem'>,
  { ability, bias, difficulty }: GcmPriors,
): number {
  const ofRespondent =
    ABILITY_WEIGHT * logitInformation(ability) + BIAS_WEIGHT * logitInformation(bias);
  return bestStep(
    TILT_INFORMATION * count +
      byRespondent.count * ofRespondent +
      byItem.count * logitInformation(difficulty),
  );
}

/** Of the shift, where no unit is fixed. */
export function shiftSpread(
  ability: readonly UnitPrior[],
  difficulty: readonly UnitPrior[],
): number {
  return difficulty.length > 0 ? bestStep(totalInformation([...ability, ...difficulty])) : 0;
}

/**
 * How far one side's logits follow a change in the other side's mean: the responses' share of what
 * is known about a typical unit. Under a tight prior, they hardly follow at all.
 */
export function levelSlope(responses: number, priors: readonly UnitPrior[]): number {
  const free = priors.filter((prior) => !isFixed(prior));
  if (free.length === 0) return 0;
  const fromResponses = (INFORMATION_PER_RESPONSE * responses) / priors.length;
  return fromResponses / (fromResponses + totalInformation(free) / free.length);
}

function totalInformation(priors: readonly UnitPrior[]): number {
  return priors.reduce<number>(
    (sum, prior) => sum + (isFixed(prior) ? 0 : logitInformation(prior)),
    0,
  );
}
