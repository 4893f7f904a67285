/** What the responses say about each respondent, given the keys. */
import { lineLength } from '../../../data/responses.js';
import { log } from '../../../math/fast-math.js';
import { LineTotals } from '../host/line-totals.js';
import type { Passes } from '../runtime/passes.js';
import type { CellLayout } from './cells.js';
import type { CohortState, View } from './state.js';
import { LEAST_GUESS, type Tables } from './tables.js';

/** The log-likelihood of a state that is out of bounds. Unlike −∞, it can be multiplied by 0. */
const IMPOSSIBLE = -1e30;

export class Rows {
  /** By slot: the log-likelihood in the respondent's own culture. Steps keep it up to date. */
  readonly standing: Float64Array;
  private readonly totals: LineTotals;

  constructor(
    private readonly state: CohortState,
    private readonly cells: CellLayout,
    private readonly tables: Tables,
  ) {
    this.standing = new Float64Array(state.memberships.length);
    this.totals = new LineTotals(cells.rows.pass, tables.width);
  }

  /** Room for `weigh` to write in. */
  createTarget(): Float64Array {
    return new Float64Array(this.cells.copies * this.standing.length);
  }

  /** Writes log-likelihoods as `[culture][slot]` if cultures are latent, and else by slot. */
  async weigh(passes: Passes, view: View, target: Float64Array): Promise<void> {
    const { tables } = this;
    tables.fillRespondents(view);
    tables.fillEases(view);
    tables.keys.values.set(this.state.keys);
    const { odds, abilities, eases, keys } = tables;
    await this.totals.compute(passes, [odds, abilities, eases, keys, tables.run()]);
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
    const { values } = this.totals;
    const slots = this.standing.length;
    for (let row = 0; row * chains < slots; row++) {
      for (let cell = rows.firsts[row]; cell < rows.firsts[row + 1]; cell++) {
        const responses = lineLength(rows.pass.lines, cell);
        for (let chain = 0; chain < chains; chain++) {
          const guess = guesses[cell * chains + chain];
          const guessing = guess < LEAST_GUESS ? IMPOSSIBLE : responses * log(guess);
          for (let copy = 0; copy < copies; copy++) {
            target[copy * slots + row * chains + chain] +=
              guessing + values[(cell * copies + copy) * chains + chain];
          }
        }
      }
    }
  }
}
