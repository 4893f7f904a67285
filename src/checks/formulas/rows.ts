/** A side's staged rows, filled from the picked draws: for every unit of a draw, or every draw of a unit. */
import type { ScalarKind } from '../../models/draws.js';
import { locateDraw, type PickedDraws } from '../subsample.js';
import { compileLoop, type Fill, type Row } from '../../engines/float64-loop.js';
import type { Place } from './kept.js';
import type { Stage } from './stage.js';

export function createRows(rows: number, length: number): Float64Array[] {
  return Array.from({ length: rows }, () => new Float64Array(length));
}

export function allUnits(count: number): Uint32Array {
  return new Uint32Array(count).map((_, unit) => unit);
}

/** The lanes take turns after this many units, since their draws often share the cache's lines. */
const UNITS_AT_ONCE = 16;

/** Its rows are `[unit][lane]`, with a lane for each of some consecutive picks. */
export class UnitsOfDraw {
  private readonly inputs: Row[];
  private readonly fill: Fill;

  constructor(
    private readonly stage: Stage,
    private readonly draws: PickedDraws,
    private readonly units: Uint32Array,
    private readonly lanes = 1,
    readonly rows = createRows(stage.rows, units.length * lanes),
  ) {
    const length = units.length * lanes;
    this.inputs = stage.inputs.map((input) =>
      'kind' in input
        ? new Float32Array(length)
        : new Float64Array(length).map((_, at) => input[units[Math.floor(at / lanes)]]),
    );
    this.fill = compileLoop(stage.source)(this.inputs, this.rows);
  }

  /** Lanes past the last pick repeat it. */
  load(first: number): void {
    const { blocks, picks } = this.draws;
    const own = Array.from(
      { length: this.lanes },
      (_, lane) => picks[Math.min(first + lane, picks.length - 1)],
    );
    this.stage.inputs.forEach((input, at) => {
      if ('kind' in input)
        this.gather(
          input,
          own.map((pick) => locateDraw(blocks, input.kind, pick)),
          this.inputs[at],
        );
    });
    this.fill(this.units.length * this.lanes);
  }

  private gather({ offset, isGlobal }: Place, locations: readonly Location[], row: Row): void {
    const { units, lanes } = this;
    for (let from = 0; from < units.length; from += UNITS_AT_ONCE) {
      const to = Math.min(from + UNITS_AT_ONCE, units.length);
      for (let lane = 0; lane < lanes; lane++) {
        const { source, start, stride } = locations[lane];
        const first = start + offset * stride;
        const step = isGlobal ? 0 : stride;
        for (let at = from; at < to; at++)
          row[at * lanes + lane] = source[first + units[at] * step];
      }
    }
  }
}

type Location = ReturnType<typeof locateDraw>;

export class DrawsOfUnit {
  readonly rows: Float64Array[];
  private readonly locations: Record<ScalarKind, Location[]>;
  private readonly inputs: Float64Array[];
  private readonly fill: Fill;

  constructor(
    private readonly stage: Stage,
    { blocks, picks }: PickedDraws,
  ) {
    const locate = (kind: ScalarKind): Location[] =>
      picks.map((pick) => locateDraw(blocks, kind, pick));
    this.locations = { reals: locate('reals'), categories: locate('categories') };
    this.inputs = createRows(stage.inputs.length, picks.length);
    this.rows = createRows(stage.rows, picks.length);
    this.fill = compileLoop(stage.source)(this.inputs, this.rows);
    stage.inputs.forEach((input, at) => {
      if ('kind' in input && input.isGlobal) this.gather(input.kind, input.offset, this.inputs[at]);
    });
  }

  load(unit: number): void {
    this.stage.inputs.forEach((input, at) => {
      if (!('kind' in input)) this.inputs[at].fill(input[unit]);
      else if (!input.isGlobal) this.gather(input.kind, input.offset + unit, this.inputs[at]);
    });
    this.fill(this.locations.reals.length);
  }

  private gather(kind: ScalarKind, scalar: number, row: Float64Array): void {
    const locations = this.locations[kind];
    for (let draw = 0; draw < row.length; draw++) {
      const { source, start, stride } = locations[draw];
      row[draw] = source[start + scalar * stride];
    }
  }
}
