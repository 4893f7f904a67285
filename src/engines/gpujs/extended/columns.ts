/** What the responses of each culture's members say about each of its items. */
import { exp, log } from '../../../math/fast-math.js';
import { LineTotals } from '../host/line-totals.js';
import type { Passes } from '../runtime/passes.js';
import { COLUMN_OUTPUTS, type CellLayout } from './cells.js';
import type { KeyPriors } from './key-priors.js';
import { CURRENT, type CohortState, type View } from './state.js';
import type { Tables } from './tables.js';

export interface KeyEvidence {
  /** By slot, with the key summed out and Π G(x) left out. */
  readonly logLikelihoods: Float64Array;
  /** `[label][slot]`: the key's conditional probabilities. */
  readonly chances: Float64Array;
}

export class Columns {
  private readonly totals: LineTotals;
  /** `[lane]`, for the column in hand: the largest log product; 1 and the weights' sum, on its scale. */
  private readonly ones: Float64Array;
  private readonly largest: Float64Array;
  private readonly sums: Float64Array;

  constructor(
    private readonly state: CohortState,
    private readonly cells: CellLayout,
    private readonly tables: Tables,
    private readonly priors: KeyPriors,
  ) {
    this.totals = new LineTotals(cells.columns.pass, tables.width);
    this.largest = new Float64Array(tables.width);
    this.ones = new Float64Array(tables.width);
    this.sums = new Float64Array(tables.width);
  }

  createEvidence(): KeyEvidence {
    const { keys, model } = this.state;
    return {
      logLikelihoods: new Float64Array(keys.length),
      chances: new Float64Array(model.labels * keys.length),
    };
  }

  /** Takes in the respondents and the base rate as they stand, for any number of calls of `weigh`. */
  prepare(): void {
    this.tables.fillRespondents(CURRENT);
    this.tables.keepMembers();
    this.priors.update();
  }

  async weigh(passes: Passes, view: View, evidence: KeyEvidence): Promise<void> {
    const { tables } = this;
    tables.fillEases(view);
    await this.totals.compute(passes, [tables.odds, tables.abilities, tables.eases, tables.run()]);
    this.sumOutKeys(evidence);
  }

  private sumOutKeys(evidence: KeyEvidence): void {
    const { ofItem } = this.priors.sorted;
    const lanes = this.state.shares.length;
    const columnsPerItem = lanes / this.tables.width;
    for (let item = 0, column = 0; item < ofItem.length; item++) {
      const firstPrior = ofItem[item] * this.state.model.labels * lanes;
      for (let part = 0; part < columnsPerItem; part++, column++) {
        this.findLargest(column, firstPrior, evidence);
        this.weighKeys(column, firstPrior, evidence);
      }
    }
  }

  /** Also starts the log-likelihoods, with their denominators. */
  private findLargest(column: number, firstPrior: number, { logLikelihoods }: KeyEvidence): void {
    const { firsts, labels } = this.cells.columns;
    const { model, shares } = this.state;
    const { largest } = this;
    const { values } = this.totals;
    const width = largest.length;
    const first = column * width;
    for (let lane = 0; lane < width; lane++) logLikelihoods[first + lane] = largest[lane] = 0;
    for (let cell = firsts[column]; cell < firsts[column + 1]; cell++) {
      const label = labels[cell];
      const canBeKey =
        label < model.labels && this.priors.chances[firstPrior + label * shares.length] > 0;
      let at = cell * width * COLUMN_OUTPUTS;
      for (let lane = 0; lane < width; lane++, at += COLUMN_OUTPUTS) {
        logLikelihoods[first + lane] -= values[at + 1];
        if (canBeKey) largest[lane] = Math.max(largest[lane], values[at]);
      }
    }
  }

  /** A key's weight is its prior times its cell's product, which is 1 if nobody gave it. */
  private weighKeys(column: number, firstPrior: number, evidence: KeyEvidence): void {
    const { firsts, labels } = this.cells.columns;
    const { model, shares } = this.state;
    const { logLikelihoods, chances } = evidence;
    const { largest, ones, sums } = this;
    const { values } = this.totals;
    const priors = this.priors.chances;
    const [width, slots] = [largest.length, logLikelihoods.length];
    const first = column * width;
    let hasOnes = false;

    for (let lane = 0; lane < width; lane++) sums[lane] = 0;
    for (let label = 0, cell = firsts[column]; label < model.labels; label++) {
      const prior = firstPrior + label * shares.length;
      const to = label * slots + first;
      const isGiven = cell < firsts[column + 1] && labels[cell] === label;
      const from = isGiven ? cell++ * width * COLUMN_OUTPUTS : 0;
      if (priors[prior] === 0) continue;
      if (isGiven) {
        for (let lane = 0; lane < width; lane++) {
          const product = exp(values[from + lane * COLUMN_OUTPUTS] - largest[lane]);
          sums[lane] += chances[to + lane] = priors[prior + lane] * product;
        }
        continue;
      }
      if (!hasOnes) for (let lane = 0; lane < width; lane++) ones[lane] = exp(-largest[lane]);
      hasOnes = true;
      for (let lane = 0; lane < width; lane++)
        sums[lane] += chances[to + lane] = priors[prior + lane] * ones[lane];
    }

    for (let lane = 0; lane < width; lane++) {
      logLikelihoods[first + lane] += largest[lane] + log(sums[lane]);
      const scale = 1 / sums[lane];
      for (let at = first + lane; at < chances.length; at += slots) chances[at] *= scale;
    }
  }
}
