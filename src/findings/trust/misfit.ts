/** Doubts that come from the checks of a fitted model. */
import { steadyBaseRate, steadyBaseRateOptions } from '../advice.js';
import type { ModelFit } from '../fit.js';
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
        'Some respondents share a view that the key lacks, so abilities and intervals are only rough.',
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
  if (result.checks === null) doubts.push(['not-checked', notChecked(fit)]);
  return doubts.map(([code, misfit]) => ({ code, about: 'model', ...misfit }));
}

function notChecked({ result: { method } }: ModelFit): Misfit {
  const [cause, how] =
    method === 'mcmc' ? ['--no-checks', 'without it'] : [`--method ${method}`, 'by MCMC'];
  return {
    isDecisive: false,
    message: `With ${cause}, the model’s fit was not checked.`,
    remedy: { advice: `To check the fit, run again ${how}.`, options: modelOf },
  };
}
