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
  /** For each item, its true label or value, if it has one. */
  readonly labels: readonly (string | null)[];
  readonly majority: { accuracy: number; ties: number };
  readonly warnings: readonly Warning[];
}

/**
 * @param known Answers that the fit is given. To score them would flatter it.
 * @param areValues They are numbers, of which a level stands for its own.
 */
export async function loadTruth(
  data: Responses,
  { truth, signal }: ScoringOptions & { readonly signal?: AbortSignal },
  known: ByUnit<number> = {},
  areValues = false,
): Promise<Truth | null> {
  if (truth === undefined) return null;
  const { loadValues, valueLookup } = await import('../data/answers.js');
  const warnings: Warning[] = [];
  const onWarning = (warning: Warning): void => void warnings.push(warning);
  const answers = await loadValues(
    truth,
    '--truth',
    data,
    { signal, onWarning },
    areValues ? valueLookup(data) : undefined,
  );
  const given = Object.keys(known)
    .map(Number)
    .filter((item) => answers[item] !== null);
  for (const item of given) answers[item] = null;
  if (answers.every((label) => label === null))
    throw new InputError(
      '--known gives every item of --truth, so none can be scored. Hold some back.',
    );
  if (given.length > 0) {
    const message = `The score leaves out ${counted(given.length, 'item')} of --truth whose answer --known gives.`;
    warnings.push({ code: 'known-not-scored', message });
  }
  if (areValues)
    return {
      labels: answers.map((value) => value?.toString() ?? null),
      majority: { accuracy: 0, ties: 0 },
      warnings,
    };
  const votes = answers.flatMap((label, item) =>
    label === null ? [] : { label, won: commonestLabels(data, item) },
  );
  return {
    labels: Array.from(answers, (label) => (label === null ? null : data.labels[label])),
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
