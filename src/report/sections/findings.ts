/** What a reader wants to know first, in plain sentences. */
import { fixed, percent, probability } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Finding } from '../document.js';
import { FLAG_MEANINGS, RESPONDENT_FLAGS } from '../../findings/predictive/flag-meanings.js';
import { certainty, isOverturned, SETTLED } from '../../findings/answer-key.js';
import type { FitResult, ItemResult } from '../../findings/result.js';
import { consensusOf } from './consensus.js';
import type { Subject } from '../subject.js';
import { capitalised, doubtOfProbabilities, named, picksKey, sentences } from './wording.js';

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

/** An item has an answer in each key, and is named once. */
function distinct(answers: readonly ItemResult[]): { id: string }[] {
  return [...new Set(answers.map(({ id }) => id))].map((id) => ({ id }));
}

/** Of the keys that have any members. */
function allAnswers({ cultures, items }: FitResult): ItemResult[] {
  return cultures?.flatMap((culture) => (culture.respondents > 0 ? culture.items : [])) ?? items;
}

function uncertainty(result: FitResult): Finding {
  const answers = allAnswers(result);
  const open = answers
    .filter((item) => certainty(item) < SETTLED)
    .sort((a, b) => certainty(a) - certainty(b));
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
  const lowest = `${open.length > 1 ? 'the lowest is ' : ''}${probability(certainty(open[0]))}`;
  return {
    question,
    answer: `${grouped(open.length)} of ${grouped(answers.length)}.`,
    detail: sentences(
      `${result.cultures ? 'In one key or more, the' : 'The'} probability is under ${SETTLED} for ${named(distinct(open), 'item')} (${lowest}).`,
      doubt ||
        `The model expects ${wrong < 0.5 ? 'less than one' : `about ${fixed(wrong, 0)}`} of its answers to be wrong, and more will be if respondents share their mistakes.`,
    ),
  };
}

function overturning(result: FitResult): Finding {
  const question = 'Where does the model overturn the majority?';
  const overturned = allAnswers(result)
    .filter(isOverturned)
    .sort((a, b) => certainty(b) - certainty(a));
  const ties = distinct(
    allAnswers(result).filter(({ majority, responses }) => majority === null && responses > 0),
  );
  const tied = ties.length > 0 && `The vote is tied on ${counted(ties.length, 'item')}.`;
  if (overturned.length === 0) {
    const detail = sentences('Wherever there is a majority, the key agrees with it.', tied);
    return { question, answer: 'Nowhere.', detail };
  }
  const items = distinct(overturned);
  const given = distinct(overturned.filter(({ known }) => known)).length;
  return {
    question,
    answer: `On ${counted(items.length, 'item')}.`,
    detail: sentences(
      `${items.length > 1 ? 'The surest first:' : 'That is'} ${named(items, 'item')}.`,
      given > 0 && `That includes ${counted(given, 'answer')} given as known.`,
      result.cultures
        ? 'On each, one key or more goes against the majority of its own members.'
        : given < items.length &&
            'A vote counts every response alike, and the model weighs each by who gave it and how common that answer is.',
      tied,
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
  const items = distinct(allAnswers(result).filter(({ flags }) => flags.length > 0));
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
