/** How much checking to do. Every figure follows from the size of the data and the run, never a clock. */
import type { Responses } from '../../data/responses.js';
import { sweepCost } from '../../sampling/cost.js';

export interface CheckPlan {
  readonly draws: number;
  /** Most meetings, of two respondents on an item, that the search for copying may visit. */
  readonly meetings: number;
  /** Most pairs that get Yen's Q, and most items that they may share in all. */
  readonly pairs: number;
  readonly sharedItems: number;
  /** The most respondents and items behind the correlation matrix. */
  readonly matrixRespondents: number;
  readonly matrixItems: number;
}

/** Fewer responses than this say too little about an item, or about a pair of respondents. */
export const FEWEST_RESPONSES = 10;

export const MOST_DRAWS = 1000;
const DRAWS = { cost: 1e8, fewest: 200, sweepsPerDraw: 32 };
const SHARED_ITEMS = { perResponse: 25, usual: 100_000, most: 2_000_000 };
const MATRIX_RESPONDENTS = { fewest: 48, most: 128 };

/** @param sweeps Of all chains together, so that a short run on big data gets short checks. */
export function planChecks(data: Responses, sweeps: number): CheckPlan {
  const fewestDraws = Math.min(DRAWS.fewest, Math.ceil(sweeps / DRAWS.sweepsPerDraw));
  return {
    draws: clamp(DRAWS.cost / sweepCost(data), fewestDraws, MOST_DRAWS),
    meetings: 1e8,
    pairs: 2000,
    sharedItems: Math.min(
      SHARED_ITEMS.perResponse * data.count,
      clamp(data.count, SHARED_ITEMS.usual, SHARED_ITEMS.most),
    ),
    matrixRespondents: clamp(
      Math.sqrt(data.count),
      MATRIX_RESPONDENTS.fewest,
      MATRIX_RESPONDENTS.most,
    ),
    matrixItems: 1024,
  };
}

function clamp(value: number, least: number, most: number): number {
  return Math.max(least, Math.min(most, Math.floor(value)));
}
