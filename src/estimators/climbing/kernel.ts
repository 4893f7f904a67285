/** One instance of kernels/simd/climb, loaded with a problem. */
import { logBeta, logit } from '../../math/special.js';
import { isFixed } from '../../models/beta-prior.js';
import { freePriors, learnsBaseRate, type Problem } from './problem.js';
import type { Site } from './site.js';

/** Starts to a vector. */
export const LANES = 2;

/** The log posterior has a coordinate for each free parameter, and the bound has two. */
export type Objective = 'posterior' | 'bound';

/** A Beta factor's shapes are kept above this, where exp E log p is still far from underflow. */
export const LEAST_SHAPE = 0.02;

/** Within this, the kernel's products stay in float64's range. */
export const LARGEST_COORDINATE = 60;

/** Stands in for 0, by which the kernel would divide. */
const LEAST_TEMPERATURE = 1e-12;

type ProblemArray =
  'starts' | 'others' | 'labelCounts' | 'keyPriors' | 'free' | 'priors' | 'nodeRanges' | 'nodes';
type LaneArray =
  | 'point'
  | 'temperature'
  | 'priorWeight'
  | 'objective'
  | 'gradient'
  | 'curvature'
  | 'probabilityYes'
  | 'difficultyMoments';

interface Exports extends Record<ProblemArray | LaneArray, { readonly value: number }> {
  prepare(
    respondents: number,
    items: number,
    responses: number,
    free: number,
    coordinates: number,
    nodes: number,
  ): void;
  fix(parameter: number, logit: number): void;
  evaluatePosterior(): void;
  evaluateBound(leastShape: number): void;
}

export class Kernel {
  private readonly exports: Exports;
  private readonly arrays: Record<LaneArray, Float64Array>;
  /** The coordinates from this one on are the base rate's. */
  private readonly baseRateStart: number;

  constructor(
    module: WebAssembly.Module,
    problem: Problem,
    private readonly objective: Objective,
  ) {
    const memory = new WebAssembly.Memory({ initial: 1 });
    const exports = new WebAssembly.Instance(module, { env: { memory } })
      .exports as unknown as Exports;
    const { respondents, items, byItem, free, nodes } = problem;
    const width = objective === 'bound' ? 2 : 1;
    const coordinates = width * free.length;
    exports.prepare(
      respondents,
      items,
      byItem.others.length,
      free.length,
      coordinates,
      nodes.length / 2,
    );

    const copyIn = (name: ProblemArray, values: Uint32Array | Float64Array): void => {
      const Type = values instanceof Uint32Array ? Uint32Array : Float64Array;
      new Type(memory.buffer, exports[name].value >>> 0, values.length).set(values);
    };
    copyIn('starts', byItem.starts);
    copyIn('others', byItem.others);
    copyIn('labelCounts', problem.labelCounts);
    copyIn('keyPriors', problem.keyPriors);
    copyIn('free', free);
    copyIn('nodeRanges', problem.nodeRanges);
    copyIn('nodes', nodes);
    copyIn('priors', priorTable(problem));
    problem.priors.forEach((prior, parameter) => {
      if (isFixed(prior)) exports.fix(parameter, logit(prior));
    });

    const view = (name: LaneArray, vectors: number): Float64Array =>
      new Float64Array(memory.buffer, exports[name].value >>> 0, LANES * vectors);
    this.arrays = {
      point: view('point', coordinates),
      temperature: view('temperature', 1).fill(1),
      priorWeight: view('priorWeight', 1),
      objective: view('objective', 1),
      gradient: view('gradient', coordinates),
      curvature: view('curvature', coordinates),
      probabilityYes: view('probabilityYes', items),
      difficultyMoments: view('difficultyMoments', 2 * items),
    };
    this.exports = exports;
    this.baseRateStart = coordinates - (learnsBaseRate(problem) ? width : 0);
  }

  /** Fills in up to `LANES` sites, in one pass over the responses. */
  evaluate(sites: readonly Site[]): void {
    const areSafe = sites.map((site, lane) => this.write(site, lane));
    if (this.objective === 'bound') this.exports.evaluateBound(LEAST_SHAPE);
    else this.exports.evaluatePosterior();
    sites.forEach((site, lane) => {
      if (areSafe[lane]) this.read(site, lane);
      else site.objective = -Infinity;
    });
  }

  /** For each integrated item, its difficulty's mean and mean square, given this site. */
  difficultyMomentsAt(site: Site): Float64Array {
    this.evaluate([site]);
    return this.arrays.difficultyMoments.filter((_, slot) => slot % LANES === 0);
  }

  private write({ point, terrain }: Site, lane: number): boolean {
    const lanes = this.arrays.point;
    for (let index = 0; index < point.length; index++) {
      if (!(Math.abs(point[index]) <= LARGEST_COORDINATE)) return false;
      lanes[LANES * index + lane] = point[index];
    }
    this.arrays.temperature[lane] = Math.max(terrain.temperature, LEAST_TEMPERATURE);
    this.arrays.priorWeight[lane] = terrain.priorWeight;
    return true;
  }

  private read(site: Site, lane: number): void {
    const { objective, gradient, curvature, probabilityYes } = this.arrays;
    const { gradient: slopes, reach, probabilityYes: key } = site;
    site.objective = objective[lane];
    for (let index = 0; index < slopes.length; index++) {
      slopes[index] = gradient[LANES * index + lane];
      reach[index] = 1 / curvature[LANES * index + lane];
    }
    if (site.terrain.holdsBaseRate) {
      slopes.fill(0, this.baseRateStart);
      reach.fill(0, this.baseRateStart);
    }
    if (key === null) return;
    for (let item = 0; item < key.length; item++) key[item] = probabilityYes[LANES * item + lane];
  }
}

/** α, β and log B(α, β) of each free parameter's prior. Neighbours mostly share theirs. */
function priorTable(problem: Problem): Float64Array {
  const table = new Float64Array(3 * problem.free.length);
  freePriors(problem).forEach((prior, index, priors) => {
    const isShared = index > 0 && prior === priors[index - 1];
    table[3 * index] = prior.alpha;
    table[3 * index + 1] = prior.beta;
    table[3 * index + 2] = isShared ? table[3 * index - 1] : logBeta(prior.alpha, prior.beta);
  });
  return table;
}
