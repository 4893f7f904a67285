/** Stochastic EM, averaged over windows that double in length (Polyak & Juditsky 1992). */
import { sigmoid } from '../../math/special.js';
import { ITEMS } from '../../model/expression.js';
import type { Landscape } from '../climbing/landscape.js';
import { keyShares, keysOf } from '../climbing/optima.js';
import type { Pool } from '../climbing/pool.js';
import { eitherOf } from '../climbing/routes.js';
import { baseRatesOf } from '../climbing/search.js';
import type { EstimatorSetup } from '../estimator.js';
import { meanOf } from '../particles/marginals.js';
import { maximizerOf, type Maximizer } from './maximize.js';
import type { Drawer, State } from './drawer.js';

/** In iterations. */
const WARMUP = 16;
const WINDOWS = [8, 16, 32, 64, 128, 256, 512, 1024, 2048];

/**
 * The search ends when two windows' means are this close, as probabilities, in the root mean square over
 * each parameter's units. Both drift and Monte Carlo error show in that gap.
 */
const TOLERANCE = 0.003;
/** The same, for the base rate while it is the only parameter that moves. */
const FIRST_TOLERANCE = 0.02;

/** The curvature is taken before the slopes that it divides, so that their noise is not the same. */
const CURVATURE_PERIOD = 16;

/** The base rate has run away if the rarer answers' share halves, to under this, and by many keys. */
const RARE_SHARE = 0.1;
const FEWEST_LOST_KEYS = 20;

/** The end is not known in advance, so progress is shown as half made after this many. */
const USUAL_ITERATIONS = 150;

export interface Outcome {
  /** The last window's mean. */
  readonly point: Float64Array;
  readonly converged: boolean;
  /** If so, the base rate is the one found before the items were freed. */
  readonly ranAway?: boolean;
}

export class Climb {
  iterations = 0;
  /** The parameters as the chains have them, and what they must add at the next iteration. */
  private readonly point: Float64Array;
  private change: Float64Array;

  /** @param drawn 1 for each coordinate that the chains draw. */
  constructor(
    private readonly landscape: Landscape,
    private readonly pool: Pool<Drawer>,
    private readonly chains: number,
    private readonly drawn: Uint8Array,
    start: Float64Array,
    private readonly setup: EstimatorSetup,
  ) {
    this.point = start.slice();
    this.change = new Float64Array(start.length);
  }

  /**
   * The parameters are freed in turn. If the base rate or the difficulties move before the
   * abilities have found a real key, they can come to say who answers Yes, under a constant one.
   */
  async run(): Promise<Outcome> {
    const { landscape, drawn } = this;
    await this.runWindow(
      WARMUP,
      drawn.map(() => 1),
    );
    const fields = baseRatesOf(landscape);
    const rates = landscape.mask(({ field }) => fields.includes(field));
    const others = rates?.map((bit, index) => (1 - bit) & (1 - drawn[index]));
    if (!others?.includes(1)) return this.converge(drawn, TOLERANCE);

    const first = await this.converge(eitherOf(drawn, others) as Uint8Array, FIRST_TOLERANCE);
    const before = await this.rareShare();
    const runsAway = async (): Promise<boolean> => {
      const after = await this.rareShare();
      const lostKeys = (before - after) * landscape.graph.units[ITEMS];
      return after < Math.min(RARE_SHARE, before / 2) && lostKeys >= FEWEST_LOST_KEYS;
    };
    const outcome = await this.converge(drawn, TOLERANCE, runsAway);
    if (!(await runsAway())) return outcome;

    this.change = this.changeTo(first.point);
    const held = eitherOf(drawn, rates) as Uint8Array;
    return { ...(await this.converge(held, TOLERANCE)), ranAway: true };
  }

  /** What takes the chains' parameters to those of a point. */
  changeTo(point: Float64Array): Float64Array {
    return point.map((value, index) => (this.drawn[index] ? 0 : value - this.point[index]));
  }

  /** Of the keys, over the chains. */
  private async rareShare(): Promise<number> {
    const { landscape } = this;
    const shares = (await this.states()).map(({ point }) =>
      Math.max(...keyShares(keysOf(landscape.graph, landscape.chancesAt(point)))),
    );
    return 1 - shares.reduce((sum, share) => sum + share / shares.length, 0);
  }

  private async converge(
    held: Uint8Array,
    tolerance: number,
    isHopeless?: () => Promise<boolean>,
  ): Promise<Outcome> {
    let point: Float64Array = this.point.slice();
    let converged = false;
    let lastGap = Infinity;
    for (const length of WINDOWS) {
      const mean = await this.runWindow(length, held);
      if (mean === null) break;
      const gap = this.gapBetween(point, mean);
      // Two noisy means can agree by chance, so the pair before must have been close too.
      converged = gap <= tolerance && lastGap <= 2 * tolerance;
      [point, lastGap] = [mean, gap];
      if (converged || (await isHopeless?.())) break;
    }
    return { point, converged };
  }

  /** @returns The window's mean parameters, or `null` if time ran out. */
  private async runWindow(length: number, held: Uint8Array): Promise<Float64Array | null> {
    const { point, setup, drawn, pool, chains } = this;
    const mean = new Float64Array(point.length);
    let maximize!: Maximizer;
    for (let iteration = 0; iteration < length; iteration++) {
      if (performance.now() > setup.deadline) return null;
      if (iteration % CURVATURE_PERIOD === 0)
        maximize = maximizerOf(this.landscape, held, drawn, await this.states());
      const { change } = this;
      const gradients = await pool.split(chains, (drawer) => drawer.call('iterate', change));
      this.change = maximize(meanOf(gradients));
      for (let index = 0; index < point.length; index++) {
        if (drawn[index] === 0) point[index] += change[index];
        mean[index] += (point[index] + this.change[index]) / length;
      }
      this.iterations++;
      setup.onProgress?.(this.iterations / (this.iterations + USUAL_ITERATIONS));
    }
    return mean;
  }

  private states(): Promise<State[]> {
    return this.pool.split(this.chains, (drawer) => drawer.call('states'));
  }

  private gapBetween(before: Float64Array, after: Float64Array): number {
    const gaps = this.landscape.objective.parameters.map(({ field, units, real }) => {
      // A quarter is the slope of a chance in the middle of its range.
      const scaled = real?.law.family === 'logitBeta' ? sigmoid : (value: number) => value / 4;
      const coordinates = units.map((unit) => this.landscape.coordinateOf(field, unit));
      const squares = coordinates.map((at) =>
        this.drawn[at] || !real ? 0 : (scaled(after[at]) - scaled(before[at])) ** 2 / units.length,
      );
      return Math.sqrt(squares.reduce((sum, square) => sum + square, 0));
    });
    return Math.max(0, ...gaps);
  }
}
