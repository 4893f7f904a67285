import { weighPrior } from '../host/priors.js';
import type { Axis, CohortState } from './state.js';

/** Adds the priors' terms to the acceptance ratios of the axes' group. */
export function weighPriors({ model, populations }: CohortState, axes: readonly Axis[]): void {
  for (const axis of axes) {
    if (model.specification.hierarchical) weighNormal(axis, populations[axis.parameter].scales);
    else weighPrior(axis.group, axis.dimension);
  }
}

function weighNormal({ group, current, proposed }: Axis, scales: Float64Array): void {
  const { chains, slots, logRatios } = group;
  const weights = scales.map((scale) => 0.5 / (scale * scale));
  for (let first = 0; first < slots; first += chains) {
    for (let chain = 0, slot = first; chain < chains; chain++, slot++) {
      const [before, after] = [current.logits[slot], proposed.logits[slot]];
      logRatios[slot] += weights[chain] * (before - after) * (before + after);
    }
  }
}
