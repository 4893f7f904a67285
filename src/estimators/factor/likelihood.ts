/** The factor model's likelihood with the scores integrated out, which is exact whatever is missing. */
import type { Responses } from '../../data/responses.js';
import { dot, identity, rowsOf, step } from '../../math/vectors.js';
import type { FactorSpecification } from '../../models/factor/specification.js';
import type { Site } from '../objective/surface.js';
import { logConstant, patternsOf, type Pattern } from './patterns.js';
import { ScorePosterior, type Measurement } from './scores.js';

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

/** One group's model. */
interface Population extends Measurement {
  readonly factorMean: Float64Array;
  readonly factorSd: Float64Array;
  /** The Cholesky factor of the scores' covariances. */
  readonly root: readonly Float64Array[];
}

export class FactorLikelihood {
  readonly image: { readonly edges: Float64Array };
  readonly patterns: readonly Pattern[];
  /** 0 for a coordinate that stays at 0. */
  readonly isFree: Float64Array;
  readonly factors: number;
  readonly posterior: ScorePosterior;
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
    const longest = this.patterns.reduce((most, own) => Math.max(most, own.items.length), 0);
    this.posterior = new ScorePosterior(factors, longest);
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
    const sums = populations.map(({ weights, mean }): Measurement => ({
      weights: weights.map(zeros),
      mean: zeros(mean),
      variance: zeros(mean),
    }));
    const information = zeros(populations[0].mean);
    site.objective = this.constant;
    for (const pattern of this.patterns)
      site.objective += this.posterior.addSlopes(
        pattern,
        populations[pattern.group],
        sums[pattern.group],
        information,
      );
    if (Number.isNaN(site.objective)) site.objective = -Infinity;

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
    sums: Measurement,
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
