/** What the covariates say of who knows more. */
import { significant } from '../../data/figures.js';
import { counted, listed } from '../../data/phrases.js';
import { groupBy } from '../../math/group-by.js';
import { EFFECT_PRIOR_SD } from '../../models/covariates.js';
import type { ModelFit } from '../fit.js';
import type { Effect, ModelResult } from '../result.js';
import { isolated } from './direction.js';
import type { Finding } from './finding.js';
import { capitalised, quoted, sentences } from './phrases.js';

/** More effects than this are left to the table. */
const MOST_WORDED = 4;

function isClear({ estimate: { lower, upper } }: Effect): boolean {
  return lower !== null && upper !== null && lower * upper > 0;
}

export function effectFindings({ result: { effects }, description }: ModelFit): Finding[] {
  if (effects === null) return [];
  const clear = effects.filter(isClear);
  const columns = [...new Set(effects.map(({ column }) => isolated(column)))];
  const worded = (effects.length > MOST_WORDED ? clear : effects).slice(0, MOST_WORDED);
  const finding = {
    question: description.title === 'Consensus analysis' ? 'Who knows more?' : 'Who scores higher?',
    answer:
      clear.length > 0
        ? `${capitalised(clear.slice(0, MOST_WORDED).map(direction).join('; '))}.`
        : `No clear difference by ${listed(columns, 'or')}.`,
    detail: sentences(
      ...worded.map(effectSentence),
      clear.length < effects.length && 'An interval that holds 0 leaves the direction open.',
    ),
    explanation: effectMeaning(effects, description.ability),
  };
  return [finding];
}

export function effectMeaning(effects: readonly Effect[], ability?: string): string {
  const areSeveral = effects.some(({ column }) => column !== effects[0].column);
  return sentences(
    ability
      ? `Ability here is ${ability}.`
      : 'Scores here are in standard deviations among respondents with the same covariates.',
    areSeveral && 'Each effect holds the other covariates fixed.',
    'The intervals allow for the error in each respondent’s estimate. An effect need not be a cause.',
  );
}

function direction({ on, column, category, reference, estimate }: Effect): string {
  const isUp = estimate.mean > 0;
  return category === null
    ? `${isolated(on)} ${isUp ? 'rises' : 'falls'} with ${isolated(column)}`
    : `${isolated(on)} is ${isUp ? 'higher' : 'lower'} where ${isolated(column)} is ${quoted(category)} than ${quoted(reference ?? '')}`;
}

function effectSentence(effect: Effect): string {
  const { on, column, category, reference, covariateSd, estimate } = effect;
  const { mean, lower, upper } = estimate;
  const bounds =
    lower === null ? '' : ` (95% interval ${significant(lower)} to ${significant(upper)})`;
  const change = `${isolated(on)} changes by ${significant(mean)}${bounds}`;
  return covariateSd === null
    ? `From ${quoted(reference ?? '')} to ${quoted(category ?? '')} in ${isolated(column)}, ${change}.`
    : `For each unit of ${isolated(column)}, ${change}: by ${significant(mean * covariateSd)} over its standard deviation, ${significant(covariateSd)}.`;
}

/** For a methods paragraph. */
export function effectMethods({ effects, method }: ModelResult): string {
  if (effects === null) return '';
  const firsts = [...groupBy(effects, ({ column }) => column).values()].map(([first]) => first);
  const terms = firsts.map(({ column, reference }) =>
    reference === null ? isolated(column) : `${isolated(column)} (against ${quoted(reference)})`,
  );
  const gaps = firsts.flatMap(({ column, missing }) =>
    missing > 0 ? `${isolated(column)} for ${counted(missing, 'respondent')}` : [],
  );
  return sentences(
    `Within the model, ${effects[0].on === 'ability' ? 'ability was' : 'the scores were'} regressed on ${listed(terms, 'and')}, each centred.`,
    method === 'mcmc' &&
      `Each effect, of a category or of one standard deviation of a number, had a Normal(0, ${EFFECT_PRIOR_SD}²) prior.`,
    gaps.length > 0 &&
      `Missing values (${gaps.join('; ')}) were replaced by ${firsts.length > 1 ? 'their linear predictions from the other covariates' : 'the mean'}.`,
  );
}
