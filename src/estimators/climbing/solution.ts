/** What a point says of every quantity that a statement keeps. */
import { betaQuantile } from '../../math/beta-quantile.js';
import { logit, sigmoid } from '../../math/special.js';
import { dependsOn, derivative, nodesOf, substitution } from '../../model/algebra.js';
import { add, GLOBAL, is, multiply, odds, overOf } from '../../model/expression.js';
import type { Axis, Expression, Node } from '../../model/expression.js';
import { LARGEST_PROBABILITY } from '../../model/graph.js';
import type { Estimation, Marginals } from '../estimator.js';
import { casesOf } from '../objective/objective.js';
import type { Covariance } from './covariance.js';
import { likeliestOf, type Chances, type Fields, type Landscape } from './landscape.js';

/** The 97.5% point of a standard normal. */
const NORMAL_POINT = 1.959963984540054;

/** In standard errors: the length of a difference along the parameters' uncertainty. */
const NUDGE = 1e-3;

/** Of a slope, beside the largest. */
const UNFELT = 0.01;

const FIGURES = ['estimate', 'sd', 'lower', 'median', 'upper'] as const;

/** By unit. NaN where the expression reads nothing that is summed out. */
interface Moments {
  readonly mean: Float64Array;
  readonly variance: Float64Array;
}

/** A scale on which a quantity has no bounds. */
interface Link {
  to(value: number): number;
  from(value: number): number;
  /** Of `from`, where it gives this value. */
  slope(value: number): number;
}

const LINKS = {
  logit: { to: logit, from: sigmoid, slope: (value) => value * (1 - value) },
  log: { to: Math.log, from: Math.exp, slope: (value) => value },
  none: { to: Number, from: Number, slope: () => 1 },
} satisfies Record<string, Link>;

export interface Errors {
  readonly covariance: Covariance | null;
  /** Whether what is summed out has the parameters' uncertainty too (Kass & Steffey 1989). */
  readonly reachesLatent?: boolean;
}

export class Solution {
  private readonly fields: Fields;
  private readonly known = new Map<Expression, Moments>();
  read: ReturnType<Landscape['readerOf']>;

  /** @param chances In place of those that the point gives. */
  constructor(
    private readonly landscape: Landscape,
    private readonly point: Float64Array,
    private readonly chances: Chances = landscape.chancesAt(point),
  ) {
    const fields = (this.fields = landscape.fieldsAt(point));
    for (const [discrete, rows] of chances) {
      fields.set(discrete.field, likeliestOf(rows));
      discrete.chances.forEach((field, value) => fields.set(field, rows[value]));
    }
    this.read = landscape.readerOf(fields);
  }

  /** @param unknown Fields that have no estimate. What reads one is left out. */
  describe(
    errors: Errors = { covariance: null },
    unknown: readonly Node[] = [],
  ): Pick<Estimation, 'reals' | 'probabilities'> {
    const { kept, reals } = this.landscape.graph;
    // A total, or a quantity of several grids, takes what is integrated out at its mean.
    for (const { field, axis } of reals) {
      const [{ mean }, own] = [this.momentsOf(field, axis), this.fields.get(field) as Float64Array];
      this.fields.set(
        field,
        own.map((value, unit) => (Number.isNaN(mean[unit]) ? value : mean[unit])),
      );
    }
    this.read = this.landscape.readerOf(this.fields);
    const named = kept.reals
      .filter(({ values }) => values.length > 0 && !values.some((each) => dependsOn(each, unknown)))
      .map(({ name, axis, values }): [string, Marginals] => {
        const rows = values.map((value) => this.figuresOf(value, axis, errors));
        const [estimate, sd, lower, median, upper] = FIGURES.map((_, figure) =>
          joined(rows.map((row) => row[figure])),
        );
        return [name, { estimate, sd, lower, median, upper, mcse: null }];
      });
    return {
      reals: Object.fromEntries(named),
      probabilities: this.probabilities(),
    };
  }

  private probabilities(): Float64Array {
    const { kept, discretes } = this.landscape.graph;
    const chances = new Map(discretes.map((each) => [each.field, each.chances]));
    const expected = (value: Expression): Expression =>
      add(...casesOf(value, chances).map((each) => multiply(each.share, each.value)));
    return joined(
      kept.probabilities.flatMap(({ axis, values }) =>
        values.map((value) => this.read(expected(value), axis)),
      ),
    );
  }

  /** Under each unit's posterior on its grid. */
  momentsOf(expression: Expression, axis: Axis): Moments {
    const known = this.known.get(expression);
    if (known) return known;
    const [mean, variance] = [0, 1].map(() => filled(this.landscape.graph.units[axis], NaN));
    const hasTotal = nodesOf([expression]).some((node) => is(node, 'total'));
    this.landscape.forEachPosterior(this.point, ({ meanings, leaves, size }, weights) => {
      if (hasTotal || !dependsOn(expression, [...meanings.keys()])) return null;
      const onGrid = substitution(meanings)(expression);
      const atNodes = Array.from({ length: size }, (_, node) =>
        substitution(new Map([...leaves].map(([leaf, own]) => [leaf, own[node]])))(onGrid),
      );
      const isCommon = atNodes.every((each) => overOf(each) === GLOBAL);
      const rows = atNodes.map((each) => this.read(each, isCommon ? GLOBAL : axis));
      const values = Float64Array.from(rows, (row) => row[0]);
      return (unit, scale) => {
        if (!isCommon) for (let node = 0; node < size; node++) values[node] = rows[node][unit];
        let [first, second] = [0, 0];
        for (let node = 0; node < size; node++) {
          first += weights[node] * values[node];
          second += weights[node] * values[node] * values[node];
        }
        mean[unit] = first * scale;
        variance[unit] = Math.max(0, second * scale - mean[unit] ** 2);
      };
    });
    this.known.set(expression, { mean, variance });
    return { mean, variance };
  }

