/** The answer key: what it is, how sure, and where it differs from a vote. */
import { fixed, probability } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import { sortedBy } from '../../math/sorted-by.js';
import { certainty, isOverturned, SETTLED } from '../answer-key.js';
import type { KeyedResult, ItemResult } from '../result.js';
import { calibrationSentence, isAdjusted, tieSentence } from './calibration.js';
import type { Finding } from './finding.js';
import { isUnconverged, missesPosterior, named, quoted, sentences } from './phrases.js';
import { PROBABILITY_MEANING } from './terms.js';

/** Of a fit, or of a classical consensus analysis. */
export function keyOverview(result: {
  readonly method: string;
  readonly items: readonly Pick<ItemResult, 'answer' | 'probabilities'>[];
  readonly data: KeyedResult['data'];
}): string {
  const { items, data } = result;
  const labels = data.multipleChoice ? data.labels : data.labels.toReversed();
  const counts = labels.flatMap((label) => {
    const count = items.filter(({ answer }) => answer === label).length;
    return count === 0 ? [] : `${quoted(label)} for ${grouped(count)}`;
  });
  const settled = items.filter((item) => certainty(item) >= SETTLED).length;
  return sentences(
    `The answer is ${listed(counts, 'and')} of the ${counted(items.length, 'item')}.`,
    `Answers with a probability of ${SETTLED} or more: ${grouped(settled)}.`,
  );
}

export function probabilityTerms(result: KeyedResult): string {
  const meaning = doubtOfProbabilities(result) || (!isAdjusted(result) && PROBABILITY_MEANING);
  return sentences(
    meaning,
    calibrationSentence(result),
    tieSentence(distinct(allAnswers(result).filter(({ tie }) => tie))),
  );
}

/** Why the key's probabilities are not the model's chances of its answers; empty if they are. */
function doubtOfProbabilities(result: KeyedResult): string {
  if (missesPosterior(result)) return 'The probabilities are not those of the posterior.';
  if (result.modes) return 'The probabilities hold only if this mode is the right one.';
  if ((result.convergence?.modes.length ?? 1) > 1)
    return 'The probabilities are averages over the modes, and say how the chains divided.';
  return isUnconverged(result) ? 'The run has not converged, so the probabilities may be off.' : '';
}

/** An item has an answer in each key, and is named once. */
export function distinct(answers: readonly { id: string }[]): { id: string }[] {
  return [...new Set(answers.map(({ id }) => id))].map((id) => ({ id }));
}

/** Of the keys that have any members. */
export function allAnswers({ cultures, items }: KeyedResult): ItemResult[] {
  return cultures?.flatMap((culture) => (culture.respondents > 0 ? culture.items : [])) ?? items;
}

export function uncertaintyFinding(result: KeyedResult): Finding {
  const answers = allAnswers(result);
  const open = sortedBy(
    answers.filter((item) => certainty(item) < SETTLED),
    certainty,
  );
  const question = 'Which answers are uncertain?';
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
        `By these probabilities, ${wrong < 0.5 ? 'less than one' : `about ${fixed(wrong, 0)}`} of the answers will be wrong.`,
    ),
  };
}

export function overturnFinding(result: KeyedResult): Finding {
  const question = 'Where does the model overturn the majority?';
  const overturned = sortedBy(allAnswers(result).filter(isOverturned), (item) => -certainty(item));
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
      result.cultures && 'On each, one key or more goes against the majority of its own members.',
      tied,
    ),
    explanation: sentences(
      given < items.length &&
        'A vote counts every response alike, and the model weighs each by who gave it and how common that answer is.',
    ),
  };
}

/** The items on which the keys clearly differ. That of a culture without members is only the prior. */
export function differingItems({ cultures, differences }: KeyedResult): { id: string }[] {
  const occupied = cultures?.filter(({ respondents }) => respondents > 0) ?? [];
  return (differences?.items ?? []).filter(
    ({ probability: chance }, item) =>
      chance >= SETTLED && new Set(occupied.map(({ items }) => items[item].answer)).size > 1,
  );
}

export function keysOverview(result: KeyedResult): string {
  const agreed = result.differences?.items.filter((item) => item.probability <= 1 - SETTLED) ?? [];
  const differing = differingItems(result);
  return `With a probability of ${SETTLED} or more, the keys agree on ${grouped(agreed.length)} of ${counted(result.items.length, 'item')}, and differ on ${grouped(differing.length)}${differing.length > 0 ? `: ${named(differing, 'item')}` : ''}.`;
}
