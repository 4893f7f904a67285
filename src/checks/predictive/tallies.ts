/** Sums over draws. All are whole numbers, so they do not depend on which thread took which draw. */
import type { Lines } from '../../data/responses.js';
import { sharedArray } from '../../platform/shared-memory.js';
import { MOST_DRAWS } from './plan.js';

export const PROBABILITY_UNITS = Math.floor(2 ** 32 / (MOST_DRAWS + 1));
export const MISFIT_UNITS = 1024;

export interface Tallies {
  /** For each response, in the order of `byItem`: its probability, in `PROBABILITY_UNITS`. */
  readonly responseProbability: Uint32Array;
  /** Draws whose replicate has at least the observed deviance (eq. 22). */
  readonly respondentDeviance: Uint16Array;
  readonly itemDeviance: Uint16Array;
  /** Draws whose replicate has at most the observed hit rate minus false-alarm rate. */
  readonly discrimination: Uint16Array;
  /** Draws in which the respondent knows little. */
  readonly ignorance: Uint16Array;
  /** G² over thirds of ability, in `MISFIT_UNITS`. */
  readonly itemMisfit: Float64Array;
}

export function createTallies(respondents: number, byItem: Lines): Tallies {
  return {
    responseProbability: sharedArray(Uint32Array, byItem.others.length),
    respondentDeviance: sharedArray(Uint16Array, respondents),
    itemDeviance: sharedArray(Uint16Array, byItem.count),
    discrimination: sharedArray(Uint16Array, respondents),
    ignorance: sharedArray(Uint16Array, respondents),
    itemMisfit: sharedArray(Float64Array, byItem.count),
  };
}

export function addTallies(total: Tallies, part: Tallies): Tallies {
  for (const name of Object.keys(total) as (keyof Tallies)[]) {
    const [sums, terms] = [total[name], part[name]];
    for (let index = 0; index < sums.length; index++) sums[index] += terms[index];
  }
  return total;
}
