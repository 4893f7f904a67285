/** Runs formulas over many cells, at one draw. */
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { PickedDraws } from '../subsample.js';
import { compileLoop, type Cells, type Row } from '../../engines/float64-loop.js';
import { allUnits, UnitsOfDraw } from './rows.js';
import type { Formulas } from './stage.js';

/** Their outputs then stay in the processor's cache. */
export const CELLS_AT_ONCE = 512;

export type Pass = (use: (first: number, end: number) => void) => void;

export class CellsOfDraw {
  readonly respondents: UnitsOfDraw;
  private readonly items: UnitsOfDraw;
  private readonly inputs: readonly Row[];

  /** @param formulas If they read a class, that is the respondents' first row. */
  constructor(
    private readonly formulas: Formulas,
    draws: PickedDraws,
  ) {
    const { stages } = formulas;
    this.respondents = new UnitsOfDraw(
      stages[RESPONDENTS],
      draws,
      allUnits(draws.layout.respondents),
    );
    this.items = new UnitsOfDraw(stages[ITEMS], draws, allUnits(draws.layout.items));
    this.inputs = [this.respondents.rows[0], ...this.respondents.rows, ...this.items.rows];
  }

  load(draw: number): void {
    this.respondents.load(draw);
    this.items.load(draw);
  }

  /** Makes a pass over the cells, which fills `outputs` for some of them at a time, and has them used. */
  passOver(loop: number, cells: Cells, outputs: readonly Row[]): Pass {
    const fill = compileLoop(this.formulas.loops[loop])(this.inputs, outputs, cells);
    return (use) => {
      for (let first = 0; first < cells.item.length; first += CELLS_AT_ONCE) {
        const end = Math.min(first + CELLS_AT_ONCE, cells.item.length);
        fill(end - first, first);
        use(first, end);
      }
    };
  }
}
