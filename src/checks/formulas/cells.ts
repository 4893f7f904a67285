/** Runs formulas over many cells, at one draw or at several. */
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import type { PickedDraws } from '../subsample.js';
import { compileLoop, type Cells, type Fill, type Row } from '../../engines/float64-loop.js';
import { UnitsOfDraw } from './rows.js';
import type { Formulas } from './stage.js';

/** Their outputs then stay in the processor's cache. */
export const CELLS_AT_ONCE = 512;

export type Pass = (use: (first: number, end: number) => void) => void;

/** The only ones that the cells have, which name each by its place here. */
export type Units = Readonly<Record<'respondents' | 'items', Uint32Array>>;

export class CellsOfDraw {
  readonly respondents: UnitsOfDraw;
  private readonly items: UnitsOfDraw;
  private readonly inputs: readonly Row[];

  /**
   * @param formulas If they read a class, that is the respondents' first row.
   * @param lanes How many draws are loaded at once. A cell then names a unit's place in `[unit][lane]`.
   */
  constructor(
    private readonly formulas: Formulas,
    draws: PickedDraws,
    lanes = 1,
    units?: Units,
  ) {
    const { stages } = formulas;
    const unitsOf = (side: keyof Units): Uint32Array =>
      units?.[side] ?? new Uint32Array(draws.layout[side]).map((_, unit) => unit);
    this.respondents = new UnitsOfDraw(stages[RESPONDENTS], draws, unitsOf('respondents'), lanes);
    this.items = new UnitsOfDraw(stages[ITEMS], draws, unitsOf('items'), lanes);
    this.inputs = [this.respondents.rows[0], ...this.respondents.rows, ...this.items.rows];
  }

  load(draw: number): void {
    this.respondents.load(draw);
    this.items.load(draw);
  }

  fillerOf(loop: number, cells: Cells, outputs: readonly Row[]): Fill {
    return compileLoop(this.formulas.loops[loop])(this.inputs, outputs, cells);
  }

  /** Makes a pass over the cells, which fills `outputs` for some of them at a time, and has them used. */
  passOver(loop: number, cells: Cells, outputs: readonly Row[]): Pass {
    const fill = this.fillerOf(loop, cells, outputs);
    return (use) => {
      for (let first = 0; first < cells.item.length; first += CELLS_AT_ONCE) {
        const end = Math.min(first + CELLS_AT_ONCE, cells.item.length);
        fill(end - first, first);
        use(first, end);
      }
    };
  }
}
