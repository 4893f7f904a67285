/**
 * The factor model's likelihood with the scores integrated out, which is exact. By Woodbury's identity it
 * inverts only factors × factors, so missing responses cost nothing more.
 */
import type { Responses } from '../../data/responses.js';
import { inverseOf } from '../../math/cholesky.js';
import { dot, identity, rowsOf, step } from '../../math/vectors.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { Site } from '../objective/surface.js';
import { logConstant, patternsOf, type Pattern } from './patterns.js';

/** The least residual variance, as a share of the item's. */
export const FLOOR = 1e-4;

/** No coordinate comes near it, and it keeps each step short. */
const EDGE = 100;

/**
 * Views of a point. A residual variance is the floor + `residual`², and a partial correlation the sine of
 * an angle, so that a maximum on a boundary is an ordinary one. The first group has no means or spreads.
 */
type Parts = Record<
  'intercept' | 'residual' | 'slopes' | 'angles' | 'means' | 'logSpreads',
  Float64Array
>;

/** One group's model, in terms of independent standard scores. Rows are by item, but those of `root`. */
export interface Population {
  readonly factorMean: Float64Array;
  readonly factorSd: Float64Array;
  /** The Cholesky factor of the scores' covariances. */
  readonly root: readonly Float64Array[];
  readonly weights: readonly Float64Array[];
  readonly mean: Float64Array;
  readonly variance: Float64Array;
}

/** Of the log-likelihood, by a population's figures. */
type Slopes = Pick<Population, 'weights' | 'mean' | 'variance'>;

export class FactorLikelihood {
  readonly image: { readonly edges: Float64Array };
  readonly patterns: readonly Pattern[];
  /** 0 for a coordinate that stays at 0. */
  readonly isFree: Float64Array;
  readonly factors: number;
  private readonly sizes: Record<keyof Parts, number>;
  private readonly groups: number;
  private readonly constant: number;

  constructor(
    readonly data: Responses,
    readonly spec: FactorSpecification,
    private readonly floor = FLOOR,
  ) {
    const [items, factors] = [data.items.length, (this.factors = spec.factors.length)];
    const others = (this.groups = data.groups?.names.length ?? 1) - 1;
    this.sizes = {
      ...{ intercept: items, residual: items, slopes: factors * items },
      angles: spec.isConfirmatory ? (factors * (factors - 1)) / 2 : 0,
      means: others * factors,
      logSpreads: others * (spec.isConfirmatory ? factors : 1),
    };
    this.isFree = new Float64Array(
      Object.values(this.sizes).reduce((sum, size) => sum + size),
    ).fill(1);
    if (spec.isConfirmatory) this.partsOf(this.isFree).slopes.set(spec.isFree.flat());
    this.image = { edges: this.isFree.map(() => EDGE) };
    this.patterns = patternsOf(data, spec);
    this.constant = logConstant(data, spec);
  }

  /** Less those that only turn the factors. */
  get parameters(): number {
    const turns = this.spec.isConfirmatory ? 0 : (this.factors * (this.factors - 1)) / 2;
    return dot(this.isFree, this.isFree) - turns;
  }

  partsOf(vector: Float64Array): Parts {
    let end = 0;
    const views = Object.entries(this.sizes).map(([name, size]) => [
      name,
      vector.subarray(end, (end += size)),
    ]);
    return Object.fromEntries(views) as Parts;
  }

  /** From the statement's variables, each laid out as in a draw. */
  pointOf(read: (name: string) => Float64Array): Float64Array {
    const point = new Float64Array(this.isFree.length);
    const { intercept, residual, slopes, angles, means, logSpreads } = this.partsOf(point);
    const { factors } = this;
    intercept.set(read('intercept'));
    residual.set(read('residualSd').map((sd) => Math.sqrt(Math.max(0, sd * sd - this.floor))));
    slopes.set(read('slopes'));
    angles.set(angles.map((_, pair) => Math.asin(2 * read('partials')[pair] - 1)));
    means.set(read('factorMean').subarray(factors));
    for (const [at, sd] of read('factorSd').subarray(factors).entries())
      logSpreads[this.spreadAt(1 + Math.floor(at / factors), at % factors)] = Math.log(sd);
    return point;
  }

  populationsAt(point: Float64Array): Population[] {
    const { intercept, residual, slopes, angles, means, logSpreads } = this.partsOf(point);
    const { factors } = this;
    const [rows, correlated] = [transposed(rowsOf(slopes, factors)), rootAt(angles, factors)];
    const variance = residual.map((value) => this.floor + value * value);
    return Array.from({ length: this.groups }, (_, group) => {
      const factorMean = correlated[0].map((_own, at) =>
        group ? means[(group - 1) * factors + at] : 0,
      );
      const factorSd = factorMean.map((_own, at) =>
        group ? Math.exp(logSpreads[this.spreadAt(group, at)]) : 1,
      );
      const root = correlated.map((row, at) => row.map((value) => factorSd[at] * value));
      const columns = transposed(root);
      return {
        ...{ factorMean, factorSd, root, variance },
        weights: rows.map((row) => row.map((_own, at) => dot(row, columns[at]))),
        mean: intercept.map((value, item) => value + dot(rows[item], factorMean)),
      };
    });
  }

