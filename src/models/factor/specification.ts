/** What a factor model takes from its responses before it is stated: their scales, and what holds the factors still. */
import { forEachInLine, type Responses } from '../../data/responses.js';
import { dot, step } from '../../math/vectors.js';

export interface FactorSpecification {
  /** Their number, or their names. */
  readonly factors: number | readonly string[];
  readonly areCorrelated: boolean;
  /** `[factor][item]`: 0 for a slope that is fixed at 0, and else 1. */
  readonly isFree: readonly (readonly number[])[];
  /** `[factor][item]`: 1 for the items whose slopes are to be positive in total. */
  readonly markers: readonly (readonly number[])[];
  /** By item. They make the priors the same in any unit. */
  readonly centres: readonly number[];
  readonly scales: readonly number[];
}

type Scales = Pick<FactorSpecification, 'centres' | 'scales'>;

/** Rough axes will do, since any anchors give a valid model. */
const POWER_STEPS = 20;

/** @param isFree `[factor][item]`, as a Q-matrix says. */
export function confirmatory(
  data: Responses,
  factors: readonly string[],
  isFree: FactorSpecification['isFree'],
): FactorSpecification {
  return { factors, areCorrelated: true, isFree, markers: isFree, ...scalesOf(data) };
}

/**
 * Each factor has an anchor: an item that loads on no later factor. That fixes the rotation and loses
 * no model, and any draw can be rotated afterwards.
 */
export function exploratory(data: Responses, factors: number): FactorSpecification {
  const scales = scalesOf(data);
  const anchors = mostDistinct(principalAxes(data, scales, factors));
  const byItem = (test: (item: number) => boolean): number[] =>
    data.items.map((_, item) => Number(test(item)));
  return {
    factors,
    areCorrelated: false,
    isFree: anchors.map((_, at) => byItem((item) => !anchors.slice(0, at).includes(item))),
    markers: anchors.map((anchor) => byItem((item) => item === anchor)),
    ...scales,
  };
}

/** An item with no spread to measure takes a scale of 1. */
function scalesOf({ items, byItem: { starts, numbers = new Float64Array() } }: Responses): Scales {
  const columns = items.map((_, item) => numbers.subarray(starts[item], starts[item + 1]));
  const mean = (values: Float64Array): number =>
    values.reduce((sum, value) => sum + value, 0) / Math.max(1, values.length);
  const centres = columns.map(mean);
  const scales = columns.map(
    (own, item) => Math.sqrt(mean(own.map((each) => (each - centres[item]) ** 2))) || 1,
  );
  return { centres, scales };
}

function removeAlong(vector: Float64Array, direction: Float64Array): void {
  step(vector, vector, -dot(vector, direction) / (dot(direction, direction) || 1), direction);
}

/** `[item][axis]`: the loadings of the standardised responses, by the power method. */
function principalAxes(
  data: Responses,
  { centres, scales }: Scales,
  count: number,
): Float64Array[] {
  const axes: Float64Array[] = [];
  while (axes.length < count) {
    let axis = Float64Array.from(centres, (_, item) => Math.cos(item * axes.length));
    for (let round = 0; round < POWER_STEPS; round++) {
      const next = new Float64Array(axis.length);
      for (const row of data.respondents.keys()) {
        const visit = (use: (item: number, value: number) => void): void => {
          forEachInLine(data.byRespondent, row, (item, _, number = 0) => {
            use(item, (number - centres[item]) / scales[item]);
          });
        };
        let score = 0;
        visit((item, value) => (score += value * axis[item]));
        visit((item, value) => (next[item] += value * score));
      }
      for (const earlier of axes) removeAlong(next, earlier);
      // At the fixed point, an axis's squares add up to its eigenvalue.
      const size = (dot(next, next) * dot(axis, axis)) ** 0.25 || 1;
      axis = next.map((value) => value / size);
    }
    axes.push(axis);
  }
  return centres.map((_, item) => Float64Array.from(axes, (axis) => axis[item]));
}

/** The longest row, and then each time the longest across those already taken. */
function mostDistinct(rows: readonly Float64Array[]): number[] {
  const taken: number[] = [];
  while (taken.length < rows[0].length) {
    const sizes = rows.map((row, at) => (taken.includes(at) ? -1 : dot(row, row)));
    const longest = sizes.indexOf(sizes.reduce((most, size) => Math.max(most, size)));
    const direction = rows[longest].slice();
    for (const row of rows) removeAlong(row, direction);
    taken.push(longest);
  }
  return taken;
}
