/** Fits each superchain's proposals to its own chains, and to no others. */
import { triangleSize, type Moments, type Proposals } from '../engines/engine.js';
import { NOISE_SCALE } from '../math/noise.js';
import type { ProposalGroup } from '../models/model.js';
import { sharedArray } from '../platform/shared-memory.js';
import type { Threads } from '../platform/threads.js';

/** A jump that is too narrow gets stuck; one a little too wide loses little. */
const WIDENING = 1.15;

/** Over √dimensions, a random walk's step in standard deviations: near the best for a normal target. */
const WALK_STEP = 2.2;

/**
 * The old proposal counts for this many sweeps of one chain. It keeps the covariance positive
 * definite, and shrinks the steps of a chain that never moved.
 */
const OLD_PROPOSAL_WEIGHT = 3;

/** Fewer moments than this would not repay a thread's messages. */
const MOMENTS_PER_THREAD = 2 ** 18;

type Extent = Pick<ProposalGroup, 'units' | 'dimensions'>;

const spreadScale = WIDENING / NOISE_SCALE;

function stepScale(dimensions: number): number {
  return WALK_STEP / Math.sqrt(dimensions) / NOISE_SCALE;
}

function emptyProposals({ units, dimensions }: Extent, superchains: number): Proposals {
  return {
    location: sharedArray(Float32Array, superchains * dimensions * units),
    spread: sharedArray(Float32Array, superchains * triangleSize(dimensions) * units),
    step: sharedArray(Float32Array, superchains * triangleSize(dimensions) * units),
  };
}

/** Proposals from the model's rough guesses. Only their random walk is fit for use. */
export function initialProposals(group: ProposalGroup, superchains: number): Proposals {
  const { units, dimensions } = group;
  const proposals = emptyProposals(group, superchains);
  const size = triangleSize(dimensions) * units;
  for (let dimension = 0; dimension < dimensions; dimension++) {
    const diagonal = (triangleSize(dimension + 1) - 1) * units;
    for (let unit = 0; unit < units; unit++) {
      const spread = group.roughSpread(unit, dimension);
      proposals.spread[diagonal + unit] = spread * spreadScale;
      proposals.step[diagonal + unit] = spread * stepScale(dimensions);
    }
  }
  for (let superchain = 1; superchain < superchains; superchain++) {
    proposals.spread.copyWithin(superchain * size, 0, size);
    proposals.step.copyWithin(superchain * size, 0, size);
  }
  return proposals;
}

export interface Window {
  readonly sweeps: number;
  readonly superchainSize: number;
  readonly moments: Moments;
}

/**
 * The jump takes the mean and covariance of the pooled chains. The random walk
 * takes the covariance within chains, because a superchain's chains may sit in different modes.
 */
export function fitProposals(
  group: Extent,
  old: Proposals,
  { sweeps, superchainSize, moments }: Window,
  fitted = emptyProposals(group, superchainsOf(group, old)),
  [firstUnit, endUnit] = [0, group.units],
): Proposals {
  const { units, dimensions } = group;
  const entries = triangleSize(dimensions);
  const superchains = superchainsOf(group, old);
  const chains = superchains * superchainSize;
  const count = sweeps * superchainSize;
  const { sums, products } = moments;

  const mean = new Float64Array(dimensions);
  const pooled = new Float64Array(entries);
  const within = new Float64Array(entries);
  const refit = createRefitter(group, count);

  for (let unit = firstUnit; unit < endUnit; unit++) {
    for (let superchain = 0; superchain < superchains; superchain++) {
      const first = unit * chains + superchain * superchainSize;
      for (let row = 0, entry = 0; row < dimensions; row++) {
        const rowSums = first + row * units * chains;
        let total = 0;
        for (let chain = 0; chain < superchainSize; chain++) total += sums[rowSums + chain];
        mean[row] = total / count;
        const slot = (superchain * dimensions + row) * units + unit;
        fitted.location[slot] = old.location[slot] + mean[row];

        for (let column = 0; column <= row; column++, entry++) {
          const columnSums = first + column * units * chains;
          const entryProducts = first + entry * units * chains;
          let raw = 0;
          let ofChainMeans = 0;
          for (let chain = 0; chain < superchainSize; chain++) {
            raw += products[entryProducts + chain];
            ofChainMeans += sums[rowSums + chain] * sums[columnSums + chain];
          }
          pooled[entry] = raw / count - mean[row] * mean[column];
          within[entry] = (raw - ofChainMeans / sweeps) / count;
        }
      }
      const start = superchain * entries * units + unit;
      refit(pooled, spreadScale, old.spread, fitted.spread, start);
      refit(within, stepScale(dimensions), old.step, fitted.step, start);
    }
  }
  return fitted;
}

function superchainsOf({ units, dimensions }: Extent, { location }: Proposals): number {
  return location.length / (dimensions * units);
}

/** One thread's units. */
export class ProposalFitter {
  constructor(private readonly values: Parameters<typeof fitProposals>) {}

  run(): void {
    fitProposals(...this.values);
  }
}

/** The same proposals, with the units shared among threads. A GPU waits for this. */
export async function fitProposalsOn(
  threads: Threads | undefined,
  { units, dimensions }: Extent,
  old: Proposals,
  window: Window,
): Promise<Proposals> {
  const group = { units, dimensions };
  const worth = Math.floor(window.moments.products.length / MOMENTS_PER_THREAD);
  const count = Math.min(threads?.count ?? 1, worth);
  if (!threads || count < 2) return fitProposals(group, old, window);
  const fitted = emptyProposals(group, superchainsOf(group, old));
  const service = { module: 'sampling/tuning.js', type: ProposalFitter };
  const boundOf = (thread: number): number => Math.floor((thread * units) / count);
  const fitters = await Promise.all(
    Array.from({ length: count }, (_, thread) =>
      threads.create(thread, service, [
        group,
        old,
        window,
        fitted,
        [boundOf(thread), boundOf(thread + 1)],
      ]),
    ),
  );
  await Promise.all(fitters.map((fitter) => fitter.call('run')));
  for (const fitter of fitters) fitter.release();
  return fitted;
}

/** Writes `scale ×` the Cholesky factor of `covariance`, blended with the old factor's diagonal. */
type Refit = (
  covariance: Float64Array,
  scale: number,
  old: Float32Array,
  fitted: Float32Array,
  start: number,
) => void;

function createRefitter({ units, dimensions }: Extent, count: number): Refit {
  const oldShare = OLD_PROPOSAL_WEIGHT / (OLD_PROPOSAL_WEIGHT + count);
  return (covariance, scale, old, fitted, start) => {
    const weight = (1 - oldShare) * scale * scale;
    for (let row = 0, rowStart = 0; row < dimensions; rowStart += ++row) {
      for (let column = 0, columnStart = 0; column <= row; columnStart += ++column) {
        let rest = weight * covariance[rowStart + column];
        for (let inner = 0; inner < column; inner++) {
          rest -=
            fitted[start + (rowStart + inner) * units] *
            fitted[start + (columnStart + inner) * units];
        }
        const slot = start + (rowStart + column) * units;
        if (column < row) {
          // A fixed coordinate has no spread, and explains nothing of the others.
          const pivot = fitted[start + (columnStart + column) * units];
          fitted[slot] = pivot > 0 ? rest / pivot : 0;
        } else {
          fitted[slot] = Math.sqrt(Math.max(rest, 0) + oldShare * old[slot] * old[slot]);
        }
      }
    }
  };
}
