/** The tilt move raises biases and the difficulty of Yes items, and lowers that of No items. */
import type { Responses } from '../../data/responses.js';
import { bestStep } from '../../model/blocks.js';
import { logitInformation } from '../beta-prior.js';
import type { GcmPriors } from './specification.js';

/** What one response still tells about a tilt, since it cancels only roughly. */
const INFORMATION_PER_RESPONSE = 0.015;

/** The mean squares, over typical respondents, of their changes per unit of tilt. */
const ABILITY_WEIGHT = 0.25;
const BIAS_WEIGHT = 1.25;

/** The typical size of the move's step, in a model whose every bias and difficulty is free. */
export function tiltStep(
  { count, byRespondent, byItem }: Pick<Responses, 'count' | 'byRespondent' | 'byItem'>,
  { ability, bias, difficulty }: GcmPriors,
): number {
  const ofRespondent =
    ABILITY_WEIGHT * logitInformation(ability) + BIAS_WEIGHT * logitInformation(bias);
  return bestStep(
    INFORMATION_PER_RESPONSE * count +
      byRespondent.count * ofRespondent +
      byItem.count * logitInformation(difficulty),
  );
}
