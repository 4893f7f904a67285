/**
 * The pointwise term, p(response | the other responses, parameters), with the item's discrete variable
 * summed out, and so too the respondent's class if that is not known.
 */
import { forEachInLine, type Lines } from '../../data/responses.js';
import { exp, log } from '../../math/fast-math.js';
import { createRows } from '../formulas/rows.js';
import type { Response, Supports } from './supports.js';

/** Far enough inside float64's range that no one factor can leave it. */
const [SMALLEST, LARGEST] = [1e-150, 1e150];

/** One item in every draw. Its rows are `[class][draw]`. */
export class Column {
  /** By value: its probability, given all the responses. */
  private readonly posterior: Float64Array[];
  private readonly logWeights: Float64Array[];
  /** The same by case, for responses of one kind. */
  private readonly ofCase: Float64Array[];
  private kind = -1;
  private readonly scratch: Float64Array[];
  /** Those who answered the item more than once. */
  private readonly repeaters = new Set<number>();

  /** @param memberships From `findMemberships`; `null` unless classes are latent. */
  constructor(
    private readonly byItem: Lines,
    private readonly supports: Supports,
    private readonly memberships: Float32Array | null,
  ) {
    const { classes, draws, formulas } = supports;
    const rows = (count: number): Float64Array[] => createRows(count, classes * draws);
    this.posterior = rows(formulas.priorRows.length);
    this.logWeights = rows(formulas.priorRows.length);
    this.ofCase = rows(Math.max(...formulas.cases.map(({ length }) => length)));
    this.scratch = rows(4);
  }

  moveTo(item: number): void {
    const { supports, posterior } = this;
    supports.moveTo(item);
    posterior.forEach((weights, value) => {
      supports.readPrior(value, weights);
      this.logWeights[value].fill(0);
    });
    const seen = new Set<number>();
    this.repeaters.clear();
    forEachInLine(this.byItem, item, (respondent, kind, number) => {
      this.addEvidence({ respondent, kind, number });
      if (this.memberships) (seen.has(respondent) ? this.repeaters : seen).add(respondent);
    });
    this.normalize();
    this.kind = -1;
  }

  /** The reciprocal of a response's pointwise term, which is the importance ratio for leaving it out. */
  fillRatios(response: Response, ratios: Float64Array): void {
    const { respondent, kind } = response;
    const { supports, ofCase, memberships } = this;
    const cases = supports.formulas.cases[kind].length;
    if (kind !== this.kind) this.sumByCase(kind);
    const [rows, own] = [supports.of(response), supports.cellsOf(respondent)];
    const [rarity, first, draws] = [rows[0], ofCase[0], ratios.length];
    // In the drawn class: the mean of 1 / P(response | value) over the values, given all responses.
    for (let draw = 0; draw < draws; draw++) ratios[draw] = rarity[draw] * first[own[draw]];
    for (let at = 1; at < cases; at++) {
      const [support, chance] = [rows[at], ofCase[at]];
      for (let draw = 0; draw < draws; draw++)
        ratios[draw] += (rarity[draw] * chance[own[draw]]) / support[draw];
    }
    // That ratio is valid as it is, only noisier. A repeat would have to change classes with it.
    if (memberships && !this.repeaters.has(respondent))
      this.sumOutClass(response, memberships, ratios);
  }

  /** Averages each class's prediction, by its probability given the respondent's other responses. */
  private sumOutClass(response: Response, memberships: Float32Array, ratios: Float64Array): void {
    const { respondent, kind } = response;
    const { supports, ofCase } = this;
    const { classes, draws } = supports;
    const [cases, caseOf] = [supports.formulas.cases[kind].length, supports.caseOf[kind]];
    const own = supports.cellsOf(respondent);
    const [weights, predicted, shares, means] = this.scratch;
    for (const sums of [weights, predicted]) sums.fill(0, 0, draws);
    for (let each = 0; each < classes; each++) {
      const [rows, drawn] = [supports.of(response, each), supports.drawnIn(each)];
      const [rarity, start, first] = [rows[0], each * draws, (respondent * classes + each) * draws];
      // The membership without this response's support as it was drawn, and that support's mean.
      shares.set(memberships.subarray(first, first + draws));
      means.set(ofCase[0].subarray(start, start + draws));
      for (let at = 1; at < cases; at++) {
        const [support, chance] = [rows[at], ofCase[at]];
        for (let draw = 0; draw < draws; draw++) {
          means[draw] += chance[start + draw] * support[draw];
          if (caseOf[drawn[draw] | 0] === at) shares[draw] /= support[draw];
        }
      }
      for (let draw = 0; draw < draws; draw++) {
        const weight = shares[draw] * rarity[draw];
        weights[draw] += weight;
        // Another class's variable has not seen this response.
        predicted[draw] +=
          own[draw] === start + draw ? weight / ratios[draw] : shares[draw] * means[draw];
      }
    }
    for (let draw = 0; draw < draws; draw++) ratios[draw] = weights[draw] / predicted[draw];
  }

  /** Multiplies the values' weights by a response's support, in the respondent's own class. */
  private addEvidence(response: Response): void {
    const { respondent, kind } = response;
    const { supports } = this;
    const cases = supports.formulas.cases[kind];
    if (cases.length === 1) return;
    const [rows, own] = [supports.of(response), supports.cellsOf(respondent)];
    for (let at = 1; at < cases.length; at++) {
      for (const value of cases[at]) {
        const [support, products, logs] = [rows[at], this.posterior[value], this.logWeights[value]];
        for (let draw = 0; draw < own.length; draw++) {
          const cell = own[draw];
          const product = (products[cell] *= support[draw]);
          if (product < LARGEST && product > SMALLEST) continue;
          logs[cell] += Math.log(product);
          products[cell] = 1;
        }
      }
    }
  }

  /** From the products in `posterior`, and the logarithms that were moved out of them. */
  private normalize(): void {
    const { posterior, logWeights } = this;
    const [largest, sums] = [this.scratch[0].fill(-Infinity), this.scratch[1].fill(0)];
    logWeights.forEach((logs, value) => {
      const products = posterior[value];
      for (let cell = 0; cell < logs.length; cell++) {
        logs[cell] += products[cell] > 0 ? log(products[cell]) : -Infinity;
        largest[cell] = Math.max(largest[cell], logs[cell]);
      }
    });
    logWeights.forEach((logs, value) => {
      const weights = posterior[value];
      for (let cell = 0; cell < logs.length; cell++)
        sums[cell] += weights[cell] = exp(logs[cell] - largest[cell]);
    });
    for (const weights of posterior)
      for (let cell = 0; cell < weights.length; cell++) weights[cell] /= sums[cell];
  }

  private sumByCase(kind: number): void {
    const [base, ...others] = this.supports.formulas.cases[kind].map((values) =>
      values.map((value) => this.posterior[value]),
    );
    const rest = this.ofCase[0].fill(1);
    others.forEach((rows, at) => {
      const sums = this.ofCase[at + 1].fill(0);
      for (const chances of rows) {
        for (let cell = 0; cell < sums.length; cell++) {
          sums[cell] += chances[cell];
          rest[cell] -= chances[cell];
        }
      }
    });
    // Subtraction would lose a tiny probability, but saves a long sum for all kinds but the likeliest.
    for (let cell = 0; cell < rest.length; cell++) {
      if (rest[cell] > 0.5) continue;
      let sum = 0;
      for (const chances of base) sum += chances[cell];
      rest[cell] = sum;
    }
    this.kind = kind;
  }
}