  evaluate(site: Site): Site {
    const { point, gradient, reach } = site;
    const populations = this.populationsAt(point);
    const zeros = (like: Float64Array): Float64Array => new Float64Array(like.length);
    const sums = populations.map(({ weights, mean }): Slopes => ({
      weights: weights.map(zeros),
      mean: zeros(mean),
      variance: zeros(mean),
    }));
    const information = zeros(populations[0].mean);
    site.objective = this.constant;
    for (const pattern of this.patterns)
      site.objective += addPattern(
        pattern,
        populations[pattern.group],
        sums[pattern.group],
        information,
      );

    gradient.fill(0);
    populations.forEach((population, group) => {
      this.passBack(this.partsOf(point), population, sums[group], group, this.partsOf(gradient));
    });
    const ofItems = (2 + this.factors) * information.length;
    this.isFree.forEach((isFree, at) => {
      gradient[at] *= isFree;
      const own =
        at < ofItems ? information[at % information.length] : this.data.respondents.length;
      reach[at] = isFree / (1 + own);
    });
    return site;
  }

  private spreadAt(group: number, factor: number): number {
    return this.spec.isConfirmatory ? (group - 1) * this.factors + factor : group - 1;
  }

  /** The chain rule, from a population's figures back to the coordinates. */
  private passBack(
    { residual, slopes, angles }: Parts,
    { factorMean, factorSd, root }: Population,
    sums: Slopes,
    group: number,
    gradient: Parts,
  ): void {
    const { factors } = this;
    const byWeights = transposed(sums.weights);
    step(gradient.intercept, gradient.intercept, 1, sums.mean);
    residual.forEach((value, item) => (gradient.residual[item] += 2 * value * sums.variance[item]));
    const bySlopes = rowsOf(gradient.slopes, factors);
    rowsOf(slopes, factors).forEach((own, at) => {
      step(bySlopes[at], bySlopes[at], factorMean[at], sums.mean);
      for (const [other, weight] of root[at].entries())
        step(bySlopes[at], bySlopes[at], weight, byWeights[other]);
      const byRoot = root[at].map((_, other) => dot(own, byWeights[other]));
      for (let other = 0; other < at && angles.length > 0; other++) {
        // A quarter turn differentiates a sine or a cosine. The entries before have neither.
        const pair = (at * (at - 1)) / 2 + other;
        const turned = rootAt(angles.with(pair, angles[pair] + Math.PI / 2), factors)[at];
        gradient.angles[pair] += factorSd[at] * dot(byRoot, turned.fill(0, 0, other));
      }
      if (group === 0) return;
      gradient.means[(group - 1) * factors + at] += dot(own, sums.mean);
      gradient.logSpreads[this.spreadAt(group, at)] += dot(byRoot, root[at]);
    });
  }
}

/** Of the correlations. With no angles, there are none. */
function rootAt(angles: Float64Array, factors: number): Float64Array[] {
  const root = identity(factors);
  for (let at = 1, pair = 0; pair < angles.length; at++) {
    for (let other = 0; other < at; other++, pair++) {
      root[at][other] = root[at][at] * Math.sin(angles[pair]);
      root[at][at] *= Math.cos(angles[pair]);
    }
  }
  return root;
}

function transposed(rows: readonly Float64Array[]): Float64Array[] {
  return Array.from(rows[0], (_, at) => Float64Array.from(rows, (row) => row[at]));
}

export interface ScorePosterior {
  readonly covariance: readonly Float64Array[];
  /** Of the responses' covariances. */
  readonly logDeterminant: number;
  /** For each response: how far it moves the scores' mean. */
  readonly gains: readonly Float64Array[];
}

/** Of the standard scores, given responses to some items. `null` where rounding has lost it. */
export function scorePosterior(
  items: Uint32Array,
  { weights, variance, root }: Population,
): ScorePosterior | null {
  const precision = identity(root.length);
  let logResiduals = 0;
  for (const item of items) {
    const own = weights[item];
    for (let at = 0; at < own.length; at++)
      step(precision[at], precision[at], own[at] / variance[item], own);
    logResiduals += Math.log(variance[item]);
  }
  const found = inverseOf(precision);
  if (found === null) return null;
  const gains = rowsOf(new Float64Array(items.length * root.length), items.length);
  gains.forEach((gain, place) => {
    for (let at = 0; at < gain.length; at++)
      gain[at] = dot(found.inverse[at], weights[items[place]]) / variance[items[place]];
  });
  return { covariance: found.inverse, logDeterminant: logResiduals + found.logDeterminant, gains };
}

/** Adds its slopes, and what it tells of each item's mean. @returns Its log-likelihood. */
function addPattern(
  pattern: Pattern,
  population: Population,
  sums: Slopes,
  information: Float64Array,
): number {
  const {
    items,
    respondents: { length: count },
  } = pattern;
  const { weights, mean, variance } = population;
  const posterior = scorePosterior(items, population);
  if (posterior === null) return -Infinity;
  const { gains, logDeterminant } = posterior;
  items.forEach((item, place) => {
    const precision = (count * (1 - dot(gains[place], weights[item]))) / variance[item];
    information[item] += precision;
    sums.variance[item] -= precision / 2;
    step(sums.weights[item], sums.weights[item], -count, gains[place]);
  });

  const offset = pattern.mean.map(
    (value, place) => Math.sqrt(count) * (value - mean[items[place]]),
  );
  const score = new Float64Array(population.root.length);
  let squares = 0;
  for (const row of [offset, ...pattern.deviations]) {
    score.fill(0);
    for (let place = 0; place < row.length; place++) step(score, score, row[place], gains[place]);
    for (let place = 0; place < row.length; place++) {
      const item = items[place];
      const pull = (row[place] - dot(weights[item], score)) / variance[item];
      squares += pull * pull * variance[item];
      sums.variance[item] += (pull * pull) / 2;
      step(sums.weights[item], sums.weights[item], pull, score);
      if (row === offset) sums.mean[item] += Math.sqrt(count) * pull;
    }
    squares += dot(score, score);
  }
  return -(count * logDeterminant + squares) / 2;
}
