/** Prints the loops over responses, in which a fit spends its time. */
import type { Lines } from '../../data/responses.js';
import { is, partsOf, type Node, type Side } from '../../model/expression.js';
import { responsesOfKind } from '../../model/kinds.js';
import { linesOf, loadsOf, type ResponseLoop } from '../../model/sweep/program.js';
import { doWhile, f32x4, i32, i32x4, v128, when, type Code, type Local } from './assembler.js';
import { WORD_BYTES } from './image.js';
import { forEachUnit } from './unit-loops.js';
import { MANTISSA_BITS, type Vectors } from './vectors.js';

/** Responses go this many at a time, where the average line has as many of their kind. */
const GROUP = 4;

/** How many responses pass between carries. */
const RUN = { product: 16, sum: 256 };

/** No factor is under 1. So a product starts at these bits, and has all the exponents to climb. */
const LEAST_FLOAT = 1 << MANTISSA_BITS;

/** A product is `running × 2^(carried + 126)`. A sum is `running + carried`, which keeps rounding errors small. */
interface Accumulator {
  readonly line: Node;
  readonly running: Local;
  readonly carried: Local;
}

/** The line in hand. */
interface Scan {
  readonly side: Side;
  readonly lines: Lines;
  readonly unit: Code;
  readonly accumulators: readonly Accumulator[];
  /** How far into `starts` it is. */
  readonly bounds: Local;
  /** The bytes of `others` between carries. */
  readonly run: Local;
  /** The bits of the largest product so far, which tell of an overflow. */
  readonly highest: Local;
}

/**
 * If a product overflows, the line is taken again with a carry after each response. That rounds
 * otherwise, so only the lanes that overflowed take the new result. It is NaN if they do so again.
 */
export function printResponseLoop(out: Vectors, loop: ResponseLoop): void {
  const { side, stores } = loop;
  const { image } = out;
  const lines = image.tiled(loop);
  const isTiled = lines !== loop.lines;
  const accumulators = linesOf(loop).map((line) => ({
    line,
    running: out.local(),
    carried: out.local(),
  }));
  const hasProducts = accumulators.some(({ line }) => is(line, 'product'));
  const kinds = lines.labels;
  const [bounds, run, lastRun] = [0, 1, 2].map(() => out.local('i32'));
  const [highest, isSettled] = [out.local(), out.local()];

  // Sums and logarithms add up over the tiles.
  const totals = isTiled ? stores.map(([target]) => image.field(target)) : [];
  for (const address of totals)
    forEachUnit(out, side, (unit) => {
      out.emit(v128.store(unit, address, out.bits(0)));
    });

  const printLine = (unit: Code): void => {
    const earlier = totals.map((address) => out.hold(v128.load(unit, address)));
    const attempt = out.nested(() => {
      out.emit(highest.set(out.bits(0)));
      for (const { line, running, carried } of accumulators) {
        const start = out.bits(is(line, 'product') ? LEAST_FLOAT : 0);
        out.emit(running.set(start), carried.set(out.bits(0)));
      }
      for (let kind = 0; kind < kinds; kind++)
        printKind(out, kind, { side, lines, unit, accumulators, bounds, run, highest });
      const isFinite = out.hold(i32x4.lessUnsigned(highest.get, out.number(Infinity)));
      for (const [at, [target, value]] of stores.entries()) {
        const own = v128.or(resultOf(out, value, accumulators), v128.not(isFinite));
        const result = isTiled ? f32x4.add(earlier[at], own) : own;
        const kept = v128.select(v128.load(unit, image.field(target)), result, isSettled.get);
        out.emit(v128.store(unit, image.field(target), kept));
      }
      out.emit(isSettled.set(isFinite), lastRun.set(run.get), run.set(i32.constant(WORD_BYTES)));
    });
    const hasOverflowed = i32.isZero(i32x4.allTrue(isSettled.get));
    out.emit(
      run.set(i32.constant(WORD_BYTES * RUN[hasProducts ? 'product' : 'sum'])),
      isSettled.set(out.bits(0)),
      doWhile(attempt, i32.and(hasOverflowed, i32.less(run.get, lastRun.get))),
      bounds.set(i32.add(bounds.get, i32.constant(kinds * WORD_BYTES))),
    );
  };
  const tile = out.nested(() => {
    forEachUnit(out, side, printLine);
  });
  out.emit(doWhile(tile, i32.less(bounds.get, i32.constant(lines.count * kinds * WORD_BYTES))));
}

