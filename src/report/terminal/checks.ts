/** How the data compares with data drawn from the fitted model. */
import type { Check, Checks } from '../../findings/predictive/result.js';
import type { FitResult } from '../../findings/result.js';
import { pValue } from '../../data/figures.js';
import { counted, grouped } from '../../data/phrases.js';
import { facts, heading, note, type Block } from './page.js';
import { clauses, fixed } from './wording.js';

type Skippable = Checks['skipped'][number]['check'];

export function checksSection({ checks, cultures, data, fit }: FitResult): Block[] {
  if (checks === null) return [];
  const { draws, misfits, eigenvalueRatio, itemVariance } = checks;
  const against = ({ observed, replicated, ...check }: Check, digits: number): string => {
    const [seen, lower, upper] = [observed, replicated.lower, replicated.upper].map(
      (figure) => fixed(figure, digits) || 'infinite',
    );
    return `${seen}, against ${lower} to ${upper} in replicates (${pValue(check.pValue, draws)})`;
  };
  const skipped = (name: Skippable): string =>
    `not checked: ${checks.skipped.find(({ check }) => check === name)?.reason ?? ''}`;
  const outOf = (count: number, total: number, noun: string): string =>
    `${grouped(count)} of ${counted(total, noun)}`;

  const keys = cultures?.length ?? 1;
  const unit = cultures?.[0].group === null ? 'culture' : 'group';
  const culture =
    eigenvalueRatio &&
    clauses(
      `eigenvalue ratio ${against(eigenvalueRatio, 1)}`,
      eigenvalueRatio.respondents < data.respondents &&
        `from ${counted(eigenvalueRatio.respondents, 'respondent')}`,
    );
  return [
    heading('Does the model fit?'),
    facts(
      ['Overall', `${pValue(fit.pValue ?? 0, draws)}, from ${counted(draws, 'replicate')}`],
      [
        `p < ${fixed(misfits.level, 2)}`,
        clauses(
          outOf(misfits.responses, data.responses, 'response'),
          outOf(misfits.respondents, data.respondents, 'respondent'),
          outOf(misfits.items, keys * data.items, 'item') + (cultures ? ` by ${unit}` : ''),
        ),
      ],
      ['Independence', describePairs(checks, data.respondents) ?? skipped('pairs')],
      [cultures ? counted(keys, unit) : 'One culture', culture ?? skipped('eigenvalueRatio')],
      [
        'Item spread',
        itemVariance
          ? `variance of item variances ${against(itemVariance, 4)}`
          : skipped('itemVariance'),
      ],
    ),
    note(
      'Each check sets the data against replicates drawn from the fitted model. A small p means ' +
        'that the model seldom gives such data; if the model is right, up to one p in ten is ' +
        `still under 0.10. A low eigenvalue ratio suggests more than ${cultures ? counted(keys, 'answer key') : 'one answer key'}.`,
    ),
  ];
}

function describePairs({ pairs, misfits }: Checks, respondents: number): string | null {
  if (pairs === null) return null;
  return clauses(
    `Yen's Q has p < ${fixed(misfits.level, 2)} for ${grouped(misfits.pairs)} of ${counted(pairs.tested, 'pair')} of respondents`,
    pairs.tested < pairs.searched.pairs &&
      `those sharing the most items, of ${grouped(pairs.searched.pairs)}`,
    pairs.searched.respondents < respondents &&
      `among the ${grouped(pairs.searched.respondents)} busiest respondents`,
  );
}
