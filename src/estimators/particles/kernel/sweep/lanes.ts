/** Four chains at a time: each lane of a v128 belongs to one chain, and never affects another. */

export const LANES = 4;
export const VECTOR_BYTES: usize = 16;

// Short names keep the formulas readable. The compiler inlines them all.
export function all(value: f32): v128 {
  return f32x4.splat(value);
}
export function add(left: v128, right: v128): v128 {
  return f32x4.add(left, right);
}
export function subtract(left: v128, right: v128): v128 {
  return f32x4.sub(left, right);
}
export function multiply(left: v128, right: v128): v128 {
  return f32x4.mul(left, right);
}
export function divide(left: v128, right: v128): v128 {
  return f32x4.div(left, right);
}
export function onePlus(value: v128): v128 {
  return add(all(1), value);
}
export function inverse(value: v128): v128 {
  return divide(all(1), value);
}

// The "pseudo" forms are one instruction each, where f32x4.min and max spend several on NaN.
export function smaller(left: v128, right: v128): v128 {
  return f32x4.pmin(left, right);
}
export function larger(left: v128, right: v128): v128 {
  return f32x4.pmax(left, right);
}

export function choose(mask: v128, ifSet: v128, otherwise: v128): v128 {
  return v128.bitselect(ifSet, otherwise, mask);
}

/** Adds 1 to the integer lanes of `count` where `mask` is set, a set lane being −1. */
export function tally(count: v128, mask: v128): v128 {
  return i32x4.sub(count, mask);
}

/** The address of vector `index` of an array. */
export function element(array: usize, index: i32): usize {
  return array + <usize>index * VECTOR_BYTES;
}
export function read(array: usize, index: i32): v128 {
  return v128.load(element(array, index));
}
export function write(array: usize, index: i32, value: v128): void {
  v128.store(element(array, index), value);
}
export function accumulate(array: usize, index: i32, value: v128): void {
  write(array, index, add(read(array, index), value));
}

/** It is not zeroed, and lasts until `clear`. */
export function allocateVectors(count: i32): usize {
  return heap.alloc(<usize>count * VECTOR_BYTES);
}
