/** How the data compares with data drawn from the fitted model, and who does not fit. */
import { fixed } from '../../data/figures.js';
import { counted, grouped, listed } from '../../data/phrases.js';
import type { Checks, ItemFlag, RespondentFlag } from '../predictive/result.js';
import { hasKey, isChecked, type ModelResult } from '../result.js';
import type { Finding } from './finding.js';
import { allAnswers, distinct } from './key.js';
import { clauses, isWarned, named, pValue, sentences } from './phrases.js';

/** Gravest first. */
const FLAG_MEANINGS: Record<RespondentFlag, string> = {
  contrarian: 'went against the key more than guessing can explain',
  copying: 'shared more mistakes with another respondent than chance can explain',
  constant: 'gave one answer throughout',
  'at-chance': 'did no better than guessing',
  aberrant: 'missed easy items and passed hard ones, more than chance can explain',
  outlying: 'gave numbers far from what the model expects',
};

const ITEM_FLAG_MEANINGS: Record<ItemFlag, (items: string) => string> = {
  miskeyed: (items) => `The key to ${items} may be wrong.`,
  reversed: (items) => `Abler respondents score lower on ${items}.`,
  flat: (items) => `Abler respondents score hardly higher on ${items}.`,
  misfit: (items) => `The responses to ${items} are not as the model expects.`,
  dependent: (items) => `The responses to ${items} depend on each other.`,
  dif: (items) => `The groups fare differently on ${items}.`,
};

export const RESPONDENT_FLAGS = Object.keys(FLAG_MEANINGS) as RespondentFlag[];

export const CHECK_NAMES: Record<Checks['skipped'][number]['check'], string> = {
  pairs: 'Independence of respondents',
  eigenvalueRatio: 'The component ratio',
  itemVariance: 'The variance of the items’ variances',
  residualCorrelation: 'The correlation of residuals',
};

export const CHECKS_MEANING =
  'Each check sets the data against replicates drawn from the fitted model, and a small p means that the model seldom gives such data. ' +
  'If the model is right, up to one p in ten is still under 0.10; and as the fit has seen the data, a large p is only weak evidence for it.';

export function checksOverview({ fit, data, cultures }: ModelResult, checks: Checks): string {
  const { draws, misfits, skipped } = checks;
  const items = cultures
    ? `the ${grouped(data.items * cultures.length)} items of all keys`
    : counted(data.items, 'item');
  return sentences(
    fit.pValue !== null &&
      `For the deviance as a whole, ${pValue(fit.pValue, draws)}, from ${counted(draws, 'replicate')}.`,
    `A p under ${fixed(misfits.level, 2)} turns up for ${grouped(misfits.responses)} of ${counted(data.responses, 'response')}, ${grouped(misfits.respondents)} of ${counted(data.respondents, 'respondent')} and ${grouped(misfits.items)} of ${items}.`,
    describePairs(checks, data.respondents),
    ...skipped.map(({ check, reason }) => `${CHECK_NAMES[check]} was not checked: ${reason}.`),
  );
}

function describePairs({ pairs, misfits }: Checks, respondents: number): string {
  if (pairs === null) return '';
  const { tested, searched } = pairs;
  const text = clauses(
    `For Yen’s Q, it does for ${grouped(misfits.pairs)} of ${counted(tested, 'pair')} of respondents`,
    tested < searched.pairs && `those sharing the most items, of ${grouped(searched.pairs)}`,
    searched.respondents < respondents &&
      `among the ${grouped(searched.respondents)} busiest respondents`,
  );
  return `${text}.`;
}

/** The option that left the checks out, and how to fit with them. */
export function whyUnchecked(result: ModelResult): Record<'cause' | 'remedy', string> {
  if (result.method !== 'mcmc') return { cause: `--method ${result.method}`, remedy: 'by MCMC' };
  return isWarned(result, 'checks-cut')
    ? { cause: '--time-limit', remedy: 'with a longer --time-limit' }
    : { cause: '--no-checks', remedy: 'without --no-checks' };
}

export function misfitFinding(result: ModelResult): Finding {
  const { respondents } = result;
  const question = 'Who doesn’t fit?';
  if (!isChecked(result)) {
    const remedy = whyUnchecked(result).remedy;
    return { question, answer: 'Not checked.', detail: `To find out, fit again ${remedy}.` };
  }
  const flagged = respondents.filter(({ flags }) => flags.length > 0);
  const all = (hasKey(result) ? allAnswers(result) : result.items).filter(
    ({ flags }) => flags.length > 0,
  );
  const items = distinct(all);
  const byFlag = RESPONDENT_FLAGS.map((flag) => {
    const own = flagged.filter(({ flags }) => flags.includes(flag));
    return own.length > 0 && `${named(own, 'Respondent')} ${FLAG_MEANINGS[flag]}.`;
  });
  const counts = [
    flagged.length > 0 ? counted(flagged.length, 'respondent') : [],
    items.length > 0 ? counted(items.length, 'item') : [],
  ].flat();
  return {
    question,
    answer: counts.length === 0 ? 'No one is flagged.' : `${listed(counts, 'and')}.`,
    detail: sentences(
      ...byFlag,
      ...Object.entries(ITEM_FLAG_MEANINGS).map(([flag, say]) => {
        const own = distinct(all.filter(({ flags }) => flags.includes(flag as ItemFlag)));
        return own.length > 0 && say(named(own, 'item'));
      }),
      counts.length === 0 && 'Nor is any item.',
    ),
    explanation: sentences(
      items.length > 0 && 'A flagged item may mislead, or be read in two ways.',
      counts.length > 0 &&
        'A flag is a reason to look, not proof, and all that is flagged is still part of the fit.',
    ),
  };
}
