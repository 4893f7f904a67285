/** True answers, which a key is scored against and which the fit never sees. */
import type { AnswerSource } from '../data/answers.js';
import { counted } from '../data/phrases.js';
import { labelCount, offers, type Responses } from '../data/responses.js';
import type { ByUnit } from '../models/gcm/constraints.js';
import { InputError, type Warning } from '../platform/errors.js';
import { FILE_OR_OBJECT, type Rules } from '../platform/option-rules.js';

export interface ScoringOptions {
  /**
   * True answers to score the key against: a file of items and answers, or item ids to labels.
   * They never influence the fit.
   */
  readonly truth?: AnswerSource;
}

export const SCORING_RULES: Rules<ScoringOptions> = {
  truth: FILE_OR_OBJECT,
};

export interface Truth {
  /** For each item, its true label, if it has one. */
  readonly labels: readonly (string | null)[];
  readonly majority: { accuracy: number; ties: number };
  readonly warnings: readonly Warning[];
}

/** @param known Answers that the fit is given. To score them would flatter it. */
export async function loadTruth(
  data: Responses,
  { truth, signal }: ScoringOptions & { readonly signal?: AbortSignal },
  known: ByUnit<number> = {},
): Promise<Truth | null> {
  if (truth === undefined) return null;
  const { loadAnswers, NO_ANSWER } = await import('../data/answers.js');
  const warnings: Warning[] = [];
  const onWarning = (warning: Warning): void => void warnings.push(warning);
  const answers = await loadAnswers(truth, '--truth', data, { signal, onWarning });
  const given = Object.keys(known)
    .map(Number)
    .filter((item) => answers[item] !== NO_ANSWER);
  for (const item of given) answers[item] = NO_ANSWER;
  if (answers.every((label) => label === NO_ANSWER))
    throw new InputError(
      '--known gives every item of --truth, so none can be scored. Hold some back.',
    );
  if (given.length > 0) {
    const message = `The score leaves out ${counted(given.length, 'item')} of --truth whose answer --known gives.`;
    warnings.push({ code: 'known-not-scored', message });
  }
  const votes = [...answers].flatMap((label, item) =>
    label === NO_ANSWER ? [] : { label, won: commonestLabels(data, item) },
  );
  return {
    labels: Array.from(answers, (label) => (label === NO_ANSWER ? null : data.labels[label])),
    majority: {
      accuracy:
        votes.reduce((sum, { label, won }) => sum + Number(won.includes(label)) / won.length, 0) /
        votes.length,
      ties: votes.filter(({ won }) => won.length > 1).length,
    },
    warnings,
  };
}

/** The labels that most respondents gave: several on a tie. "Don't know" is no vote. */
function commonestLabels(data: Responses, item: number): number[] {
  const choices = [...data.labels.keys()].filter((label) => offers(data, item, label));
  const most = Math.max(...choices.map((label) => labelCount(data.byItem, item, label)));
  return choices.filter((label) => labelCount(data.byItem, item, label) === most);
}
