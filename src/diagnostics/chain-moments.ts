import { bundleCount, drawCount, runStart, type DrawBlock } from '../models/draws.js';

/** Each chain's own mean and variance of some quantities, both as `[quantity][chain]`. */
export interface ChainMoments {
  readonly chains: number;
  readonly count: number;
  readonly means: Float64Array;
  readonly variances: Float64Array;
}

export function momentsOfDraws(blocks: readonly DrawBlock[]): ChainMoments {
  const { chains, shape } = blocks[0];
  const draws = drawCount(blocks);
  const origins = new Float64Array(shape.reals * chains);
  const means = new Float64Array(origins.length);
  const variances = new Float64Array(origins.length);

  // Sums are of distances from the first draw, so a chain that never moved has no variance at all.
  for (const block of blocks) {
    const { reals, lanes } = block;
    const length = block.draws * lanes;
    for (let bundle = 0; bundle < bundleCount(block); bundle++) {
      const width = Math.min(lanes, chains - bundle * lanes);
      for (let scalar = 0; scalar < shape.reals; scalar++) {
        const start = runStart(block, 'reals', bundle, scalar);
        for (let lane = 0; lane < width; lane++) {
          const slot = scalar * chains + bundle * lanes + lane;
          if (block === blocks[0]) origins[slot] = reals[start + lane];
          const origin = origins[slot];
          let sum = means[slot];
          let squares = variances[slot];
          for (let index = start + lane; index < start + length; index += lanes) {
            const distance = reals[index] - origin;
            sum += distance;
            squares += distance * distance;
          }
          means[slot] = sum;
          variances[slot] = squares;
        }
      }
    }
  }
  for (let slot = 0; slot < means.length; slot++) {
    const distance = means[slot] / draws;
    variances[slot] = Math.max(0, variances[slot] / draws - distance * distance);
    means[slot] = origins[slot] + distance;
  }
  return { chains, count: shape.reals, means, variances };
}

/** Keeps a certain key from seeming far from one that is merely very likely. */
const LEAST_EVENT_VARIANCE = 0.01;

/** The moments of events, from each chain's probability of them as `[event][chain]`. */
export function momentsOfEvents(probabilities: Float64Array, chains: number): ChainMoments {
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
