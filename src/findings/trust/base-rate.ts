/** The doubt of a fit that had to choose between a rare answer and a base rate that runs away. */
import type { ModelFit } from '../fit.js';
import { isWarned } from '../wording/phrases.js';
import type { Doubt } from './doubt.js';
import { modelOf } from './remedies.js';

const CHOICES = {
  'priors-fitted': 'takes the answers to be about equally common',
  'base-rate-in-doubt': 'takes the answer to be rare',
};

export function doubtBaseRate({ result }: ModelFit): Doubt[] {
  return Object.entries(CHOICES)
    .filter(([code]) => isWarned(result, code))
    .map(([code, choice]) => ({
      code,
      about: 'data',
      isDecisive: false,
      message: `The responses hardly tell a rare answer from a hard task or a shared lean. This fit ${choice}.`,
      remedy: {
        advice: 'If you know that one answer is rare, fit again with --base-rate-prior 1,1.',
        options: (asked) => ({ ...modelOf(asked), baseRatePrior: [1, 1] }),
      },
    }));
}
