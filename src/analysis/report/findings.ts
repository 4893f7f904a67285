/** What a reader wants to know first, in plain sentences. */
import { fixed, percent, probability } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Finding } from '../../report/document.js';
import { FLAG_MEANINGS, RESPONDENT_FLAGS } from '../predictive/flag-meanings.js';
import type { FitResult, ItemResult } from '../result.js';
import { consensusOf } from './consensus.js';
import type { Subject } from './subject.js';
import {
  capitalised,
  certainty,
  cultureName,
  doubtOfProbabilities,
  isOverturned,
  named,
  picksKey,
  sentences,
  SETTLED,
} from './wording.js';

export function findingsOf(subject: Subject): Finding[] {
  const { result } = subject;
  return [
    { question: 'Is there a consensus?', ...consensusOf(subject) },
    ...agreement(result),
    uncertainty(result),
    overturning(result),
    misfits(result),
    ...scoring(result),
  ];
}

function agreement({ convergence, search, method }: FitResult): Finding[] {
  if (convergence) {
    const { converged, verdict, chains, superchains, modes } = convergence;
    const isUsable = converged && !verdict.startsWith('Converged, but');
    const detail = capitalised(verdict.replace(/^(Not c|C)onverged: /, ''));
    const alone = chains === 1 ? 'There was only one.' : 'Yes, but they all had one start.';
    const agreed = superchains === 1 ? alone : 'Yes.';
    const answer = converged ? agreed : modes.length > 1 ? 'No.' : 'Not yet.';
    return [{ question: 'Did the chains agree?', answer, detail, isConcern: !isUsable }];
  }
  if (search === null) return [];
  const { converged, starts, optima, iterations } = search;
  const found = optima.at(0)?.starts ?? starts;
  return [
    {
      question: 'Did the search converge?',
      answer: converged ? 'Yes.' : 'No.',
      detail: sentences(
        `It ${converged ? 'converged' : 'was stopped'} after ${counted(iterations, 'iteration')}.`,
        method === 'mcem'
          ? `Its ${counted(starts, 'chain')} shared one estimate, and ${grouped(found)} of them gave the key.`
          : starts === 1
            ? 'There was one start, so a better optimum may be unseen.'
            : `${grouped(found)} of ${counted(starts, 'start')} ended at the optimum that is reported.`,
      ),
      isConcern: !converged,
    },
  ];
}

/** @param describe Says something of one key. */
function forEachKey(result: FitResult, describe: (items: ItemResult[]) => string): string {
  if (result.cultures === null) return describe(result.items);
  return result.cultures
    .flatMap(({ items, respondents }, culture) =>
      respondents === 0 ? [] : `${cultureName(result, culture)}: ${describe(items)}`,
    )
    .join(' ');
}

/** Of the keys that have any members. */
function allAnswers({ cultures, items }: FitResult): ItemResult[] {
  return cultures?.flatMap((culture) => (culture.respondents > 0 ? culture.items : [])) ?? items;
}

function uncertainty(result: FitResult): Finding {
  const isOpen = (item: ItemResult): boolean => certainty(item) < SETTLED;
  const answers = allAnswers(result);
  const open = answers.filter(isOpen);
  const question = 'Which answers are uncertain?';
  if (picksKey(result))
    return {
      question,
      answer: 'Not known.',
      detail: 'This method picks one key, and says nothing of its doubts.',
    };
  const doubt = doubtOfProbabilities(result);
  if (open.length === 0) {
    const detail = sentences(`Each has a probability of ${SETTLED} or more.`, doubt);
    return { question, answer: 'None.', detail };
  }

  const wrong = answers.reduce((sum, item) => sum + 1 - certainty(item), 0);
  const leastCertain = (items: ItemResult[]): string => {
    const own = items.filter(isOpen).sort((a, b) => certainty(a) - certainty(b));
    if (own.length === 0) return 'none.';
    const lowest = probability(certainty(own[0]));
    return `${named(own, 'item')} (${own.length > 1 ? 'the lowest is ' : ''}${lowest}).`;
  };
  return {
    question,
    answer: `${grouped(open.length)} of ${grouped(answers.length)}.`,
    detail: sentences(
      `The probability is under ${SETTLED} for${result.cultures ? ' these.' : ''}`,
      forEachKey(result, leastCertain),
      doubt ||
        `The model expects ${wrong < 0.5 ? 'less than one' : `about ${fixed(wrong, 0)}`} of its answers to be wrong, and more will be if respondents share their mistakes.`,
    ),
  };
}

