/** Posterior summaries from independent groups of draws, which may differ in weight. */
import { exp } from '../../math/fast-math.js';
import type { Marginals } from '../estimator.js';

const TAIL = 0.025;

/**
 * @param groups Logits, each as `[unit][draw]`, with the same number of draws.
 * @param weights One for each group. They add up to 1.
 */
export function marginalsOf(
  groups: readonly Float32Array[],
  weights: readonly number[],
  units: number,
): Marginals {
  const size = groups[0].length / units;
  const [estimate, sd, lower, median, upper, mcse] = Array.from(
    { length: 6 },
    () => new Float64Array(units),
  );
  const copies = apportion(weights, size * groups.length);
  const sample = new Float32Array(size * groups.length);
  const values = new Float32Array(size);
  const means = new Float64Array(groups.length);

  for (let unit = 0; unit < units; unit++) {
    let squares = 0;
    let filled = 0;
    groups.forEach((logits, group) => {
      let sum = 0;
      for (let draw = 0; draw < size; draw++) {
        const value = 1 / (1 + exp(-logits[unit * size + draw]));
        values[draw] = value;
        sum += value;
        squares += weights[group] * value * value;
      }
      means[group] = sum / size;
      estimate[unit] += weights[group] * means[group];
      for (let copy = 0; copy < copies[group]; copy++) sample[filled++] = values[copy % size];
    });
    sd[unit] = Math.sqrt(Math.max(0, squares / size - estimate[unit] ** 2));
    mcse[unit] = errorOfMean(means, weights, estimate[unit]);
    sample.sort();
    [lower[unit], median[unit], upper[unit]] = [TAIL, 0.5, 1 - TAIL].map(
      (share) => sample[Math.round(share * (sample.length - 1))],
    );
  }
  return { estimate, sd, lower, median, upper, mcse };
}

/** Whole numbers in proportion to the weights. */
function apportion(weights: readonly number[], total: number): number[] {
  let share = 0;
  return weights.map((weight) => {
    const before = Math.round(share * total);
    share += weight;
    return Math.round(share * total) - before;
  });
}

/** The groups' means are taken to vary alike, so that one heavy group cannot hide its own error. */
function errorOfMean(means: Float64Array, weights: readonly number[], mean: number): number {
  const squares = means.reduce((sum, value) => sum + (value - mean) ** 2, 0);
  const concentration = weights.reduce((sum, weight) => sum + weight * weight, 0);
  return Math.sqrt((concentration * squares) / (means.length - 1));
}

/** Element by element. */
export function meanOf(
  groups: readonly ArrayLike<number>[],
  weights: readonly number[] = groups.map(() => 1 / groups.length),
): Float64Array {
  const mean = new Float64Array(groups[0].length);
  groups.forEach((values, group) => {
    for (let index = 0; index < mean.length; index++) mean[index] += weights[group] * values[index];
  });
  return mean;
}
