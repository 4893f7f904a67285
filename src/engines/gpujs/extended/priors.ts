/** The priors' terms in acceptance ratios. */
import { weighPrior } from '../host/priors.js';
import { sumByLane, type Axis, type CohortState } from './state.js';

/** Adds them, slot by slot, to the ratios of the axes' group. */
export function weighPriors({ model, populations }: CohortState, axes: readonly Axis[]): void {
  for (const axis of axes) {
    if (model.specification.hierarchical) weighNormal(axis, populations[axis.parameter].scales);
    else weighPrior(axis.group, axis.dimension);
  }
}

/** Adds their totals, by lane or by chain, to `logRatios`. */
export function weighJointPriors(
  state: CohortState,
  axes: readonly Axis[],
  logRatios: Float64Array,
): void {
  for (const axis of axes) {
    axis.group.logRatios.fill(0);
    weighPriors(state, [axis]);
    sumByLane(axis, axis.group.logRatios).forEach(
      (sum, lane) => (logRatios[lane % logRatios.length] += sum),
    );
  }
}

function weighNormal({ group, current, proposed }: Axis, scales: Float64Array): void {
  const { chains, slots, logRatios } = group;
  const weights = scales.map((scale) => 0.5 / (scale * scale));
  for (let first = 0; first < slots; first += chains) {
    for (let chain = 0, slot = first; chain < chains; chain++, slot++) {
      const before = current.logits[slot];
      const after = proposed.logits[slot];
      logRatios[slot] += weights[chain] * (before - after) * (before + after);
    }
  }
}
