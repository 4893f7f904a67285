/** What the item response models add to a result. */
import { counted, quoteSome } from '../data/phrases.js';
import { levelsOf } from '../data/responses.js';
import type { Evidence } from './assemble.js';
import type { Estimate, ModelItem, ModelResult } from './result.js';

/** Of `rasch`, `2pl`, `3pl`, `graded` and `gpcm`. Each model has only some of these. */
export interface ItemResponseItem extends ModelItem {
  discrimination?: Estimate | null;
  /** The log odds at an ability of 0: −discrimination × difficulty. */
  intercept?: Estimate | null;
  guessing?: Estimate | null;
  /** One for each step from a level to the next. */
  thresholds?: (Estimate | null)[];
  intercepts?: (Estimate | null)[];
}

export interface ItemResponseResult extends ModelResult {
  items: ItemResponseItem[];
}

/** Within this many standard deviations of 0, some draws of a discrimination come too near it to divide by. */
const NEAR_ZERO = 3;

export function addItemResponseFindings(
  result: ItemResponseResult,
  { model, run }: Evidence,
): void {
  result.items.forEach(({ thresholds, intercepts }, item) => {
    for (const steps of [thresholds, intercepts])
      steps?.splice(levelsOf(model.data, item).length - 1);
  });
  const flat = result.items.filter(
    ({ discrimination: slope }) => slope && Math.abs(slope.mean) < NEAR_ZERO * (slope.sd ?? 0),
  );
  if (run === undefined || flat.length === 0) return;
  for (const estimate of flat.flatMap(({ difficulty, thresholds = [] }) => [
    difficulty,
    ...thresholds,
  ]))
    if (estimate)
      Object.assign(estimate, { mean: estimate.median ?? estimate.mean, sd: null, mcse: null });
  result.warnings.push({
    code: 'discrimination-near-zero',
    message:
      `The discrimination of ${counted(flat.length, 'item')} is not far from 0: ${quoteSome(flat.map(({ id }) => id))}. ` +
      'A difficulty or threshold then has no mean, so its median is given.',
  });
}
