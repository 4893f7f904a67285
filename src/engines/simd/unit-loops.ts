/** Prints the loops over units. */
import { nodesOf } from '../../model/algebra.js';
import { GLOBAL, type Expression, type Node } from '../../model/expression.js';
import type { Output, UnitLoop } from '../../model/sweep/program.js';
import { PROBABILITY_UNITS } from '../engine.js';
import { RANDOM_WORDS } from '../program/memory.js';
import { doWhile, f32x4, f64x2, i32, i32x4, v128, type Code, type Local } from './assembler.js';
import { BLOCK_WORDS, LANES, VECTOR_BYTES, WORD_BYTES } from './image.js';
import { stagesOf } from './stages.js';
import { ZERO, type Vectors } from './vectors.js';

const bytes = (first: number, length: number): number[] =>
  Array.from({ length }, (_, at) => first + at);
const UPPER_HALF = [...bytes(8, 8), ...bytes(8, 8)];
const LOWER_HALVES = [...bytes(0, 8), ...bytes(16, 8)];
const LOWEST_BYTES = bytes(0, 16).map((at) => (at % LANES) * 4);

/** Runs what `build` emits for each unit. It is told how far into a field the unit is. */
export function forEachUnit(out: Vectors, axis: number, build: (unit: Code) => void): void {
  const unit = out.local('i32');
  const body = out.nested(() => {
    build(unit.get);
    out.emit(unit.set(i32.add(unit.get, i32.constant(VECTOR_BYTES))));
  });
  const end = i32.constant(out.image.program.units[axis] * VECTOR_BYTES);
  out.emit(unit.set(ZERO), doWhile(body, i32.less(unit.get, end)));
}

/** This many units go through each stage in turn. What passes between stages stays in the nearest cache. */
const RUN_BYTES = 64 * VECTOR_BYTES;

/** Like `forEachUnit` with `finish`, which finds the stages' values known. */
function inStages(
  out: Vectors,
  axis: number,
  stages: readonly Node[][],
  valueAt: (node: Node, unit: Code) => Code,
  finish: (unit: Code) => void,
): void {
  const [unit, first, pause] = [0, 1, 2].map(() => out.local('i32'));
  const known = [...out.known];
  const slot = i32.and(unit.get, i32.constant(RUN_BYTES - 1));
  const end = i32.constant(out.image.program.units[axis] * VECTOR_BYTES);
  const overRun = (build: () => void): Code => {
    out.knowOnly(known);
    const step = unit.set(i32.add(unit.get, i32.constant(VECTOR_BYTES)));
    return unit.set(first.get) + doWhile(out.nested(build) + step, i32.less(unit.get, pause.get));
  };
  const loops = stages.map((nodes) =>
    overRun(() => {
      for (const node of nodes) {
        const address = out.image.temporary(known.length, RUN_BYTES);
        out.emit(v128.store(slot, address, valueAt(node, unit.get)));
        known.push([node, v128.load(slot, address)]);
      }
    }),
  );
  const last = overRun(() => {
    finish(unit.get);
  });
  const findPause =
    pause.set(i32.add(first.get, stages.length > 0 ? i32.constant(RUN_BYTES) : end)) +
    pause.set(i32.select(pause.get, end, i32.less(pause.get, end)));
  const run = findPause + loops.join('') + last + first.set(pause.get);
  out.emit(doWhile(run, i32.less(first.get, end)));
}

