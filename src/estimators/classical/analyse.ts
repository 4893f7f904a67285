/** Classical consensus analysis: agreement, its factors, and so each respondent's competence. */
import { counted, grouped } from '../../data/phrases.js';
import type { Responses } from '../../data/responses.js';
import { InputError } from '../../platform/errors.js';
import { measureAgreement, type Agreement, type AgreementMethod } from './agreement.js';
import { largestLinkedSet, restrictTo } from './linked.js';
import { factor, sumOfSquares } from './minres.js';
import { paceBetween, type Pace } from './pace.js';

export interface Analysis {
  readonly agreement: Agreement;
  /** By respondent; NaN for one who shares too few items with the rest. */
  readonly competences: Float64Array;
  readonly secondLoadings: Float64Array | null;
  readonly eigenvalues: readonly [first: number, second: number | null];
  readonly converged: boolean;
}

/** Two respondents' agreement gives only the product of their competences. */
const FEWEST_RESPONDENTS = 3;
/** Their matrix takes 200 MB. */
const MOST_RESPONDENTS = 5000;

export async function analyseAgreement(
  data: Responses,
  method: AgreementMethod,
  baseRate: number,
  pace: Pace,
): Promise<Analysis> {
  const size = data.respondents.length;
  if (size > MOST_RESPONDENTS) {
    throw new InputError(
      `Consensus analysis compares every pair of respondents, and takes up to ${grouped(MOST_RESPONDENTS)}, not ${grouped(size)}. ` +
        'Keep some of them with --where, or use "condorcet fit", which has no such limit.',
    );
  }
  const agreement = await measureAgreement(data, method, baseRate, paceBetween(pace, 0, 0.2));
  const members = largestLinkedSet(agreement);
  if (members.length < FEWEST_RESPONDENTS) {
    throw new InputError(
      `Consensus analysis needs ${FEWEST_RESPONDENTS} respondents who have ${{ covariance: 'two or more items', matches: 'items', correlation: 'three or more items' }[method]} in common, ` +
        `and finds ${members.length} among ${counted(size, 'respondent')}. Check how the file is read (--transpose, --columns), or use "condorcet fit".`,
    );
  }

  const { first, second, converged } = await factor(
    restrictTo(agreement, members),
    paceBetween(pace, 0.2, 1),
  );
  const byRespondent = (loadings: Float64Array): Float64Array => {
    const all = new Float64Array(size).fill(NaN);
    members.forEach((respondent, place) => (all[respondent] = loadings[place]));
    return all;
  };
  return {
    agreement,
    competences: byRespondent(first),
    secondLoadings: second && byRespondent(second),
    eigenvalues: [sumOfSquares(first), second && sumOfSquares(second)],
    converged,
  };
}
