/** Sums over draws. All are whole numbers, so they do not depend on which thread took which draw. */
import { sharedArray } from '../../platform/shared-memory.js';
import type { Layout } from '../layout.js';
import { MOST_DRAWS } from './plan.js';

export const PROBABILITY_UNITS = Math.floor(2 ** 32 / (MOST_DRAWS + 1));
export const MISFIT_UNITS = 1024;

/** Those of items are `[class][item]`, over the class's members in each draw. */
export interface Tallies {
  /** For each response, in the order of `byItem`: its probability, in `PROBABILITY_UNITS`. */
  readonly responseProbability: Uint32Array;
  /** Draws whose replicate has less than the observed deviance (eq. 22). */
  readonly respondentWorse: Uint16Array;
  readonly itemWorse: Uint16Array;
  /** Draws whose replicate has at most the observed agreement with the key beyond chance. */
  readonly discrimination: Uint16Array;
  /** Draws in which the respondent knows little. */
  readonly ignorance: Uint16Array;
  /** G² over thirds of ability, in `MISFIT_UNITS`. */
  readonly itemMisfit: Float64Array;
  readonly itemResponses: Float64Array;
}

export function createTallies({ respondents, items, classes }: Layout, responses: number): Tallies {
  return {
    responseProbability: sharedArray(Uint32Array, responses),
    respondentWorse: sharedArray(Uint16Array, respondents),
    itemWorse: sharedArray(Uint16Array, classes * items),
    discrimination: sharedArray(Uint16Array, respondents),
    ignorance: sharedArray(Uint16Array, respondents),
    itemMisfit: sharedArray(Float64Array, classes * items),
    itemResponses: sharedArray(Float64Array, classes * items),
  };
}