export function printUnitLoop(out: Vectors, { axis, stores, totals }: UnitLoop): void {
  const { image } = out;
  const results = [...stores, ...totals].map(([, value]) => value);
  const nodes = nodesOf(results);
  const stream = nodes.some(({ operation }) => operation === 'uniform') ? openStream(out) : null;
  const valueAt = (expression: Expression, unit: Code): Code =>
    out.value(expression, (node) => {
      const [first, second] = node.operands;
      const word = i32.shiftRight(unit, i32.constant(2));
      if (image.isCommon(node)) return v128.loadSplat(word, image.field(node));
      if (node.operation === 'field')
        return v128.load(out.inBundle(node.over === GLOBAL ? ZERO : unit), image.field(node));
      if (node.operation === 'data') return v128.loadSplat(word, image.data(node));
      if (node.operation === 'uniform' && stream) return stream.draw();
      if (node.operation === 'gather') {
        const place =
          typeof second === 'number'
            ? i32.constant(second * VECTOR_BYTES)
            : i32.load(word, image.places(second));
        return v128.load(out.inBundle(place), image.field(first as Node));
      }
      const running = out.local();
      const preceding = out.hold(running.get);
      out.emit(running.set(f32x4.add(preceding, valueAt(first, unit))));
      return preceding;
    });

  for (const node of nodes) if (node.over === GLOBAL) valueAt(node, ZERO);
  // In float64, two lanes to a vector, so that a million units add up precisely.
  const sums = totals.map(() => [out.local(), out.local()]);
  const finish = (unit: Code): void => {
    totals.forEach(([, value], index) => {
      const term = valueAt(value, unit);
      [term, v128.shuffle(term, term, UPPER_HALF)].forEach((half, which) => {
        out.emit(sums[index][which].set(f64x2.add(sums[index][which].get, f64x2.fromFloats(half))));
      });
    });
    const values = stores.map(([, value]) => valueAt(value, unit));
    out.emit(
      ...stores.map(([target], index) =>
        v128.store(out.inBundle(unit), image.field(target), values[index]),
      ),
    );
  };
  inStages(out, axis, stagesOf(results), valueAt, finish);
  totals.forEach(([target], index) => {
    const [lower, upper] = sums[index].map(({ get }) => f64x2.toFloats(get));
    out.emit(
      v128.store(out.inBundle(ZERO), image.field(target), v128.shuffle(lower, upper, LOWER_HALVES)),
    );
  });
  stream?.close();
}

/** One xoshiro128+ stream in each lane. Only its strong upper bits are used. */
function openStream(out: Vectors): { draw(): Code; close(): void } {
  const words = Array.from({ length: RANDOM_WORDS }, () => out.local());
  const addressOf = (word: number): number => out.image.random + word * VECTOR_BYTES;
  out.emit(
    ...words.map((word, index) => word.set(v128.load(out.inBundle(ZERO), addressOf(index)))),
  );
  const [first, second, third, fourth] = words;
  const mix = (target: Local, other: Code): Code => target.set(v128.xor(target.get, other));
  return {
    draw() {
      const fromOneToTwo = out.hold(
        v128.or(i32x4.shiftRight(i32x4.add(first.get, fourth.get), 9), out.number(1)),
      );
      const shifted = out.hold(i32x4.shiftLeft(second.get, 9));
      out.emit(
        mix(third, first.get),
        mix(fourth, second.get),
        mix(second, third.get),
        mix(first, fourth.get),
        mix(third, shifted),
        fourth.set(v128.or(i32x4.shiftLeft(fourth.get, 11), i32x4.shiftRight(fourth.get, 21))),
      );
      // Strictly between 0 and 1, and symmetric about ½.
      return f32x4.subtract(fromOneToTwo, out.number(1 - 2 ** -24));
    },
    close() {
      out.emit(
        ...words.map((word, index) => v128.store(out.inBundle(ZERO), addressOf(index), word.get)),
      );
    },
  };
}

/** The function takes the draw. Draws lie as `[scalar][draw][lane]`, and sums as `[entry][lane]`. */
export function printOutput(out: Vectors, { source, target, offset }: Output): void {
  const [draw] = out.parameters;
  const [address, stride] = [out.local('i32'), out.local('i32')];
  const isDraw = target === 'reals' || target === 'categories';
  const size = i32.constant(target === 'categories' ? LANES : VECTOR_BYTES);
  const read = (word: (typeof BLOCK_WORDS)[number]): Code =>
    i32.load(ZERO, out.image.block + BLOCK_WORDS.indexOf(word) * WORD_BYTES);
  out.emit(
    stride.set(isDraw ? i32.multiply(read('draws'), size) : size),
    address.set(i32.add(read(target), i32.multiply(i32.constant(offset), stride.get))),
    isDraw ? address.set(i32.add(address.get, i32.multiply(draw.get, size))) : '',
  );
  forEachUnit(out, source.over, (unit) => {
    const value = v128.load(unit, out.image.field(source));
    if (target === 'reals') out.emit(v128.store(address.get, 0, value));
    else if (target === 'categories') {
      const whole = out.hold(out.round(value));
      out.emit(v128.storeFirstWord(address.get, v128.shuffle(whole, whole, LOWEST_BYTES)));
    } else {
      const count =
        target === 'accepted'
          ? i32x4.truncate(value)
          : out.round(f32x4.multiply(value, out.number(PROBABILITY_UNITS)));
      out.emit(v128.store(address.get, 0, i32x4.add(v128.load(address.get, 0), count)));
    }
    out.emit(address.set(i32.add(address.get, stride.get)));
  });
}
