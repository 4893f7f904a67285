/** Means and variances of stretches of each chain, taken as the draws go by. */
import { bundleCount, runStart, type DrawBlock } from '../models/draws.js';
import type { ChainMoments } from './chain-moments.js';

/** One stretch of every chain. Both arrays are `[scalar][chain]`. */
export interface Stretch {
  draws: number;
  readonly means: Float32Array;
  /** Sums of squared distances from the mean. */
  readonly squares: Float32Array;
}

export const BYTES_PER_STRETCH = 2 * Float32Array.BYTES_PER_ELEMENT;

/**
 * Plain data, so that it can be saved. The planned draws are shared equally among the stretches,
 * whose number is even if the plan may be passed.
 */
export interface RunningMoments {
  readonly scalars: number;
  readonly chains: number;
  plannedDraws: number;
  stretches: readonly Stretch[];
}

export function createRunningMoments(
  scalars: number,
  chains: number,
  plannedDraws: number,
  stretches: number,
): RunningMoments {
  return {
    scalars,
    chains,
    plannedDraws,
    stretches: Array.from({ length: stretches }, () => emptyStretch(scalars * chains)),
  };
}

export function drawsSeen({ stretches }: RunningMoments): number {
  return stretches.reduce((sum, { draws }) => sum + draws, 0);
}

export function addBlock(running: RunningMoments, block: DrawBlock): void {
  const seen = drawsSeen(running);
  while (seen + block.draws > running.plannedDraws) doublePlan(running);
  const startOf = (index: number): number => stretchStart(running, index) - seen;
  running.stretches.forEach((stretch, index) => {
    const [first, end] = [Math.max(0, startOf(index)), Math.min(block.draws, startOf(index + 1))];
    if (first < end) addDraws(stretch, block, first, end);
  });
}

/** The stretch that a draw falls in, and its draws from `first` up to `end`. All count from 0. */
export function stretchAround(
  running: RunningMoments,
  draw: number,
): { index: number; first: number; end: number } {
  const plan = { ...running };
  while (draw >= plan.plannedDraws) plan.plannedDraws *= 2;
  const index = plan.stretches.findIndex((_, each) => draw < stretchStart(plan, each + 1));
  return { index, first: stretchStart(plan, index), end: stretchStart(plan, index + 1) };
}

/** Takes the latest stretch as others have accumulated it, by the time of `draws` draws in all. */
export function setLatestStretch(
  running: RunningMoments,
  draws: number,
  { means, squares }: Omit<Stretch, 'draws'>,
): void {
  while (draws > running.plannedDraws) doublePlan(running);
  const { index, first } = stretchAround(running, draws - 1);
  running.stretches = running.stretches.with(index, { draws: draws - first, means, squares });
}

function stretchStart({ plannedDraws, stretches }: RunningMoments, index: number): number {
  return Math.floor((index * plannedDraws) / stretches.length);
}

/** Makes each stretch twice as long, by joining neighbours in place. */
function doublePlan(running: RunningMoments): void {
  const [firsts, seconds] = [0, 1].map((parity) =>
    running.stretches.filter((_, index) => index % 2 === parity),
  );
  seconds.forEach((second, pair) => {
    absorb(firsts[pair], second);
    second.draws = 0;
    for (const values of [second.means, second.squares]) values.fill(0);
  });
  running.stretches = [...firsts, ...seconds];
  running.plannedDraws *= 2;
}

function absorb(stretch: Stretch, { draws, means, squares }: Stretch): void {
  if (draws === 0) return;
  const share = draws / (stretch.draws + draws);
  for (let slot = 0; slot < means.length; slot++)
    merge(stretch, slot, share, means[slot], squares[slot]);
  stretch.draws += draws;
}

export function momentsOfWholeChains({ scalars, chains, stretches }: RunningMoments): ChainMoments {
  const whole = emptyStretch(scalars * chains);
  for (const stretch of stretches) absorb(whole, stretch);
  const variances = whole.squares;
  for (let slot = 0; slot < variances.length; slot++) variances[slot] /= whole.draws;
  return { chains, count: scalars, means: whole.means, variances };
}

function emptyStretch(length: number): Stretch {
  return { draws: 0, means: new Float32Array(length), squares: new Float32Array(length) };
}

function addDraws(stretch: Stretch, block: DrawBlock, first: number, end: number): void {
  const { reals, lanes, chains, shape } = block;
  const count = end - first;
  const [share, weight, bundles] = [count / (stretch.draws + count), 1 / count, bundleCount(block)];
  for (let scalar = 0; scalar < shape.reals; scalar++) {
    for (let bundle = 0; bundle < bundles; bundle++) {
      const width = Math.min(lanes, chains - bundle * lanes);
      const start = runStart(block, 'reals', bundle, scalar);
      for (let lane = 0; lane < width; lane++) {
        // Distances are from the first draw, so a chain that never moved has no variance at all.
        const origin = reals[start + first * lanes + lane];
        let sum = 0;
        let squares = 0;
        for (
          let index = start + (first + 1) * lanes + lane;
          index < start + end * lanes;
          index += lanes
        ) {
          const distance = reals[index] - origin;
          sum += distance;
          squares += distance * distance;
        }
        merge(
          stretch,
          scalar * chains + bundle * lanes + lane,
          share,
          origin + sum * weight,
          Math.max(0, squares - sum * sum * weight),
        );
      }
    }
  }
  stretch.draws += count;
}

/** Chan's update, for more draws with that mean and sum of squares, which are this share of all. */
function merge(stretch: Stretch, slot: number, share: number, mean: number, squares: number): void {
  const distance = mean - stretch.means[slot];
  stretch.means[slot] += share * distance;
  stretch.squares[slot] += squares + stretch.draws * share * distance * distance;
}
