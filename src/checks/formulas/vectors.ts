/** Prints a loop over cells as WebAssembly, for rows that are `[unit][lane]` with two lanes to a vector. */
import { assemble, doWhile, i32, v128, type Code } from '../../engines/simd/assembler.js';
import { Doubles } from '../../estimators/objective/doubles.js';
import {
  ITEMS,
  RESPONDENTS,
  type Expression,
  type Node,
  type Side,
} from '../../model/expression.js';
import type { Staged } from './stage.js';

/** An output's row has this many values: cells × lanes. */
export const ROW_LENGTH = 1024;

const VECTOR_BYTES = 16;
const WORD_BYTES = 4;
const FLOAT_BYTES = 8;

/**
 * Its function takes the address of a region, and a count of cells. The region begins with three addresses: of each
 * cell's respondent, of its item, and of the outputs' rows. Plain data, so that it can go to a thread.
 */
export interface VectorLoop {
  readonly module: WebAssembly.Module;
  /** Where these lie in the region, which ends with the constants. */
  readonly rowsAt: Readonly<Record<Side, readonly number[]>>;
  readonly constantsAt: number;
  /** Each twice, to fill a vector. */
  readonly constants: Float64Array;
}

/** Its constants lie in the region. */
class RegionDoubles extends Doubles {
  readonly constants = new Map<number, Code>();

  constructor(
    private readonly constantsAt: number,
    stored: (node: Node) => Code | null,
  ) {
    super(() => NaN, stored);
  }

  override value(expression: Expression): Code {
    if (typeof expression !== 'number') return super.value(expression);
    const offset = this.constantsAt + VECTOR_BYTES * this.constants.size;
    const code = this.constants.get(expression) ?? v128.load(this.parameters[0].get, offset);
    this.constants.set(expression, code);
    return code;
  }
}

export function printVectorLoop(
  { anyClass, rows, loops: [outputs] }: Staged,
  units: Readonly<Record<Side, number>>,
  lanes: number,
): VectorLoop {
  const [sides, unitBytes] = [[RESPONDENTS, ITEMS] as const, lanes * FLOAT_BYTES];
  let end = VECTOR_BYTES;
  const [ofRespondents, ofItems] = sides.map((side) =>
    rows[side].map(() => (end += units[side] * unitBytes) - units[side] * unitBytes),
  );
  const rowsAt = { [RESPONDENTS]: ofRespondents, [ITEMS]: ofItems };

  const out: RegionDoubles = new RegionDoubles(end, (node) => {
    if (node === anyClass) return v128.load(places[0].get, ofRespondents[0]);
    const at = sides.findIndex((side) => rows[side].includes(node));
    return at < 0
      ? null
      : v128.load(places[at].get, rowsAt[sides[at]][rows[sides[at]].indexOf(node)]);
  });
  const [region, cells] = out.parameters;
  const [target, cellEnd, ...rest] = Array.from({ length: 6 }, () => out.local('i32'));
  const [lists, places] = [rest.slice(0, 2), rest.slice(2)];
  const plus = ({ get }: typeof target, more: number): Code => i32.add(get, i32.constant(more));

  const vector = out.nested(() => {
    outputs.forEach((output, row) => {
      out.emit(v128.store(target.get, row * ROW_LENGTH * FLOAT_BYTES, out.value(output)));
    });
    for (const each of [target, ...places]) out.emit(each.set(plus(each, VECTOR_BYTES)));
  });
  const cell = out.nested(() => {
    lists.forEach((list, at) => {
      const offset = i32.multiply(i32.load(list.get, 0), i32.constant(unitBytes));
      out.emit(places[at].set(i32.add(region.get, offset)), list.set(plus(list, WORD_BYTES)));
    });
    out.emit(cellEnd.set(plus(target, unitBytes)), cells.set(plus(cells, -1)));
    out.emit(doWhile(vector, i32.less(target.get, cellEnd.get)));
  });
  [...lists, target].forEach((local, at) => {
    out.emit(local.set(i32.load(region.get, at * WORD_BYTES)));
  });
  out.emit(doWhile(cell, cells.get));
  return {
    module: new WebAssembly.Module(assemble([out])),
    rowsAt,
    constantsAt: end,
    constants: Float64Array.from([...out.constants.keys()].flatMap((value) => [value, value])),
  };
}
