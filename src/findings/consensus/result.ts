/** What `consensus` returns, and `condorcet consensus --json` prints. These names are a promise. */
import type { AgreementMethod } from '../../estimators/classical/agreement.js';
import type { Warning } from '../../platform/errors.js';
import type { Figure, FitResult, ItemResult, Score } from '../result.js';

export interface ConsensusResult {
  formatVersion: number;
  method: AgreementMethod;
  /** The share of items whose answer is taken to be Yes; `null` unless the responses are yes/no. */
  baseRate: Figure;
  data: FitResult['data'];
  /** The first two factors' sums of squared loadings. The second needs five respondents. */
  eigenvalues: [number, Figure];
  /** The first over the second; `null` also where the second is 0. */
  ratio: Figure;
  meanCompetence: number;
  /** How many respondents have one. */
  negativeCompetences: number;
  /** Whether each rule of thumb for one culture is met. */
  criteria: {
    /** At least 3; `null` without a second eigenvalue. */
    ratio: boolean | null;
    noNegativeCompetence: boolean;
    /** At least 0.5. */
    meanCompetence: boolean;
  };
  /** The criteria in plain words. */
  verdict: string;
  /** In the order of the file. */
  respondents: ConsensusRespondent[];
  /** The key, with each response weighted by competence. */
  items: ConsensusItem[];
  /**
   * In the order of `respondents`, with `null` on the diagonal and for pairs that share too few
   * items. Beyond 1,000 respondents, the whole is `null`.
   */
  agreement: Figure[][] | null;
  /** The key against the answers of `truth`; `null` without them. */
  score: Score | null;
  warnings: Warning[];
  seconds: { total: number };
}

/** Of ratings, numbers and rankings. */
export interface InformalResult extends Omit<ConsensusResult, 'items' | 'score'> {
  items: InformalItem[];
  score: null;
}

export type AnyConsensus = ConsensusResult | InformalResult;

export function isInformal(result: AnyConsensus): result is InformalResult {
  return result.method === 'correlation';
}

/** Its figures are `null` if nobody answered it. */
export interface InformalItem extends Pick<ItemResult, 'id' | 'text' | 'responses'> {
  /** The mean of its levels, numbers or ranks, weighted by competence. */
  value: Figure;
  /** The nearest level, the number itself, or its rank from 1. */
  answer: string | number | null;
  meanResponse: Figure;
}

export interface ConsensusRespondent {
  id: string;
  responses: number;
  /** The loading on the first factor; `null` for one who shares too few items with the rest. */
  competence: Figure;
  /** The loading on the second. Its sign is arbitrary: the largest is made positive. */
  secondFactor: Figure;
  /** Those that `keep` names. */
  columns: Record<string, string> | null;
}

export type ConsensusItem = Pick<
  ItemResult,
  'id' | 'text' | 'responses' | 'answer' | 'probabilities' | 'majority'
>;
