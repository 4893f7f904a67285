/**
 * The variational bound of the grade of membership model (Erosheva et al. 2007), and a step of EM on it.
 * Each membership has a Dirichlet factor γ, and each response's class a multinomial one, which is at its
 * best given the rest and so is never stored. docs/internals/estimators.md has the equations.
 */
import { lineLength, offers, type Responses } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import type { Random } from '../../math/random.js';
import { digamma, logGamma } from '../../math/special.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import { sumOf } from '../climbing/landscape.js';

/** Logarithms, end to end in one point. Classes come last on each. */
export interface Parts {
  readonly concentration: Float64Array;
  /** By item and label. Those of a label that is not offered mean nothing. */
  readonly profiles: Float64Array;
  /** By respondent. */
  readonly factors: Float64Array;
}

/** A product of chances has its logarithm taken once it is under this. */
const SMALLEST_PRODUCT = 1e-200;

export class Bound {
  readonly size: number;
  private readonly classes: number;
  /** For each of `byRespondent.others`: where its item and label are among the profiles. */
  private readonly cells: Uint32Array;
  private readonly chances: Float64Array;
  /** Expected responses from each class: by item and label, and by respondent. */
  private readonly cellCounts: Float64Array;
  private readonly memberCounts: Float64Array;

  constructor(
    private readonly data: Responses,
    private readonly priors: ClassSpecification,
  ) {
    const { starts, others, labels, count } = data.byRespondent;
    const classes = (this.classes = priors.classes);
    this.cells = others.map((item) => item * labels * classes);
    for (let group = 0; group < count * labels; group++)
      for (let at = starts[group]; at < starts[group + 1]; at++)
        this.cells[at] += (group % labels) * classes;
    this.chances = new Float64Array(data.items.length * labels * classes);
    this.cellCounts = this.chances.slice();
    this.memberCounts = new Float64Array(count * classes);
    this.size = classes + this.chances.length + this.memberCounts.length;
  }

  partsOf(point: Float64Array): Parts {
    const [first, second] = [this.classes, this.classes + this.chances.length];
    return {
      concentration: point.subarray(0, first),
      profiles: point.subarray(first, second),
      factors: point.subarray(second),
    };
  }

  /** Random profiles, and every member in the middle. */
  start(random: Random): Float64Array {
    const point = new Float64Array(this.size);
    const { profiles, factors } = this.partsOf(point);
    profiles.set(profiles.map(() => Math.log(-Math.log(random()))));
    const lengthAt = (at: number): number =>
      lineLength(this.data.byRespondent, Math.floor(at / this.classes));
    factors.set(factors.map((_, at) => Math.log(1 + lengthAt(at) / this.classes)));
    return point;
  }

  /** `[item][label][class]`. The array is reused. */
  chancesAt(point: Float64Array): Float64Array {
    const { data, classes, chances } = this;
    const [{ profiles }, { labels }] = [this.partsOf(point), data.byItem];
    for (let item = 0; item < data.items.length; item++) {
      for (let each = 0; each < classes; each++) {
        const first = item * labels * classes + each;
        let sum = 0;
        for (let label = 0, at = first; label < labels; label++, at += classes)
          sum += chances[at] = offers(data, item, label) ? Math.exp(profiles[at]) : 0;
        for (let label = 0; label < labels; label++) chances[first + label * classes] /= sum;
      }
    }
    return chances;
  }

  /** Writes the next point, which is never lower. @returns The bound at this one, with the log priors. */
  step(point: Float64Array, next: Float64Array): number {
    const { classes, cellCounts, memberCounts, priors } = this;
    const [from, to] = [this.partsOf(point), this.partsOf(next)];
    const [chances, shapes] = [this.chancesAt(point), from.concentration.map(Math.exp)];
    let bound = this.expect(from.factors, shapes);
    for (let at = 0; at < chances.length; at++) {
      bound += chances[at] > 0 ? priors.profilePrior * Math.log(chances[at]) : 0;
      cellCounts[at] = cellCounts[at] * chances[at] + priors.profilePrior;
      to.profiles[at] = Math.log(cellCounts[at]);
    }
    for (const shape of shapes) bound += priors.sharePrior * Math.log(shape) - shape;

    const improved = this.improve(shapes);
    to.concentration.set(improved.map(Math.log));
    for (let at = 0; at < memberCounts.length; at++)
      to.factors[at] = log(improved[at % classes] + memberCounts[at]);
    return bound;
  }

  /** Sets the counts, but for the cells' chances as a factor. @returns The bound without priors. */
  private expect(factors: Float64Array, shapes: Float64Array): number {
    const { classes, cells, chances, cellCounts, memberCounts } = this;
    const { starts, labels, count } = this.data.byRespondent;
    const [weights, sums] = [shapes.slice(), shapes.slice()];
    const logConstant = shapes.reduce(
      (rest, shape) => rest - logGamma(shape),
      logGamma(sumOf(shapes)),
    );
    let bound = count * logConstant;
    cellCounts.fill(0);
    for (let member = 0; member < count; member++) {
      let total = 0;
      for (let each = 0; each < classes; each++)
        total += weights[each] = exp(factors[member * classes + each]);
      const ofTotal = digamma(total);
      bound -= logGamma(total);
      for (let each = 0; each < classes; each++) {
        const meanLog = digamma(weights[each]) - ofTotal;
        bound += logGamma(weights[each]) + (shapes[each] - weights[each]) * meanLog;
        weights[each] = exp(meanLog);
        sums[each] = 0;
      }

      let product = 1;
      for (let at = starts[member * labels], end = starts[(member + 1) * labels]; at < end; at++) {
        const cell = cells[at];
        let chance = 0;
        for (let each = 0; each < classes; each++) chance += weights[each] * chances[cell + each];
        const rarity = 1 / chance;
        for (let each = 0; each < classes; each++) {
          sums[each] += rarity * chances[cell + each];
          cellCounts[cell + each] += rarity * weights[each];
        }
        if ((product *= chance) > SMALLEST_PRODUCT) continue;
        bound += Math.log(product);
        product = 1;
      }
      bound += Math.log(product);
      for (let each = 0; each < classes; each++)
        memberCounts[member * classes + each] = weights[each] * sums[each];
    }
    return bound;
  }

  /** With the factors following along, the counts are Dirichlet-multinomial. This is Minka's (2000) step. */
  private improve(shapes: Float64Array): Float64Array {
    const { classes, memberCounts, data, priors } = this;
    const [{ count }, total] = [data.byRespondent, sumOf(shapes)];
    const gains = shapes.map((shape) => -count * digamma(shape));
    let loss = -count * digamma(total);
    for (let member = 0; member < count; member++) {
      loss += digamma(total + lineLength(data.byRespondent, member));
      for (let each = 0; each < classes; each++)
        gains[each] += digamma(shapes[each] + memberCounts[member * classes + each]);
    }
    return shapes.map((shape, each) => (shape * gains[each] + priors.sharePrior) / (loss + 1));
  }
}
