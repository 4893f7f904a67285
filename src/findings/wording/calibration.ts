/** What was done to the model's probabilities, and why. */
import { fixed, percent } from '../../data/figures.js';
import { counted } from '../../data/phrases.js';
import { TOLERATED_MISFIT } from '../calibration/strength.js';
import type { ModelResult } from '../result.js';
import { isWarned, named } from './phrases.js';

export function isAdjusted({ calibration }: ModelResult): boolean {
  return calibration !== null && (calibration.strength > 0 || calibration.knownAnswers > 0);
}

/** One sentence; none where the misfit was not measured. */
export function calibrationSentence(result: ModelResult): string {
  const { calibration } = result;
  if (calibration === null) return '';
  const { z, strength, knownAnswers } = calibration;
  const misfit = `(misfit\u00a0z\u00a0=\u00a0${fixed(z, 1)})`;
  const errTogether = `Respondents share more of their mistakes than the model allows ${misfit}`;
  const known = `recalibrated by ${counted(knownAnswers, 'known answer')}`;
  if (strength > 0) {
    const also = knownAnswers > 0 ? `, and ${known}` : '';
    if (z <= TOLERATED_MISFIT && isWarned(result, 'base-rate-in-doubt'))
      return `The base rate is in doubt, so the probabilities were softened${also}.`;
    const cause = z > TOLERATED_MISFIT ? errTogether : 'The model’s own key ran away to one answer';
    const extent = strength === 1 ? 'all' : strength < 0.01 ? 'a little' : percent(strength);
    return `${cause}, so the probabilities were adjusted ${extent} of the way to a cautious estimate${also}.`;
  }
  if (knownAnswers > 0)
    return `The model’s probabilities were off where the answer is known, so they were ${known}.`;
  return z > TOLERATED_MISFIT
    ? `${errTogether}, and calibration was off, so the probabilities may be too sure.`
    : `Nothing was adjusted, since respondents’ mistakes look independent ${misfit}.`;
}

export function tieSentence(tied: readonly { readonly id: string }[]): string {
  if (tied.length === 0) return '';
  return `There is a tie on ${named(tied, 'item')}, where the answer is the majority’s, or else the first of the labels that tie.`;
}
