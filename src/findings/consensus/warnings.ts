/** What makes the figures of a consensus analysis less than they seem. */
import { counted, grouped, quoteSome } from '../../data/phrases.js';
import { labelCount, lineLength, type Responses } from '../../data/responses.js';
import type { AgreementMethod } from '../../estimators/classical/agreement.js';
import type { Analysis } from '../../estimators/classical/analyse.js';
import type { Warning } from '../../platform/errors.js';

/** Over fewer items, an agreement's standard error is above 0.3: as large as the agreement. */
const LEAST_OVERLAP = 10;
const AT_BOUND = 1 - 1e-6;

export function consensusWarnings(
  { respondents, labels, byRespondent }: Responses,
  method: AgreementMethod,
  { agreement, competences, converged }: Analysis,
): Warning[] {
  const warnings: Warning[] = [];
  const warnOf = (code: string, test: (respondent: number) => boolean, fault: string): void => {
    const ids = respondents.filter((_, respondent) => test(respondent));
    const message = `${counted(ids.length, 'respondent')} ${fault}: ${quoteSome(ids)}.`;
    if (ids.length > 0) warnings.push({ code, message });
  };
  const isConstant = (respondent: number): boolean =>
    labels.some(
      (_, label) =>
        labelCount(byRespondent, respondent, label) === lineLength(byRespondent, respondent),
    );

  warnOf(
    'unlinked-respondents',
    (respondent) => Number.isNaN(competences[respondent]),
    `shared too few items with the rest${method === 'correlation' ? ', or varied too little,' : ''} to have a competence, or any weight in the key`,
  );
  warnOf(
    'constant-respondents',
    (respondent) => !Number.isNaN(competences[respondent]) && isConstant(respondent),
    method === 'covariance'
      ? 'gave the same response throughout, which the covariance method scores as a competence of 0'
      : 'gave the same response throughout, which the match method may take for competence',
  );
  warnOf(
    'heywood-case',
    (respondent) => Math.abs(competences[respondent]) >= AT_BOUND,
    'would have had a competence beyond ±1 (a Heywood case), so it is held there',
  );

  const { size, measuredPairs, meanOverlap } = agreement;
  const pairs = (size * (size - 1)) / 2;
  if (measuredPairs < pairs) {
    const message = `The factoring leaves out ${grouped(pairs - measuredPairs)} of the ${grouped(pairs)} pairs of respondents, for sharing too few items.`;
    const doubt =
      2 * measuredPairs < pairs
        ? ' With most pairs unknown, the second factor fits noise, and the ratio and verdict say little.'
        : '';
    warnings.push({ code: 'unmeasured-pairs', message: message + doubt });
  }
  if (meanOverlap < LEAST_OVERLAP) {
    const message = `A pair's agreement rests on ${meanOverlap.toFixed(1)} items on average, so much of it is noise, which lowers the ratio. "condorcet fit" suits such data better.`;
    warnings.push({ code: 'little-overlap', message });
  }
  if (!converged) {
    const message =
      'The factoring had not settled when it stopped, as happens when the data barely fix a factor. Treat the eigenvalues and loadings as rough.';
    warnings.push({ code: 'not-converged', message });
  }
  return warnings;
}
