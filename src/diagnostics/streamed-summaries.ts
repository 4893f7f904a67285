/** Summaries of draws that were not kept, from the moments of stretches of each chain. */
import type { ChainMoments } from './chain-moments.js';
import { drawsSeen, type RunningMoments } from './running-moments.js';
import type { Summaries } from './summary/summarize.js';

/** The Monte Carlo error comes from the spread of this many stretches' means, or half if cut short. */
const FEWEST_STRETCHES_IN_ALL = 32;

export function stretchesPerChain(chains: number): number {
  return 2 * Math.ceil(FEWEST_STRETCHES_IN_ALL / (2 * chains));
}

/**
 * Overwrites all of `summaries` but its quantiles. R-hat is the classical one over the stretches,
 * and the ESS that of batch means: ranks and autocorrelations would need the draws themselves.
 */
export function overwriteFromMoments(
  summaries: Summaries,
  running: RunningMoments,
  whole: ChainMoments,
  superchainSize: number,
): void {
  const { chains } = running;
  const draws = drawsSeen(running);
  const stretches = running.stretches.filter((stretch) => stretch.draws > 0);
  const total = chains * draws;
  const batches = chains * stretches.length;
  for (let scalar = 0; scalar < running.scalars; scalar++) {
    const row = scalar * chains;
    let mean = 0;
    for (let chain = 0; chain < chains; chain++) mean += whole.means[row + chain];
    mean /= chains;

    let within = 0;
    let between = 0;
    for (const stretch of stretches) {
      for (let slot = row; slot < row + chains; slot++) {
        within += stretch.squares[slot];
        between += stretch.draws * (stretch.means[slot] - mean) ** 2;
      }
    }
    const variance = (within + between) / (total - 1);
    const longRunVariance = between / (batches - 1);
    const effective = Math.min(total, (total * variance) / longRunVariance);
    const length = total / batches;

    summaries.mean[scalar] = mean;
    summaries.sd[scalar] = Math.sqrt(variance);
    summaries.mcse[scalar] = Math.sqrt(variance / effective);
    summaries.essBulk[scalar] = effective;
    summaries.rhat[scalar] = Math.sqrt(
      (length - 1 + longRunVariance / (within / (total - batches))) / length,
    );
    summaries.nestedRhat[scalar] = nestedRhat(whole, scalar, mean, superchainSize, draws);
  }
  for (const unknown of [summaries.essTail, summaries.autocorrelation, summaries.decayLag])
    unknown.fill(NaN);
}

/** √(1 + B / W) of Margossian et al. 2025. */
function nestedRhat(
  { chains, means, variances }: ChainMoments,
  scalar: number,
  mean: number,
  size: number,
  draws: number,
): number {
  const superchains = chains / size;
  let between = 0;
  let within = 0;
  for (let first = scalar * chains; first < (scalar + 1) * chains; first += size) {
    // Dividing last gives equal means back exactly, so that a constant has no R-hat.
    let centre = 0;
    for (let slot = first; slot < first + size; slot++) centre += means[slot];
    centre /= size;
    between += (centre - mean) ** 2 / (superchains - 1);
    for (let slot = first; slot < first + size; slot++) {
      if (size > 1) within += (means[slot] - centre) ** 2 / (size - 1);
      if (draws > 1) within += (variances[slot] * draws) / (draws - 1) / size;
    }
  }
  return superchains > 1 ? Math.sqrt(1 + between / (within / superchains)) : NaN;
}
