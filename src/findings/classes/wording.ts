/** The classes, in words. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Guesses } from '../../estimators/classes/guesses.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import type { Specification } from '../../models/model.js';
import type { Description } from '../description.js';
import type { Subject } from '../fit.js';
import type { ModelResult } from '../result.js';
import type { Finding } from '../wording/finding.js';
import { percentage } from '../wording/phrases.js';
import { isGraded, membershipOf, type ClassResult } from './result.js';

export const NOT_SHOWN =
  'The classes are not identified, so no share, profile or membership is shown: each would be one of many that fit equally well.';

/** A respondent who belongs this far to one class is clearly in it. */
export const CLEAR = 0.8;
const SEPARATION = { high: 0.8, fair: 0.6 };

export function classificationFinding(result: ClassResult): Finding {
  const answering = result.respondents.filter(({ responses }) => responses > 0);
  const clear = answering.filter((own) => Math.max(...membershipOf(own)) >= CLEAR).length;
  const some = `${grouped(clear)} of ${counted(answering.length, 'respondent')} (${percentage(clear / answering.length)})`;
  const separation = result.separation ?? 1;
  if (isGraded(result))
    return {
      question: 'How mixed are the memberships?',
      answer: ['Much.', 'Somewhat.', 'Little.'][
        Math.min(2, Math.floor((3 * clear) / answering.length))
      ],
      detail: `${some} belong at least ${percentage(CLEAR)} to one class.`,
      explanation:
        'A membership is the share of someone’s responses that come from a class. With few responses, it stays near the classes’ shares.',
    };
  const level = Number(separation >= SEPARATION.fair) + Number(separation >= SEPARATION.high);
  return {
    question: 'How clearly are respondents classified?',
    answer: ['Not clearly.', 'Fairly clearly.', 'Clearly.'][level],
    detail: `${some} have a probability of at least ${CLEAR} for one class. The relative entropy is ${fixed(separation, 2)}.`,
    explanation: `It is 1 if everyone’s class is certain. Under ${SEPARATION.fair}, use each respondent’s probabilities, and not their likeliest class.`,
  };
}

export function describeClasses({ result, settings }: Subject<ModelResult>): Partial<Description> {
  const own = settings.specification as Specification & ClassSpecification & Partial<Guesses>;
  const { classes, profilePrior, sharePrior, census = [], guesses = [] } = own;
  const isPartial = isGraded(result as ClassResult);
  const priors = {
    'each profile': `Dirichlet(${profilePrior})`,
    ...(isPartial
      ? { 'each concentration': `Gamma(${sharePrior}, 1)` }
      : { 'the shares': `Dirichlet(${sharePrior})` }),
  };
  const isFlat = result.method === 'em' && !own.keepsPriors;
  const starts = census.reduce((sum, count) => sum + count, 0);
  const modes =
    census.length > 1
      ? `${census.length} modes (starts at each, the highest first: ${listed(census.map(String), 'and')})`
      : 'one mode';
  return {
    title: isPartial ? 'Grade of membership analysis' : 'Latent class analysis',
    model: `${isPartial ? 'a grade of membership' : 'a latent class'} model with ${counted(classes, 'class')}`,
    estimands: `each class’s share and profile of responses, and each respondent’s ${isPartial ? 'memberships' : 'class'}`,
    unreported: ['classProbabilities', 'membership', 'likeliestClass', 'profile'],
    assumptions: {
      structure: [
        isPartial
          ? 'Memberships were Dirichlet, with an estimated concentration for each class.'
          : 'Responses were independent within a class.',
        ...(starts > 0
          ? [
              `A search for ${isPartial ? 'whole ' : ''}classes from ${counted(starts, 'start')} found ${modes}; the chains began near ${guesses.length > 1 ? `the ${guesses.length} highest` : 'the highest'}, and every draw’s classes were named after those of the highest.`,
            ]
          : []),
      ],
      priors: isFlat ? {} : priors,
      constraints: [],
    },
  };
}
