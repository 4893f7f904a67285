/** The key against true answers. */
import { fixed } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import type { KeyedResult, Score } from '../result.js';
import { isolated } from './direction.js';
import type { Finding } from './finding.js';
import { cultureName, percentage } from './phrases.js';

/** Of a fit, or of a classical consensus analysis. */
export type Scored = Pick<KeyedResult, 'score' | 'data'> & Partial<Pick<KeyedResult, 'cultures'>>;

export function scorePhrases(
  { data, cultures }: Scored,
  { items, correct, accuracy, majority, brier }: Score,
): Record<'whose' | 'key' | 'vote' | 'brier' | 'explanation', string> {
  const isYesNo = data.labels.length === 2;
  const credit = isYesNo ? 'counted as half right' : 'settled by lot';
  const ties = majority.ties > 0 ? ` (${counted(majority.ties, 'tie')} ${credit})` : '';
  return {
    whose: cultures ? `The key of ${isolated(cultureName({ cultures }, 0))}` : 'The key',
    key: `${percentage(accuracy)} right (${grouped(correct)} of ${grouped(items)})`,
    vote: `${percentage(majority.accuracy)} right${ties}`,
    brier: fixed(brier, 3),
    explanation: `The Brier score is the mean squared error of the probabilities: 0 is perfect, and ${isYesNo ? 'a coin gets 0.25' : 'a sure wrong answer gets 1'}. The true answers had no part in the fit.`,
  };
}

export function scoreFindings(result: Scored): Finding[] {
  if (result.score === null) return [];
  const { whose, key, vote, brier, explanation } = scorePhrases(result, result.score);
  const detail = `A majority vote is ${vote}. The Brier score is ${brier}.`;
  return [{ question: 'Is the key right?', answer: `${whose} is ${key}.`, detail, explanation }];
}
