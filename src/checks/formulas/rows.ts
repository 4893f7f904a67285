/** A side's staged rows, filled from the picked draws: for every unit of a draw, or every draw of a unit. */
import type { ScalarKind } from '../../models/draws.js';
import { locateDraw, type PickedDraws } from '../subsample.js';
import { compileLoop, type Fill } from '../../engines/float64-loop.js';
import type { Stage } from './stage.js';

export function createRows(rows: number, length: number): Float64Array[] {
  return Array.from({ length: rows }, () => new Float64Array(length));
}

export class UnitsOfDraw {
  readonly rows: Float64Array[];
  private readonly inputs: Float64Array[];
  private readonly fill: Fill;

  constructor(
    private readonly stage: Stage,
    private readonly draws: PickedDraws,
    private readonly units: number,
  ) {
    this.rows = createRows(stage.rows, units);
    this.inputs = stage.inputs.map((input) => ('kind' in input ? new Float64Array(units) : input));
    this.fill = compileLoop(stage.source)(this.inputs, this.rows);
  }

  load(draw: number): void {
    const { blocks, picks } = this.draws;
    this.stage.inputs.forEach((input, at) => {
      if (!('kind' in input)) return;
      const { source, start, stride } = locateDraw(blocks, input.kind, picks[draw]);
      const [row, first] = [this.inputs[at], start + input.offset * stride];
      const step = input.isGlobal ? 0 : stride;
      for (let unit = 0; unit < row.length; unit++) row[unit] = source[first + unit * step];
    });
    this.fill(this.units);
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
