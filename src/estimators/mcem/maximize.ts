/** The M-step: one Newton step for each parameter (Lange 1995). */
import { dependsOn, valueAt } from '../../model/algebra.js';
import { GLOBAL } from '../../model/expression.js';
import { within } from '../../model/start.js';
import type { Landscape } from '../climbing/landscape.js';
import { meanOf } from '../particles/marginals.js';
import type { State } from './drawer.js';

/** Far from a mode, the curvature says little. */
const LONGEST_STEP = 1;

/** From the chains' mean gradient to the change in every coordinate. */
export type Maximizer = (gradient: Float64Array) => Float64Array;

export function maximizerOf(
  landscape: Landscape,
  held: Uint8Array,
  drawn: Uint8Array,
  states: readonly State[],
): Maximizer {
  const { graph, objective } = landscape;
  // The steps of a unit's several parameters can all pull the same way.
  const crowds = landscape.byCoordinate(({ axis }) =>
    axis === GLOBAL ? 1 : objective.parameters.filter((each) => each.axis === axis).length / 2,
  );
  const reach = meanOf(states.map(({ curvature }) => curvature)).map((curvature, index) =>
    held[index] || curvature === 0 ? 0 : 1 / (Math.max(1, crowds[index]) * curvature),
  );

  // Plain EM crawls along a shift. This goes straight to what the priors prefer (Liu, Rubin & Wu 1998).
  const curvatures = meanOf(states.map(({ priorCurvature }) => priorCurvature));
  const discretes = graph.discretes.map(({ field }) => field);
  const shifts = graph.shifts
    .filter(({ of }) => ![...of.values()].some((part) => dependsOn(part, discretes)))
    .flatMap(({ count, of }) => {
      const parts = landscape.byCoordinate(({ field }, unit) => valueAt(of.get(field) ?? -1, unit));
      return Array.from({ length: count }, (_, part) =>
        [...parts.keys()].filter((index) => parts[index] === part),
      );
    })
    .filter((moved) => moved.every((index) => !held[index] || drawn[index]));

  return (gradient) => {
    const change = gradient.map((slope, index) => within(LONGEST_STEP, slope * reach[index]));
    for (const moved of shifts) {
      const sumOf = (values: Float64Array): number =>
        moved.reduce((sum, index) => sum + values[index], 0);
      const step = within(LONGEST_STEP, sumOf(gradient) / sumOf(curvatures));
      for (const index of moved) change[index] += step;
    }
    return change;
  };
}
