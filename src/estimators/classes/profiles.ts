/** The classes' profiles in an EM algorithm, as `[item][label][class]`. A point holds their log weights. */
import { offers, type Responses } from '../../data/responses.js';
import type { ClassSpecification } from '../../models/classes/parts.js';

/** It keeps a chance off the boundary. Much more would draw the profiles together, along a ridge that is nearly flat. */
const LEAST_PRIOR_COUNT = 0.05;

export class Profiles {
  readonly chances: Float64Array;
  /** Expected responses, but for each one's chance as a factor. */
  readonly counts: Float64Array;
  /** For each of `byRespondent.others`: where its item and label begin. */
  readonly cells: Uint32Array;
  private readonly priorCount: number;

  constructor(
    readonly data: Responses,
    readonly specification: ClassSpecification,
  ) {
    const [{ starts, others, labels, count }, { classes }] = [data.byRespondent, specification];
    this.cells = others.map((item) => item * labels * classes);
    for (let group = 0; group < count * labels; group++)
      for (let at = starts[group]; at < starts[group + 1]; at++)
        this.cells[at] += (group % labels) * classes;
    this.chances = new Float64Array(data.items.length * labels * classes);
    this.counts = this.chances.slice();
    this.priorCount = Math.max(LEAST_PRIOR_COUNT, specification.profilePrior - 1);
  }

  /** Sets the chances from the front of a point, and clears the counts. @returns Their log prior. */
  moveTo(point: Float64Array): number {
    const { data, chances } = this;
    const [{ labels }, { classes }] = [data.byItem, this.specification];
    for (let item = 0; item < data.items.length; item++) {
      for (let each = 0; each < classes; each++) {
        const first = item * labels * classes + each;
        let sum = 0;
        for (let label = 0, at = first; label < labels; label++, at += classes)
          sum += chances[at] = offers(data, item, label) ? Math.exp(point[at]) : 0;
        for (let label = 0; label < labels; label++) chances[first + label * classes] /= sum;
      }
    }
    this.counts.fill(0);
    return chances.reduce((sum, chance) => sum + (chance && this.priorCount * Math.log(chance)), 0);
  }

  /** The M step. */
  maximize(next: Float64Array): void {
    const { counts, chances, priorCount } = this;
    for (let at = 0; at < counts.length; at++)
      next[at] = Math.log(counts[at] * chances[at] + priorCount);
  }
}