  /** In the order of `FIGURES`, each by unit. */
  private figuresOf(kept: Expression, axis: Axis, errors: Errors): Float64Array[] {
    const isRounded = is(kept, 'min') && kept.operands[1] === LARGEST_PROBABILITY;
    const value = isRounded ? kept.operands[0] : kept;
    const isChance = isRounded || (is(value, 'divide') && odds(value) === value.operands[0]);
    const isShare = this.landscape.graph.simplexes.some(({ chances }) => chances.includes(value));
    const link = LINKS[isChance || isShare ? 'logit' : is(value, 'exp') ? 'log' : 'none'];

    const { mean, variance } = this.momentsOf(value, axis);
    const added = errors.reachesLatent ? this.addedVariance(value, axis, errors) : null;
    const estimate = this.read(value, axis);
    const varianceAt = this.deltaMethod(value, axis, errors.covariance);
    const figures = [estimate, ...FIGURES.slice(1).map(() => filled(estimate.length, NaN))];
    const [, sd, lower, median, upper] = figures;
    for (let unit = 0; unit < estimate.length; unit++) {
      const isLatent = !Number.isNaN(mean[unit]);
      if (isLatent) estimate[unit] = mean[unit];
      const centre = estimate[unit];
      sd[unit] = Math.sqrt(isLatent ? variance[unit] + (added?.[unit] ?? 0) : varianceAt(unit));
      const size = link.slope(centre) / sd[unit] ** 2 - 1;
      if (isLatent && link === LINKS.logit && size > 0 && size < 1e9) {
        // The Beta that has its mean and variance.
        const [alpha, beta] = [size * centre, size * (1 - centre)];
        lower[unit] = betaQuantile(alpha, beta, 0.025);
        median[unit] = betaQuantile(alpha, beta, 0.5);
        upper[unit] = 1 - betaQuantile(beta, alpha, 0.025);
      } else if (sd[unit] >= 0) {
        const reach = (NORMAL_POINT * sd[unit]) / link.slope(centre);
        lower[unit] = link.from(link.to(centre) - reach);
        median[unit] = centre;
        upper[unit] = link.from(link.to(centre) + reach);
      }
    }
    return figures;
  }

  /** The variance that the parameters give an expression, at each unit. */
  private deltaMethod(
    value: Expression,
    axis: Axis,
    covariance: Covariance | null,
  ): (unit: number) => number {
    if (covariance === null || nodesOf([value]).some((node) => is(node, 'total'))) return () => NaN;
    const { landscape } = this;
    const slopes = landscape.objective.parameters
      .filter(({ field, units }) => units.length > 0 && dependsOn(value, [field]))
      .map(({ field }) => ({ field, slope: this.read(derivative(field)(value), axis) }));
    return (unit) => {
      const all = slopes
        .map(({ field, slope }) => ({ at: landscape.coordinateOf(field, unit), by: slope[unit] }))
        .filter(({ at, by }) => at >= 0 && by !== 0);
      // A coordinate on the boundary has no error, but need not cost the other labels theirs.
      const most = Math.max(...all.map(({ by }) => Math.abs(by)));
      const terms = all.filter(
        ({ at, by }) => Math.abs(by) > UNFELT * most || !Number.isNaN(covariance.between(at, at)),
      );
      let sum = 0;
      for (const first of terms)
        for (const second of terms)
          sum += first.by * second.by * covariance.between(first.at, second.at);
      return sum;
    };
  }

  /** The variance of each unit's posterior mean, as the parameters range over their uncertainty. */
  private addedVariance(
    value: Expression,
    axis: Axis,
    { covariance }: Errors,
  ): Float64Array | null {
    const { mean } = this.momentsOf(value, axis);
    if (mean.every(Number.isNaN)) return null;
    const added = filled(mean.length, covariance?.factors ? 0 : NaN);
    for (const factor of covariance?.factors?.() ?? []) {
      const point = this.point.map((own, index) => own + NUDGE * factor[index]);
      const moved = new Solution(this.landscape, point, this.chances).momentsOf(value, axis).mean;
      moved.forEach((own, unit) => (added[unit] += ((own - mean[unit]) / NUDGE) ** 2));
    }
    return added;
  }
}

function filled(length: number, value: number): Float64Array {
  return new Float64Array(length).fill(value);
}

export function joined(rows: readonly Float64Array[]): Float64Array {
  const all = new Float64Array(rows.reduce((sum, { length }) => sum + length, 0));
  rows.reduce((at, row) => (all.set(row, at), at + row.length), 0);
  return all;
}
