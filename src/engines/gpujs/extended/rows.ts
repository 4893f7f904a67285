/** What the responses say about each respondent, given the keys. */
import { lineLength } from '../../../data/responses.js';
import { log } from '../../../math/fast-math.js';
import { LineProducts } from '../host/line-products.js';
import { LOG_STEP, type Passes } from '../runtime/passes.js';
import { ROW_OUTPUTS, type CellLayout } from './cells.js';
import type { CohortState, View } from './state.js';
import { LEAST_GUESS, type Tables } from './tables.js';

/** The log-likelihood of a state that is out of bounds. Unlike −∞, it can be multiplied by 0. */
const IMPOSSIBLE = -1e30;

export class Rows {
  /** By slot: the log-likelihood in the respondent's own culture. Steps keep it up to date. */
  readonly standing: Float64Array;
  private readonly products: LineProducts;

  constructor(
    private readonly state: CohortState,
    private readonly cells: CellLayout,
    private readonly tables: Tables,
  ) {
    this.standing = new Float64Array(state.memberships.length);
    this.products = new LineProducts(cells.rows.pass, tables.width);
  }

  /** Room for `weigh` to write in. */
  createTarget(): Float64Array {
    return new Float64Array(this.cells.copies * this.standing.length);
  }

  /** Writes log-likelihoods as `[culture][slot]` if cultures are latent, and else by slot. */
  async weigh(passes: Passes, view: View, target: Float64Array): Promise<void> {
    this.tables.fillEases(view);
    await this.reweigh(passes, view, target);
  }

  /** The same, when nothing but the respondents' coordinates has changed since the last pass. */
  async reweigh(passes: Passes, view: View, target: Float64Array): Promise<void> {
    this.tables.fillRespondents(view);
    await this.products.compute(passes, this.tables.kernelValues());
    this.addCells(target.fill(0));
  }

  /** From what `weigh` wrote, each slot's value in its own culture. */
  pickOwn(weighed: Float64Array, target: Float64Array): void {
    const { memberships } = this.state;
    const stride = this.cells.copies > 1 ? target.length : 0;
    for (let slot = 0; slot < target.length; slot++)
      target[slot] = weighed[memberships[slot] * stride + slot];
  }

  private addCells(target: Float64Array): void {
    const { chains } = this.state;
    const { copies, rows } = this.cells;
    const { guesses } = this.tables;
    const { values } = this.products;
    const slots = this.standing.length;
    for (let row = 0; row * chains < slots; row++) {
      for (let cell = rows.firsts[row]; cell < rows.firsts[row + 1]; cell++) {
        const responses = lineLength(rows.pass.lines, cell);
        for (let chain = 0; chain < chains; chain++) {
          const guess = guesses[cell * chains + chain];
          const guessing = guess < LEAST_GUESS ? IMPOSSIBLE : responses * log(guess);
          for (let copy = 0; copy < copies; copy++) {
            const at = ((cell * copies + copy) * chains + chain) * ROW_OUTPUTS;
            target[copy * slots + row * chains + chain] +=
              guessing + log(values[at]) + values[at + 1] * LOG_STEP;
          }
        }
      }
    }
  }
}
