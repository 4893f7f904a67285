import { drawCount, runStart, type DrawBlock } from '../models/draws.js';

/** Each chain's own mean and variance of some quantities, both as `[quantity][chain]`. */
export interface ChainMoments {
  readonly chains: number;
  readonly count: number;
  readonly means: Float32Array;
  readonly variances: Float32Array;
}

/** A chain's sums run through all the blocks before any rounding, so their cuts change no bit. */
export function momentsOfDraws(blocks: readonly DrawBlock[]): ChainMoments {
  const { chains, shape } = blocks[0];
  const draws = drawCount(blocks);
  const means = new Float32Array(shape.reals * chains);
  const variances = new Float32Array(means.length);
  for (let scalar = 0, slot = 0; scalar < shape.reals; scalar++) {
    for (let chain = 0; chain < chains; chain++, slot++) {
      // Distances are from the first draw, so a chain that never moved has no variance at all.
      const origin = blocks[0].reals[firstOf(blocks[0], scalar, chain)];
      let sum = 0;
      let squares = 0;
      for (const block of blocks) {
        const { reals, lanes } = block;
        const first = firstOf(block, scalar, chain);
        for (let index = first; index < first + block.draws * lanes; index += lanes) {
          const distance = reals[index] - origin;
          sum += distance;
          squares += distance * distance;
        }
      }
      means[slot] = origin + sum / draws;
      variances[slot] = Math.max(0, squares / draws - (sum / draws) ** 2);
    }
  }
  return { chains, count: shape.reals, means, variances };
}

function firstOf(block: DrawBlock, scalar: number, chain: number): number {
  return runStart(block, 'reals', Math.floor(chain / block.lanes), scalar) + (chain % block.lanes);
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
