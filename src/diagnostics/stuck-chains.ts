/** One odd chain among hundreds barely moves any R-hat, so it needs checks of its own. */
import { median } from '../math/vectors.js';
import { poolChains, rangeOfMeans, type ChainMoments } from './chain-moments.js';
import { familyWiseScore, studentScore } from './thresholds.js';

/** A chain is frozen if this share of the quantities that are not fixed never changed in it. */
const FROZEN_SHARE = 0.9;

/** An outlier's mean is this many posterior standard deviations from the other chains' ... */
const OUTLYING_DISTANCE = 2;

/** ... and this many times as far out as the next chain in, which the end of a long tail is not ... */
const ISOLATION = 1.75;

/** ... and it takes this many chains to know how far their means usually lie from each other. */
const FEWEST_CHAINS = 8;

/**
 * A typical chain must also have this many effective draws of every quantity. In shorter chains,
 * a passing visit to a tail looks the same as being stuck there.
 */
const FEWEST_EFFECTIVE_DRAWS = 6;

/** The median absolute deviation of a standard normal. */
const NORMAL_MAD = 0.6745;
/** A spread taken from it is as uncertain as a standard deviation from this share of the values. */
const MAD_EFFICIENCY = 0.37;

/** @param fixed How many of the quantities the model holds constant. */
export function findFrozenChains(
  { chains, count, variances }: ChainMoments,
  fixed: number,
): number[] {
  const unchanged = new Int32Array(chains).fill(-fixed);
  for (let slot = 0; slot < variances.length; slot++)
    if (variances[slot] === 0) unchanged[slot % chains]++;
  return Array.from(unchanged.keys()).filter(
    (chain) => unchanged[chain] >= FROZEN_SHARE * (count - fixed),
  );
}

/** The chains of one mode whose mean of some quantity is both far from the rest, and surely so. */
export function findOutlyingChains(table: ChainMoments, mode: readonly number[]): number[] {
  if (mode.length < FEWEST_CHAINS) return [];
  const score = studentScore(
    familyWiseScore(2 * mode.length * table.count),
    MAD_EFFICIENCY * mode.length,
  );
  const outlying = new Set<number>();
  for (let quantity = 0; quantity < table.count; quantity++) {
    const { within, between } = poolChains(table, quantity, mode);
    const isShort = (varianceOfMeans: number): boolean =>
      FEWEST_EFFECTIVE_DRAWS * varianceOfMeans > within;
    const isNarrow = rangeOfMeans(table, quantity, mode) <= OUTLYING_DISTANCE * Math.sqrt(within);
    if (isNarrow && !isShort(between)) continue;

    const means = Float64Array.from(mode, (chain) => table.means[quantity * table.chains + chain]);
    const centre = median(means);
    const distances = means.map((mean) => Math.abs(mean - centre));
    const usualDistance = median(distances) / NORMAL_MAD;
    if (isShort(Math.min(between, usualDistance ** 2))) return [];
    const limit = Math.max(
      OUTLYING_DISTANCE * Math.sqrt(within + usualDistance ** 2),
      score * usualDistance,
    );
    const cutoff = lastIsolated(distances, limit);
    distances.forEach((distance, index) => {
      if (distance >= cutoff) outlying.add(mode[index]);
    });
  }
  return [...outlying];
}

/** The least distance over `limit` that stands clear of all smaller ones; else infinity. */
function lastIsolated(distances: Float64Array, limit: number): number {
  const sorted = distances.toSorted();
  return (
    sorted.find(
      (distance, rank) => rank > 0 && distance > Math.max(limit, ISOLATION * sorted[rank - 1]),
    ) ?? Infinity
  );
}
