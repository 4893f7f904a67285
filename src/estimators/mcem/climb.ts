/** Stochastic EM, averaged over windows that double in length (Polyak & Juditsky 1992). */
import type { Moments } from '../../engines/engine.js';
import { LANES } from '../../engines/simd/image.js';
import { sigmoid } from '../../math/special.js';
import type { EstimatorSetup } from '../estimator.js';
import type { Crew } from '../particles/crew.js';
import { respondentPriors, type Frame } from '../particles/frame.js';
import { meanOf } from '../particles/marginals.js';
import { priorProposals, refitProposals, type SidePriors } from '../particles/proposals.js';
import {
  SWEEPS_PER_ITERATION,
  type Chains,
  type Iteration,
  type Parameters,
  type Request,
} from './chains.js';
import { Maximizer, type Freed, type Means } from './maximize.js';

/** In iterations. The warm-up's first three windows use only the random walk. */
const WARMUP_WINDOWS = [4, 4, 8, 16];
const WALKING_WINDOWS = 3;
const WINDOWS = [8, 16, 32, 64, 128, 256, 512, 1024, 2048];

/**
 * The search ends when two windows' means are this close, as probabilities: in the base rate, and
 * in the root mean square over difficulties. Both drift and Monte Carlo error show in that gap.
 */
const TOLERANCE = 0.003;
/** The same, for the base rate while it is the only parameter that moves. */
const FIRST_TOLERANCE = 0.02;

/** The base rate has run away if the rarer answer's share halves, to under this, and by many keys. */
const RARE_SHARE = 0.1;
const FEWEST_LOST_KEYS = 20;

/** The end is not known in advance, so progress is shown as half made after this many. */
const USUAL_ITERATIONS = 150;

export interface Summit {
  /** With the last window's mean parameters. */
  readonly request: Request;
  readonly iterations: number;
  readonly converged: boolean;
  /** If so, the base rate is the one found before the difficulties were freed. */
  readonly ranAway: boolean;
}

type Setup = Pick<EstimatorSetup, 'deadline' | 'signal' | 'onProgress'>;

export class Climb {
  private readonly maximizer: Maximizer;
  private readonly priors: SidePriors;
  private request: Request;
  private iterations = 0;

  constructor(
    private readonly frame: Frame,
    respondents: number,
    private readonly crew: Crew<Chains>,
    private readonly setup: Setup,
  ) {
    this.maximizer = new Maximizer(frame, respondents);
    this.priors = Array.from({ length: respondents }, (_, unit) => respondentPriors(frame, unit));
    const proposals = priorProposals(this.priors);
    this.request = { parameters: this.maximizer.start(), shift: 0, proposals, walkOnly: true };
  }

  /**
   * The parameters are freed in turn. If the base rate or the difficulties move before the
   * abilities have found a real key, they can come to say who answers Yes, under a constant one.
   */
  async run(): Promise<Summit> {
    const { specification, difficultyPriors } = this.frame;
    for (const [window, length] of WARMUP_WINDOWS.entries()) {
      this.request = { ...this.request, walkOnly: window < WALKING_WINDOWS };
      await this.runWindow(length, {});
    }
    const all = { baseRate: true, difficulty: true } as const;
    if (specification.fixedBaseRate !== null || difficultyPriors.length === 0)
      return this.converge(all, TOLERANCE);

    const first = await this.converge({ baseRate: true }, FIRST_TOLERANCE);
    const runsAway = ({ baseRate }: Parameters): boolean =>
      this.hasRunAway(first.request.parameters.baseRate, baseRate);
    const summit = await this.converge(all, TOLERANCE, runsAway);
    if (!runsAway(summit.request.parameters)) return summit;

    this.request = first.request;
    return { ...(await this.converge({ difficulty: true }, TOLERANCE)), ranAway: true };
  }

  /** With few responses to an item, its own difficulty can take over the work of its key. */
  private hasRunAway(from: number, to: number): boolean {
    const [before, after] = [from, to].map((value) => sigmoid(-Math.abs(value)));
    const lostKeys = (before - after) * this.frame.freeKeys.length;
    return after < Math.min(RARE_SHARE, before / 2) && lostKeys >= FEWEST_LOST_KEYS;
  }

  private async converge(
    frees: Freed,
    tolerance: number,
    isHopeless?: (parameters: Parameters) => boolean,
  ): Promise<Summit> {
    let { parameters } = this.request;
    let converged = false;
    let lastGap = Infinity;
    for (const length of WINDOWS) {
      const mean = await this.runWindow(length, frees);
      if (mean === null) break;
      const gap = gapBetween(parameters, mean);
      // Two noisy means can agree by chance, so the pair before must have been close too.
      converged = gap <= tolerance && lastGap <= 2 * tolerance;
      lastGap = gap;
      parameters = mean;
      if (converged || isHopeless?.(parameters)) break;
    }
    const { iterations } = this;
    return { request: { ...this.request, parameters }, iterations, converged, ranAway: false };
  }

  /** @returns The window's mean parameters, or `null` if time ran out. */
  private async runWindow(length: number, frees: Freed): Promise<Parameters | null> {
    const difficulty = new Float64Array(this.frame.difficultyPriors.length);
    let baseRate = 0;
    const { location, spread } = this.request.proposals;
    const moments = {
      sums: new Float32Array(location.length),
      products: new Float32Array(spread.length),
    };
    let draws = 0;
    for (let index = 0; index < length; index++) {
      this.setup.signal?.throwIfAborted();
      if (performance.now() > this.setup.deadline) return null;
      const { request } = this;
      const bundles = await this.crew.ask((chains) => chains.call('iterate', request));
      const step = this.maximizer.step(request.parameters, meansOf(bundles), frees);
      this.request = { ...request, ...step };
      this.iterations++;
      this.setup.onProgress?.(this.iterations / (this.iterations + USUAL_ITERATIONS));

      step.parameters.difficulty.forEach((value, item) => (difficulty[item] += value / length));
      baseRate += step.parameters.baseRate / length;
      for (const bundle of bundles) addMoments(moments, bundle.moments);
      draws += bundles.length * LANES * SWEEPS_PER_ITERATION;
    }
    const proposals = refitProposals(this.priors, this.request.proposals, moments, draws);
    this.request = { ...this.request, proposals };
    return { difficulty, baseRate };
  }
}

function meansOf(bundles: readonly Iteration[]): Means {
  const mean = (name: keyof Means): Float64Array => meanOf(bundles.map((bundle) => bundle[name]));
  return {
    probabilityYes: mean('probabilityYes'),
    score: mean('score'),
    curvature: mean('curvature'),
    abilityMoments: mean('abilityMoments'),
  };
}

function addMoments(total: Moments, more: Moments): void {
  for (const name of ['sums', 'products'] as const) {
    const [sums, terms] = [total[name], more[name]];
    for (let index = 0; index < sums.length; index++) sums[index] += terms[index];
  }
}

function gapBetween(before: Parameters, after: Parameters): number {
  const meanSquare = after.difficulty.reduce(
    (sum, value, item, { length }) =>
      sum + (sigmoid(value) - sigmoid(before.difficulty[item])) ** 2 / length,
    0,
  );
  const ofBaseRate = Math.abs(sigmoid(after.baseRate) - sigmoid(before.baseRate));
  return Math.max(Math.sqrt(meanSquare), ofBaseRate);
}