function overturning(result: FitResult): Finding {
  const answers = allAnswers(result);
  const overturned = answers.filter(isOverturned).length;
  const given = answers.filter((item) => item.known && isOverturned(item)).length;
  const ties = result.items.filter(({ majority, responses }) => majority === null && responses > 0);
  const surestFirst = (items: ItemResult[]): string => {
    const own = items.filter(isOverturned).sort((a, b) => certainty(b) - certainty(a));
    return `${named(own, 'item') || 'none'}.`;
  };
  return {
    question: 'Where does the model overturn the majority?',
    answer: overturned === 0 ? 'Nowhere.' : `On ${counted(overturned, 'answer')}.`,
    detail: sentences(
      overturned > 0 && !result.cultures && (overturned > 1 ? 'The surest first:' : 'That is'),
      overturned > 0 && forEachKey(result, surestFirst),
      given > 0 && `That includes ${counted(given, 'answer')} given as known.`,
      overturned > given &&
        (result.cultures
          ? 'The majority is that of all respondents together.'
          : 'A vote counts every response alike, and the model weighs each by who gave it and how common that answer is.'),
      overturned === 0 && 'Wherever there is a majority, the key agrees with it.',
      ties.length > 0 && `The vote is tied on ${counted(ties.length, 'item')}.`,
    ),
  };
}

function misfits(result: FitResult): Finding {
  const { checks, respondents, method } = result;
  const question = 'Who doesn’t fit?';
  if (checks === null) {
    const remedy = method === 'mcmc' ? 'without --no-checks' : 'by MCMC';
    return { question, answer: 'Not checked.', detail: `To find out, fit again ${remedy}.` };
  }
  const flagged = respondents.filter(({ flags }) => flags.length > 0).length;
  // An item may be flagged in several keys.
  const misfit = new Set(allAnswers(result).flatMap(({ id, flags }) => (flags.length ? id : [])));
  const items = result.items.filter(({ id }) => misfit.has(id));
  const byFlag = RESPONDENT_FLAGS.map((flag) => {
    const own = respondents.filter(({ flags }) => flags.includes(flag));
    return own.length > 0 && `${named(own, 'Respondent')} ${FLAG_MEANINGS[flag]}.`;
  });
  const counts = [
    flagged > 0 ? counted(flagged, 'respondent') : [],
    items.length > 0 ? counted(items.length, 'item') : [],
  ].flat();
  return {
    question,
    answer: counts.length === 0 ? 'No one is flagged.' : `${listed(counts, 'and')}.`,
    detail: sentences(
      ...byFlag,
      items.length > 0 && `The responses to ${named(items, 'item')} are not as the model expects.`,
      counts.length === 0 ? 'Nor is any item.' : 'A flag is a reason to look, and not proof.',
    ),
  };
}

function scoring({ score, cultures }: FitResult): Finding[] {
  if (score === null) return [];
  return [
    {
      question: 'Is the key right?',
      answer: `On ${grouped(score.correct)} of the ${counted(score.items, 'item')} with a true answer.`,
      detail: sentences(
        `That is ${percent(score.accuracy)}, where a majority vote gets ${percent(score.majority.accuracy)}.`,
        cultures &&
          `The key is that of the largest ${cultures[0].group === null ? 'culture' : 'group'}.`,
        'The true answers had no part in the fit.',
      ),
    },
  ];
}
