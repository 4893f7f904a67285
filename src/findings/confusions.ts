/** Which labels are given in place of which, over all respondents. */
import { grouped } from '../data/phrases.js';
import { labelCount, responseNames } from '../data/responses.js';
import type { Subject } from './fit.js';
import type { Estimate, KeyedResult, ModelRespondent } from './result.js';
import type { Finding } from './wording/finding.js';
import { clauses, percentage, quoted } from './wording/phrases.js';

/** Of `dawid-skene`. */
export interface ConfusionResult extends KeyedResult {
  respondents: (ModelRespondent & {
    /** The chance of giving a label: by the true label, and then by the given one. */
    confusion: Record<string, Record<string, Estimate>>;
  })[];
}

export interface Confusion {
  readonly truth: string;
  readonly given: string;
  /** Of the responses to items with that true label. */
  readonly share: number;
  readonly responses: number;
}

/** Fewer responses than this may be chance. */
const FEWEST = 3;
/** Times the mean share of a mistake. */
const STANDING_OUT = 1.5;
const MOST_NAMED = 3;

/** `[truth][given]`. An item counts towards each true label by its probability under the model. */
export function pooledConfusions({ result, data }: Subject<KeyedResult>): Confusion[][] {
  const names = responseNames(data);
  return data.labels.map((truth) => {
    const counts = names.map(() => 0);
    result.items.forEach(({ modelProbabilities }, item) => {
      const chance = modelProbabilities[truth];
      for (let label = 0; label < names.length; label++)
        counts[label] += chance * labelCount(data.byItem, item, label);
    });
    const total = counts.reduce((sum, count) => sum + count) || 1;
    return counts.map((responses, label) => ({
      truth,
      given: names[label],
      share: responses / total,
      responses,
    }));
  });
}

/** The commonest first. "Don't know" is no mistake. */
export function mistakesOf(fit: Subject<KeyedResult>): Confusion[] {
  return pooledConfusions(fit)
    .flat()
    .filter(({ truth, given }) => given !== truth && given !== fit.data.dontKnow)
    .filter(({ responses }) => responses >= FEWEST)
    .sort((first, second) => second.share - first.share);
}

export function confusionFinding(mistakes: readonly Confusion[]): Finding {
  const question = 'Which labels get confused?';
  const worst = mistakes.slice(0, MOST_NAMED);
  if (worst.length === 0)
    return { question, answer: 'None.', detail: `No mistake was made ${grouped(FEWEST)} times.` };
  const shares = worst.map(
    ({ truth, given, share }, place) =>
      `${quoted(truth)}${place ? '' : ' is taken'} for ${quoted(given)} in ${percentage(share)}${place ? '' : ' of its responses'}`,
  );
  const [{ truth, given, share }] = worst;
  const usual = mistakes.reduce((sum, each) => sum + each.share, 0) / mistakes.length;
  const answer =
    mistakes.length > 2 && share < STANDING_OUT * usual
      ? 'None in particular.'
      : `Most of all, ${quoted(truth)} and ${quoted(given)}.`;
  return { question, answer, detail: `${clauses(...shares)}.` };
}

/** For tables that have no room for a matrix in each row. */
export function withoutConfusions<Fit extends Subject<KeyedResult>>(fit: Fit): Fit {
  const respondents = fit.result.respondents.map((each) => ({ ...each, confusion: null }));
  return { ...fit, result: { ...fit.result, respondents } };
}

export const ABILITY_MEANING =
  'Ability is the chance of giving the true label, averaged over the labels.';
