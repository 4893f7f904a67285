/**
 * Groups chains by where they settled. Chains are split in two wherever, on some quantity, their
 * means leave a gap that the draws on neither side reach across; then each part is tried again.
 * Chains that merely mix slowly spread out evenly, leave no such gap, and stay together.
 */
import { poolChains, rangeOfMeans, type ChainMoments } from './chain-moments.js';

/** In standard deviations of the difference between a draw from one side and one from the other. */
const CLEAR_GAP = 3;

/** More than this tells a reader nothing further, and each split costs a pass over the chains. */
const MOST_MODES = 24;

interface Split {
  readonly gap: number;
  readonly parts: readonly number[][];
}

/** @returns Each mode's chains in ascending order; the largest mode first. */
export function findModes(tables: readonly ChainMoments[], chains: readonly number[]): number[][] {
  const settled: number[][] = [];
  const open = [[...chains]];
  for (let group = open.shift(); group !== undefined; group = open.shift()) {
    const hasRoom = settled.length + open.length + 2 <= MOST_MODES;
    const split = hasRoom && group.length > 1 ? clearestSplit(tables, group) : null;
    if (split) open.push(...split.parts);
    else settled.push(group.sort((first, second) => first - second));
  }
  return settled.sort((first, second) => second.length - first.length || first[0] - second[0]);
}

function clearestSplit(tables: readonly ChainMoments[], group: readonly number[]): Split | null {
  let clearest: Split | null = null;
  for (const table of tables) {
    for (let quantity = 0; quantity < table.count; quantity++) {
      const needed: number = clearest?.gap ?? CLEAR_GAP;
      // The two sides' variances add up to at least the mean one, so most quantities end here.
      if (
        rangeOfMeans(table, quantity, group) <=
        needed * Math.sqrt(poolChains(table, quantity, group).within)
      )
        continue;
      const split = splitAtWidestGap(table, quantity, group);
      if (split.gap > needed) clearest = split;
    }
  }
  return clearest;
}

function splitAtWidestGap(table: ChainMoments, quantity: number, group: readonly number[]): Split {
  const meanOf = (chain: number): number => table.means[quantity * table.chains + chain];
  const sorted = group.toSorted((first, second) => meanOf(first) - meanOf(second));
  const gapBefore = (rank: number): number => meanOf(sorted[rank]) - meanOf(sorted[rank - 1]);
  let cut = 1;
  for (let rank = 2; rank < sorted.length; rank++) if (gapBefore(rank) > gapBefore(cut)) cut = rank;

  const parts = [sorted.slice(0, cut), sorted.slice(cut)];
  const variance = parts.reduce((sum, part) => {
    const { within, between } = poolChains(table, quantity, part);
    return sum + within + between;
  }, 0);
  return { gap: gapBefore(cut) / Math.sqrt(variance), parts };
}
