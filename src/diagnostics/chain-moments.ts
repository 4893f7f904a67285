import { sharedArray } from '../platform/shared-memory.js';

/** Each chain's own mean and variance of some quantities, both as `[quantity][chain]`. */
export interface ChainMoments {
  readonly chains: number;
  readonly count: number;
  readonly means: Float32Array;
  readonly variances: Float32Array;
}

/** Zeros, in shared memory. */
export function emptyMoments(count: number, chains: number): ChainMoments {
  const [means, variances] = [0, 1].map(() => sharedArray(Float32Array, count * chains));
  return { chains, count, means, variances };
}

/** Keeps a certain key from seeming far from one that is merely very likely. */
const LEAST_EVENT_VARIANCE = 0.01;

/** The moments of events, from each chain's probability of them as `[event][chain]`. */
export function momentsOfEvents(probabilities: Float32Array, chains: number): ChainMoments {
  return {
    chains,
    count: probabilities.length / chains,
    means: probabilities,
    variances: probabilities.map(
      (probability) => probability * (1 - probability) + LEAST_EVENT_VARIANCE,
    ),
  };
}

export interface Pooled {
  readonly mean: number;
  /** The mean of the chains' own variances. */
  readonly within: number;
  /** The variance of the chains' means. */
  readonly between: number;
}

export function poolChains(
  { chains, means, variances }: ChainMoments,
  quantity: number,
  members: readonly number[],
): Pooled {
  const row = quantity * chains;
  const origin = means[row + members[0]];
  let sum = 0;
  let squares = 0;
  let within = 0;
  for (const chain of members) {
    const distance = means[row + chain] - origin;
    sum += distance;
    squares += distance * distance;
    within += variances[row + chain];
  }
  const distance = sum / members.length;
  return {
    mean: origin + distance,
    within: within / members.length,
    between: Math.max(0, squares / members.length - distance * distance),
  };
}

/** The distance between the lowest and the highest of some chains' means. */
export function rangeOfMeans(
  { chains, means }: ChainMoments,
  quantity: number,
  members: readonly number[],
): number {
  let lowest = Infinity;
  let highest = -Infinity;
  for (const chain of members) {
    const mean = means[quantity * chains + chain];
    if (mean < lowest) lowest = mean;
    if (mean > highest) highest = mean;
  }
  return highest - lowest;
}
