/** Runs `SummingFormulas` over the picked draws, for one item at a time. */
import { ITEMS, RESPONDENTS } from '../../model/expression.js';
import { compileLoop, type Loop } from '../formulas/print.js';
import { createRows, DrawsOfUnit } from '../formulas/rows.js';
import type { PickedDraws } from '../subsample.js';
import type { SummingFormulas } from './formulas.js';

/** Draws lie scattered, so a respondent's are kept for their next response, in up to this much. */
const CACHE_BYTES = 2 ** 26;

interface Loaded {
  readonly respondent: number;
  readonly rows: Float32Array[];
  readonly cells: Int32Array;
}

export class Supports {
  readonly classes: number;
  readonly draws: number;
  /** `[kind][value]`. */
  readonly caseOf: readonly Uint8Array[];
  private readonly loops: readonly Loop[];
  private readonly respondents: DrawsOfUnit;
  private readonly items: DrawsOfUnit;
  private readonly itemRows: Float64Array[];
  private readonly outputs: Float64Array[];
  /** For each class, itself in every draw. */
  private readonly throughout: Float32Array[];
  /** A respondent's slot is their index, modulo the number of slots. */
  private readonly cache = new Map<number, Loaded>();
  private readonly slots: number;

  constructor(
    readonly formulas: SummingFormulas,
    picked: PickedDraws,
  ) {
    const { stages, loops, cases, priorRows } = formulas;
    const draws = (this.draws = picked.picks.length);
    this.classes = picked.layout.cultures;
    this.caseOf = cases.map((own) =>
      Uint8Array.from(priorRows, (_, value) => own.findIndex((each) => each.includes(value))),
    );
    this.loops = loops.map(compileLoop);
    this.respondents = new DrawsOfUnit(stages[RESPONDENTS], picked);
    this.items = new DrawsOfUnit(stages[ITEMS], picked);
    this.itemRows = createRows(stages[ITEMS].rows, draws);
    this.outputs = createRows(priorRows.length, draws);
    this.throughout = Array.from({ length: this.classes }, (_, each) =>
      new Float32Array(draws).fill(each),
    );
    const bytes = (stages[RESPONDENTS].rows + 1) * draws * Float32Array.BYTES_PER_ELEMENT;
    this.slots = Math.ceil(CACHE_BYTES / bytes);
  }

  moveTo(item: number): void {
    this.items.fill(item, this.itemRows);
  }

  /** `[class][draw]`. */
  readPrior(value: number, target: Float64Array): void {
    for (const [each, row] of this.formulas.priorRows[value].entries())
      target.set(this.itemRows[row], each * this.draws);
  }

  drawnIn(each: number): Float64Array {
    return this.itemRows[each];
  }

  /** For each draw, the respondent's place in a row of `[class][draw]`. */
  cellsOf(respondent: number): Int32Array {
    return this.load(respondent).cells;
  }

  /** `[case][draw]`, in the class that was drawn unless another is given. Good until the next call. */
  of(respondent: number, kind: number, inClass?: number): readonly Float64Array[] {
    const { rows } = this.load(respondent);
    const classes = inClass === undefined ? rows[0] : this.throughout[inClass];
    this.loops[kind]([classes, ...rows, ...this.itemRows], this.outputs)(this.draws);
    return this.outputs;
  }

  private load(respondent: number): Loaded {
    const { draws } = this;
    const slot = respondent % this.slots;
    const cached = this.cache.get(slot);
    if (cached?.respondent === respondent) return cached;
    const length = this.formulas.stages[RESPONDENTS].rows;
    const { rows, cells } = cached ?? {
      rows: Array.from({ length }, () => new Float32Array(draws)),
      cells: new Int32Array(draws),
    };
    this.respondents.fill(respondent, rows);
    for (let draw = 0; draw < draws; draw++) cells[draw] = rows[0][draw] * draws + draw;
    const loaded = { respondent, rows, cells };
    this.cache.set(slot, loaded);
    return loaded;
  }
}
