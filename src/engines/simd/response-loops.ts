/** Prints the loops over responses, in which a fit spends its time. */
import { is, otherSide, partsOf, type Node } from '../../model/expression.js';
import { leavesOf } from '../../model/likelihood.js';
import { linesOf, type ResponseLoop } from '../../model/sweep/program.js';
import { doWhile, f32x4, i32, i32x4, v128, when, type Code, type Local } from './assembler.js';
import { WORD_BYTES } from './image.js';
import { forEachUnit } from './unit-loops.js';
import { EXPONENT_BIAS, MANTISSA_BITS, type Vectors } from './vectors.js';

/**
 * A product's exponent is moved out after this many factors. If it overflows first, the line is
 * taken again in runs a quarter as long. Moving it is exact, so the run never changes a result.
 */
const FIRST_RUN = 16;

/** A product is `running × 2^carried`. A sum is `running + carried`, which keeps rounding errors small. */
interface Accumulator {
  readonly line: Node;
  readonly running: Local;
  readonly carried: Local;
}

export function printResponseLoop(out: Vectors, loop: ResponseLoop): void {
  const { side, stores } = loop;
  const { image } = out;
  const accumulators = linesOf(loop).map((line) => ({
    line,
    running: out.local(),
    carried: out.local(),
  }));
  const products = accumulators.filter(({ line }) => is(line, 'product'));
  const kinds = image.program.lines[side].labels;
  const [run, bounds] = [out.local('i32'), out.local('i32')];

  forEachUnit(out, side, (unit) => {
    out.emit(run.set(i32.constant(WORD_BYTES * FIRST_RUN * (products.length > 0 ? 1 : FIRST_RUN))));
    const attempt = out.nested(() => {
      for (const { line, running, carried } of accumulators)
        out.emit(running.set(out.number(is(line, 'product') ? 1 : 0)), carried.set(out.number(0)));
      for (let kind = 0; kind < kinds; kind++)
        printKind(out, loop, accumulators, { kind, unit, run, bounds });
      out.emit(run.set(i32.shiftRight(run.get, i32.constant(2))));
    });
    const mayShorten = i32.less(i32.constant(WORD_BYTES - 1), run.get);
    out.emit(
      products.length > 0
        ? doWhile(attempt, i32.and(hasOverflowed(out, products), mayShorten))
        : attempt,
    );

    for (const [target, value] of stores)
      out.emit(v128.store(unit, image.field(target), resultOf(out, value, accumulators)));
    out.emit(bounds.set(i32.add(bounds.get, i32.constant(kinds * WORD_BYTES))));
  });
}

/** The responses of one kind in the line in hand. `bounds` is how far into `starts` that line is. */
function printKind(
  out: Vectors,
  { side }: ResponseLoop,
  accumulators: readonly Accumulator[],
  { kind, unit, run, bounds }: { kind: number; unit: Code; run: Local; bounds: Local },
): void {
  const active = accumulators.filter(
    ({ line }) => line.operands[kind] !== (is(line, 'product') ? 1 : 0),
  );
  if (active.length === 0) return;
  const { starts, others } = out.image.lines(side);
  const [cursor, pause, end, other] = [0, 1, 2, 3].map(() => out.local('i32'));
  const load = (leaf: Node): Code =>
    is(leaf, 'number')
      ? v128.loadSplat(cursor.get, out.image.numbers(side))
      : v128.load(leaf.over === side ? unit : other.get, out.image.field(leaf));

  const whole = out.nested(() => {
    out.known.clear();
    for (const leaf of leavesOf(active.map(({ line }) => line.operands[kind])))
      if (leaf.over !== otherSide(side)) out.value(leaf, load);
    const response = out.nested(() => {
      out.emit(other.set(i32.load(cursor.get, others)));
      for (const { line, running } of active) {
        const combine = is(line, 'product') ? f32x4.multiply : f32x4.add;
        out.emit(running.set(combine(running.get, out.value(line.operands[kind], load))));
      }
      out.emit(cursor.set(i32.add(cursor.get, i32.constant(WORD_BYTES))));
    });
    const oneRun = [
      pause.set(i32.add(cursor.get, run.get)),
      pause.set(i32.select(pause.get, end.get, i32.less(pause.get, end.get))),
      doWhile(response, i32.less(cursor.get, pause.get)),
      ...active.map((accumulator) => carry(out, accumulator)),
    ].join('');
    out.emit(doWhile(oneRun, i32.less(cursor.get, end.get)));
  });
  out.emit(
    cursor.set(i32.load(bounds.get, starts + kind * WORD_BYTES)),
    end.set(i32.load(bounds.get, starts + (kind + 1) * WORD_BYTES)),
    when(i32.less(cursor.get, end.get), whole),
  );
}

/** Brings a product back to [1, 2), unless it has overflowed; or a sum back to 0. */
function carry(out: Vectors, { line, running, carried }: Accumulator): Code {
  if (!is(line, 'product'))
    return carried.set(f32x4.add(carried.get, running.get)) + running.set(out.number(0));
  const exponent = i32x4.subtract(
    i32x4.shiftRight(running.get, MANTISSA_BITS),
    out.bits(EXPONENT_BIAS),
  );
  const power = v128.and(running.get, out.bits(0xff << MANTISSA_BITS));
  const inverse = i32x4.subtract(out.bits((2 * EXPONENT_BIAS) << MANTISSA_BITS), power);
  return (
    carried.set(i32x4.add(carried.get, exponent)) +
    running.set(f32x4.multiply(running.get, inverse))
  );
}

/** After an overflow, a mantissa is infinite, 0 or NaN. */
function hasOverflowed(out: Vectors, products: readonly Accumulator[]): Code {
  const areSound = products
    .map(({ running }) =>
      v128.and(
        f32x4.lessOrEqual(out.number(1), running.get),
        f32x4.less(running.get, out.number(2)),
      ),
    )
    .reduce((all, next) => v128.and(all, next));
  return i32.isZero(i32x4.allTrue(areSound));
}

function resultOf(out: Vectors, value: Node, accumulators: readonly Accumulator[]): Code {
  const of = (line: Node): Accumulator =>
    accumulators.find((each) => each.line === line) as Accumulator;
  if (is(value, 'sum')) return of(value).carried.get;
  const [above, below] = partsOf(value).map((lines) => ({
    mantissa: out.hold(
      lines.reduce((all, line) => f32x4.multiply(all, of(line).running.get), out.number(1)),
    ),
    twos: lines.reduce((all, line) => i32x4.add(all, of(line).carried.get), out.bits(0)),
  }));
  return out.logRatio(above.mantissa, below.mantissa, i32x4.subtract(above.twos, below.twos));
}
