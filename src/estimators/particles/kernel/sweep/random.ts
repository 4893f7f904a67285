/** One xoshiro128+ stream in each lane (Blackman & Vigna 2021). Only its strong upper bits are used. */
import { all, read, subtract, write } from './lanes';
import { chains } from './state';

/** Fills an array with draws strictly between 0 and 1, symmetric about ½. */
export function fillUniform(array: usize, count: i32): void {
  const state = chains.random;
  let first = read(state, 0);
  let second = read(state, 1);
  let third = read(state, 2);
  let fourth = read(state, 3);
  for (let index = 0; index < count; index++) {
    const fromOneToTwo = v128.or(i32x4.shr_u(i32x4.add(first, fourth), 9), all(1));
    write(array, index, subtract(fromOneToTwo, all(1 - f32.EPSILON / 2)));

    const shifted = i32x4.shl(second, 9);
    third = v128.xor(third, first);
    fourth = v128.xor(fourth, second);
    second = v128.xor(second, third);
    first = v128.xor(first, fourth);
    third = v128.xor(third, shifted);
    fourth = v128.or(i32x4.shl(fourth, 11), i32x4.shr_u(fourth, 21));
  }
  write(state, 0, first);
  write(state, 1, second);
  write(state, 2, third);
  write(state, 3, fourth);
}

/** Steps one lane alone, so that a rejection loop in one chain leaves the others' streams be. */
function drawUniform(lane: i32): f64 {
  const state = chains.random + <usize>lane * sizeof<u32>();
  const first = load<u32>(state, 0);
  const second = load<u32>(state, 16);
  const third = load<u32>(state, 32) ^ first;
  const oldFourth = load<u32>(state, 48);
  const fourth = oldFourth ^ second;
  store<u32>(state, first ^ fourth, 0);
  store<u32>(state, second ^ third, 16);
  store<u32>(state, third ^ (second << 9), 32);
  store<u32>(state, rotl<u32>(fourth, 11), 48);
  return (<f64>((first + oldFourth) >>> 4) + 0.5) / <f64>(1 << 28);
}

/** Marsaglia's polar method. */
function drawNormal(lane: i32): f64 {
  let across: f64;
  let square: f64;
  do {
    across = 2 * drawUniform(lane) - 1;
    const up = 2 * drawUniform(lane) - 1;
    square = across * across + up * up;
  } while (square >= 1);
  return across * Math.sqrt((-2 * Math.log(square)) / square);
}

/** The logarithm of a Gamma(shape, 1) draw (Marsaglia & Tsang 2000). */
export function drawLogGamma(lane: i32, shape: f64): f64 {
  if (shape < 1) return drawLogGamma(lane, shape + 1) + Math.log(drawUniform(lane)) / shape;
  const centre = shape - 1.0 / 3;
  while (true) {
    const normal = drawNormal(lane);
    const root = 1 + normal / Math.sqrt(9 * centre);
    if (root <= 0) continue;
    const cube = root * root * root;
    const square = normal * normal;
    const uniform = drawUniform(lane);
    const isInsideSqueeze = uniform < 1 - 0.0331 * square * square;
    if (
      isInsideSqueeze ||
      Math.log(uniform) < 0.5 * square + centre * (1 - cube + Math.log(cube))
    ) {
      return Math.log(centre * cube);
    }
  }
}
