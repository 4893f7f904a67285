/** From what any check measured to a result's figures. */
import type { Compared } from '../../checks/predictive/comparison.js';
import { figure } from '../estimates.js';
import type { Check } from './result.js';

/** The level of the paper's Table 1b. */
export const MISFIT_LEVEL = 0.1;

export function describeCheck({ observed, lower, median, upper, pValue }: Compared): Check {
  return {
    observed: figure(observed),
    replicated: { lower: figure(lower), median: figure(median), upper: figure(upper) },
    pValue,
  };
}

export function countMisfits(pValues: ArrayLike<number>): number {
  let count = 0;
  for (let index = 0; index < pValues.length; index++)
    count += Number(pValues[index] < MISFIT_LEVEL);
  return count;
}
