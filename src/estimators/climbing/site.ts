/**
 * A method is written for one start, as a generator that yields each site that it wants evaluated.
 * `Climber` runs several of them side by side, one in each lane of the kernel.
 */
import type { Random } from '../../math/random.js';
import type { Problem } from './problem.js';

/** Which of a family of objectives is meant. */
export interface Terrain {
  /** A key is summed out as T·log Σ exp(· / T): plainly at 1, and by its better value at 0. */
  readonly temperature: number;
  /** Multiplies the parameters' log prior. */
  readonly priorWeight: number;
  /** Whether a learned base rate stays where it is. */
  readonly holdsBaseRate: boolean;
}

export const POSTERIOR: Terrain = { temperature: 1, priorWeight: 1, holdsBaseRate: false };

/** A point, and what the kernel found there. */
export class Site {
  /** −∞ outside the range in which the kernel is safe. */
  objective = NaN;
  readonly gradient: Float64Array;
  /** The inverse of a positive estimate of each coordinate's curvature. */
  readonly reach: Float64Array;
  /** It is filled in only if it is there. */
  probabilityYes: Float64Array | null = null;

  constructor(
    readonly point: Float64Array,
    public terrain: Terrain,
  ) {
    this.gradient = new Float64Array(point.length);
    this.reach = new Float64Array(point.length);
  }
}

export type Route<Result> = Generator<Site, Result, undefined>;

/** Where a route ended. */
export interface Summit {
  readonly site: Site;
  readonly converged: boolean;
}

/** One start's own things. */
export interface Attempt {
  readonly problem: Problem;
  /** Counts from 0 over the whole search. */
  readonly start: number;
  readonly random: Random;
  iterations: number;
  /** Once this is set, a route ends as soon as it can. */
  isLate: boolean;
}