/** The responses of one kind. */
function printKind(out: Vectors, kind: number, scan: Scan): void {
  const { side, lines, unit, bounds, run, highest } = scan;
  const { image } = out;
  const active = scan.accumulators.filter(
    ({ line }) => line.operands[kind] !== (is(line, 'product') ? 1 : 0),
  );
  if (active.length === 0) return;
  const terms = active.map(({ line }) => line.operands[kind]);
  const { starts, others } = image.lines(lines);
  const [cursor, pause, end] = [0, 1, 2].map(() => out.local('i32'));
  const past = (responses: number): Code =>
    i32.add(cursor.get, i32.constant(responses * WORD_BYTES));
  const has = (responses: number, limit: Local): Code => i32.less(past(responses - 1), limit.get);

  const whole = out.nested(() => {
    out.knowOnly([]);
    for (const leaf of loadsOf(terms))
      if (leaf.over === side) out.value(leaf, () => v128.load(unit, image.field(leaf)));
    const own = [...out.known];

    /** Takes `size` responses at a time, once and then while the run has that many. */
    const take = (size: number): Code => {
      const body = out.nested(() => {
        const values = Array.from({ length: size }, (_, response) => {
          const other = out.local('i32');
          out.emit(other.set(i32.load(cursor.get, others + response * WORD_BYTES)));
          out.knowOnly(own);
          const load = (leaf: Node): Code => {
            if (is(leaf, 'number'))
              return v128.loadSplat(cursor.get, image.numbers(lines) + response * WORD_BYTES);
            if (!is(leaf, 'lookup')) return v128.load(other.get, image.field(leaf));
            const [index, first, second] = leaf.operands as Node[];
            const stride = i32.constant(image.field(second) - image.field(first));
            const offset = i32.multiply(i32x4.first(out.round(out.value(index, load))), stride);
            return v128.load(
              i32.add(first.over === side ? unit : other.get, offset),
              image.field(first),
            );
          };
          return terms.map((term) => out.value(term, load));
        });
        active.forEach(({ line, running }, at) => {
          const combine = is(line, 'product') ? f32x4.multiply : f32x4.add;
          const group = values.map((each) => each[at]);
          out.emit(running.set(combine(running.get, inPairs(group, combine))));
        });
        out.emit(cursor.set(past(size)));
      });
      return doWhile(body, has(size, pause));
    };
    const findPause =
      pause.set(i32.add(cursor.get, run.get)) +
      pause.set(i32.select(pause.get, end.get, i32.less(pause.get, end.get)));
    const carries = active.map((accumulator) => carry(out, accumulator, highest)).join('');

    if (responsesOfKind(lines, kind) >= GROUP * lines.count) {
      // The last run shares its carry with the few responses that are left.
      const oneRun = take(GROUP) + when(has(GROUP, end), carries + findPause);
      out.emit(findPause, when(has(GROUP, pause), doWhile(oneRun, has(GROUP, end))));
    }
    out.emit(doWhile(findPause + when(has(1, pause), take(1)) + carries, has(1, end)));
  });
  out.emit(
    cursor.set(i32.load(bounds.get, starts + kind * WORD_BYTES)),
    end.set(i32.load(bounds.get, starts + (kind + 1) * WORD_BYTES)),
    when(has(1, end), whole),
  );
}

/** As a tree, whose branches need not wait for each other. */
function inPairs(values: readonly Code[], combine: (left: Code, right: Code) => Code): Code {
  const half = values.length >> 1;
  if (half === 0) return values[0];
  return combine(inPairs(values.slice(0, half), combine), inPairs(values.slice(half), combine));
}

/** Moves a product's exponent out, which is exact; or brings a sum back to 0. */
function carry(out: Vectors, { line, running, carried }: Accumulator, highest: Local): Code {
  if (!is(line, 'product'))
    return carried.set(f32x4.add(carried.get, running.get)) + running.set(out.bits(0));
  const least = out.bits(LEAST_FLOAT);
  const exponent = i32x4.shiftRight(i32x4.subtract(running.get, least), MANTISSA_BITS);
  return (
    highest.set(i32x4.maxUnsigned(highest.get, running.get)) +
    carried.set(i32x4.add(carried.get, exponent)) +
    running.set(v128.or(v128.and(running.get, out.bits(LEAST_FLOAT - 1)), least))
  );
}

function resultOf(out: Vectors, value: Node, accumulators: readonly Accumulator[]): Code {
  const of = (line: Node): Accumulator =>
    accumulators.find((each) => each.line === line) as Accumulator;
  if (is(value, 'sum')) return of(value).carried.get;
  const [above, below] = partsOf(value).map((lines) => {
    if (lines.length === 0) return { mantissa: out.number(1), exponent: out.bits(0) };
    const mantissas = lines.map((line) => v128.or(of(line).running.get, out.number(1)));
    const exponents = lines.map((line) => of(line).carried.get);
    return {
      mantissa: out.hold(inPairs(mantissas, f32x4.multiply)),
      exponent: inPairs(exponents, i32x4.add),
    };
  });
  return out.logRatio(
    above.mantissa,
    below.mantissa,
    i32x4.subtract(above.exponent, below.exponent),
  );
}
