/** Doubts that come from the checks of a fitted model. */
import { steadyBaseRate, steadyBaseRateOptions } from '../advice.js';
import { strengthAt } from '../calibration/strength.js';
import { isFactorResult } from '../factor/result.js';
import type { ModelFit } from '../fit.js';
import { isChecked, type ModelResult } from '../result.js';
import { whyUnchecked } from '../wording/checks.js';
import { isWarned } from '../wording/phrases.js';
import type { Doubt } from './doubt.js';
import { modelOf, moreCultures } from './remedies.js';

type Misfit = Omit<Doubt, 'code' | 'about'>;

export function doubtFit(fit: ModelFit): Doubt[] {
  const { result } = fit;
  const byWarning: Record<string, Misfit> = {
    'constant-key': {
      isDecisive: true,
      message: 'The key has one answer for nearly every item, though the majorities are mixed.',
      remedy: {
        advice: `Fit again with ${steadyBaseRate(fit)}.`,
        options: (asked) => ({ ...modelOf(asked), ...steadyBaseRateOptions(fit) }),
      },
    },
    'second-factor': {
      isDecisive: false,
      message:
        'Some respondents share a view that the model lacks, so abilities and intervals are only rough.',
      remedy: moreCultures(fit),
    },
    'unequal-difficulty': {
      isDecisive: false,
      message:
        'The items differ in difficulty and this model holds them equal, so probabilities are only rough.',
      remedy: {
        advice: 'Fit again with --model gcm3.',
        options: (asked) => ({ ...modelOf(asked), model: 'gcm3' }),
      },
    },
    'poor-fit': {
      isDecisive: false,
      message: 'The responses fit worse than the model’s own do, so its intervals are only rough.',
    },
  };
  const doubts = Object.entries(byWarning).filter(([code]) => isWarned(result, code));
  const shared = sharedMistakes(result);
  if (shared) doubts.unshift(['shared-mistakes', shared]);
  if (!isChecked(result) && !(isFactorResult(result) && result.fitIndices))
    doubts.push(['not-checked', notChecked(fit)]);
  return doubts.map(([code, misfit]) => ({ code, about: 'model', ...misfit }));
}

function sharedMistakes({ calibration }: ModelResult): Misfit | null {
  if (calibration === null || strengthAt(calibration.z) === 0) return null;
  const finding = 'Respondents share more mistakes than the model allows';
  if (calibration.strength > 0) {
    const message = `${finding}. The answers and their probabilities were adjusted for that; abilities, difficulties and their intervals are only rough.`;
    return { isDecisive: false, message };
  }
  return {
    isDecisive: strengthAt(calibration.z) === 1,
    message: `${finding}, and nothing was adjusted for that, so the probabilities are too sure.`,
    remedy: {
      advice: 'Fit again with --calibrate auto.',
      options: (asked) => ({ ...modelOf(asked), calibrate: undefined }),
    },
  };
}

function notChecked({ result }: ModelFit): Misfit {
  const { cause, remedy } = whyUnchecked(result);
  return {
    isDecisive: false,
    message: `With ${cause}, the model’s fit was not checked.`,
    remedy: { advice: `To check the fit, run again ${remedy}.`, options: modelOf },
  };
}
