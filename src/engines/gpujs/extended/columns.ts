/** What the responses of each culture's members say about each of its items. */
import { log } from '../../../math/fast-math.js';
import { LineProducts } from '../host/line-products.js';
import { LOG_STEP, STEP, type Passes } from '../runtime/passes.js';
import { COLUMN_OUTPUTS, type CellLayout } from './cells.js';
import type { KeyPriors } from './key-priors.js';
import { CURRENT, type CohortState, type View } from './state.js';
import type { Tables } from './tables.js';

/** What `Columns.weigh` finds. A key's weight is its prior times its cell's product, or 1 if it has none. */
export interface KeyEvidence {
  readonly products: LineProducts;
  /** By slot, with the key summed out and Π G(x) left out. */
  readonly logLikelihoods: Float64Array;
  /** By slot: the keys' total weight, as a mantissa and an exponent. */
  readonly weights: Float64Array;
  readonly exponents: Int32Array;
}

/** A product this many steps below another adds nothing to it. */
const FAR_BELOW = 7;

const STEPS_DOWN = Float64Array.from({ length: FAR_BELOW + 1 }, (_, steps) =>
  steps < FAR_BELOW ? STEP ** -steps : 0,
);

function stepsDown(steps: number): number {
  return STEPS_DOWN[steps < FAR_BELOW ? steps : FAR_BELOW];
}

/** The product over a column's cells is scaled down once it passes this many steps. */
const LARGE_STEPS = 2;
const LARGE = STEP ** LARGE_STEPS;

export class Columns {
  constructor(
    private readonly state: CohortState,
    private readonly cells: CellLayout,
    private readonly tables: Tables,
    private readonly priors: KeyPriors,
  ) {}

  createEvidence(): KeyEvidence {
    const slots = this.state.keys.length;
    return {
      products: new LineProducts(this.cells.columns.pass, this.tables.width),
      logLikelihoods: new Float64Array(slots),
      weights: new Float64Array(slots),
      exponents: new Int32Array(slots),
    };
  }

  /** Takes in the respondents and the base rate as they stand, for any number of calls of `weigh`. */
  prepare(): void {
    this.tables.fillRespondents(CURRENT);
    this.tables.keepMembers();
    this.priors.update();
  }

  async weigh(passes: Passes, view: View, evidence: KeyEvidence): Promise<void> {
    this.tables.fillEases(view);
    await evidence.products.compute(passes, this.tables.kernelValues());
    this.sumOutKeys(evidence);
  }

  /**
   * Writes each key's conditional probabilities, as `[label][slot]`.
   *
   * @param choices For each slot, which of the evidence stands.
   */
  findChances(evidence: readonly KeyEvidence[], choices: Uint8Array, chances: Float64Array): void {
    const { firsts, labels } = this.cells.columns;
    const { model, items, shares } = this.state;
    const { width } = this.tables;
    const { slots } = items;
    const priors = this.priors.chances;
    for (let column = 0; column < firsts.length - 1; column++) {
      const firstPrior = this.firstPrior(column);
      const end = firsts[column + 1];
      for (let lane = 0, slot = column * width; lane < width; lane++, slot++) {
        const { products, weights, exponents } = evidence[choices[slot]];
        const { values } = products;
        const scale = 1 / weights[slot];
        const top = exponents[slot];
        for (let label = 0, cell = firsts[column]; label < model.labels; label++) {
          const prior = priors[firstPrior + label * shares.length + lane];
          let product = stepsDown(top);
          if (cell < end && labels[cell] === label) {
            const at = (cell++ * width + lane) * COLUMN_OUTPUTS;
            if (prior > 0) product = values[at] * stepsDown(top - (values[at + 1] | 0));
          }
          chances[label * slots + slot] = prior * product * scale;
        }
      }
    }
  }

  private sumOutKeys({ products, logLikelihoods, weights, exponents }: KeyEvidence): void {
    const { firsts, labels } = this.cells.columns;
    const { width } = this.tables;
    const { values } = products;
    const priors = this.priors.chances;
    const lanes = this.state.shares.length;
    for (let column = 0; column < firsts.length - 1; column++) {
      const firstPrior = this.firstPrior(column);
      const [first, end] = [firsts[column], firsts[column + 1]];
      for (let lane = 0, slot = column * width; lane < width; lane++, slot++) {
        let weight = 0;
        let top = 0;
        let unsaid = 1;
        let total = 1;
        let totalExponent = 0;
        for (let cell = first; cell < end; cell++) {
          const at = (cell * width + lane) * COLUMN_OUTPUTS;
          total *= values[at + 2] * STEP;
          totalExponent += values[at + 3] - 1;
          if (total > LARGE) {
            total /= LARGE;
            totalExponent += LARGE_STEPS;
          }

          const prior = priors[firstPrior + labels[cell] * lanes + lane];
          if (prior === 0) continue;
          const exponent = values[at + 1] | 0;
          if (exponent > top) {
            weight *= stepsDown(exponent - top);
            top = exponent;
          }
          weight += prior * values[at] * stepsDown(top - exponent);
          unsaid -= prior;
        }
        weight += unsaid * stepsDown(top);
        weights[slot] = weight;
        exponents[slot] = top;
        logLikelihoods[slot] = log(weight / total) + (top - totalExponent) * LOG_STEP;
      }
    }
  }

  /** Where a column's keys have their priors. */
  private firstPrior(column: number): number {
    const item = Math.floor((column * this.tables.width) / this.state.shares.length);
    return this.priors.firstOf(this.priors.sorted.ofItem[item]);
  }
}
