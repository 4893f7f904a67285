import type { FilterStep } from '../estimator.js';

const SETTLED = 0.95;

export function certaintyOf(
  probabilityYes: Iterable<number>,
): Pick<FilterStep, 'certainty' | 'settledItems'> {
  const likelier = Array.from(probabilityYes, (yes) => Math.max(yes, 1 - yes));
  return {
    certainty: likelier.reduce((sum, value) => sum + value, 0) / likelier.length,
    settledItems: likelier.filter((value) => value >= SETTLED).length,
  };
}
