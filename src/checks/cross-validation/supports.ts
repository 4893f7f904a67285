/** Runs `SummingFormulas` over the picked draws, for one item at a time. */
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { compileLoop, type Fill } from '../../engines/float64-loop.js';
import { createRows, DrawsOfUnit } from '../formulas/rows.js';
import type { PickedDraws } from '../subsample.js';
import type { SummingFormulas } from './formulas.js';

/** Draws lie scattered, so a respondent's are kept for their next response, in up to this much. */
const CACHE_BYTES = 2 ** 26;

/** To the item in hand. */
export interface Response {
  readonly respondent: number;
  readonly kind: number;
  readonly number: number | undefined;
}

export class Supports {
  readonly classes: number;
  readonly draws: number;
  /** `[kind][value]`. */
  readonly caseOf: readonly Uint8Array[];
  private readonly fills: readonly Fill[];
  private readonly respondents: DrawsOfUnit;
  private readonly items: DrawsOfUnit;
  private readonly classRow: Float32Array;
  private readonly outputs: Float64Array[];
  /** Who is in each slot of the cache. A respondent's is their index, modulo the number of slots. */
  private readonly occupants: Int32Array;
  /** `[row][slot][draw]`. */
  private readonly cachedRows: Float32Array[];
  private readonly cachedCells: Int32Array;

  constructor(
    readonly formulas: SummingFormulas,
    picked: PickedDraws,
  ) {
    const { stages, loops, cases, priorRows } = formulas;
    const draws = (this.draws = picked.picks.length);
    this.classes = picked.layout.classes;
    this.caseOf = cases.map((own) =>
      Uint8Array.from(priorRows, (_, value) => own.findIndex((each) => each.includes(value))),
    );
    this.respondents = new DrawsOfUnit(stages[RESPONDENTS], picked);
    this.items = new DrawsOfUnit(stages[ITEMS], picked);
    this.classRow = new Float32Array(draws);
    this.outputs = createRows(priorRows.length, draws);

    const bytes = (stages[RESPONDENTS].rows + 1) * draws * Float32Array.BYTES_PER_ELEMENT;
    const slots = Math.min(picked.layout.respondents, Math.ceil(CACHE_BYTES / bytes));
    this.occupants = new Int32Array(slots).fill(-1);
    this.cachedRows = this.respondents.rows.map(() => new Float32Array(slots * draws));
    this.cachedCells = new Int32Array(slots * draws);
    const inputs = [this.classRow, ...this.cachedRows, ...this.items.rows];
    this.fills = loops.map((source) => compileLoop(source)(inputs, this.outputs));
  }

  moveTo(item: number): void {
    this.items.load(item);
  }

  /** `[class][draw]`. */
  readPrior(value: number, target: Float64Array): void {
    for (const [each, row] of this.formulas.priorRows[value].entries())
      target.set(this.items.rows[row], each * this.draws);
  }

  drawnIn(each: number): Float64Array {
    return this.items.rows[each];
  }

  /** For each draw, the respondent's place in a row of `[class][draw]`. */
  cellsOf(respondent: number): Int32Array {
    const first = this.load(respondent);
    return this.cachedCells.subarray(first, first + this.draws);
  }

  /** `[case][draw]`, in the class that was drawn unless another is given. Good until the next call. */
  of({ respondent, kind, number }: Response, inClass?: number): readonly Float64Array[] {
    const { classRow, draws } = this;
    const first = this.load(respondent);
    if (inClass === undefined) classRow.set(this.cachedRows[0].subarray(first, first + draws));
    else classRow.fill(inClass);
    this.fills[kind](draws, first, number);
    return this.outputs;
  }

  /** @returns Where the respondent's draws begin in the cache. */
  private load(respondent: number): number {
    const { draws, occupants, respondents } = this;
    const slot = respondent % occupants.length;
    const first = slot * draws;
    if (occupants[slot] === respondent) return first;
    occupants[slot] = respondent;
    respondents.load(respondent);
    for (const [at, row] of respondents.rows.entries()) this.cachedRows[at].set(row, first);
    const [classes] = respondents.rows;
    for (let draw = 0; draw < draws; draw++)
      this.cachedCells[first + draw] = classes[draw] * draws + draw;
    return first;
  }
}
