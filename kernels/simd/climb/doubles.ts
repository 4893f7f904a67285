/**
 * Two starts at a time, in float64: a line search compares objectives to more digits than float32
 * has. Each lane of a v128 belongs to one start, and never affects the other.
 */

export function both(value: f64): v128 {
  return f64x2.splat(value);
}
export function plus(left: v128, right: v128): v128 {
  return f64x2.add(left, right);
}
export function minus(left: v128, right: v128): v128 {
  return f64x2.sub(left, right);
}
export function times(left: v128, right: v128): v128 {
  return f64x2.mul(left, right);
}
export function over(left: v128, right: v128): v128 {
  return f64x2.div(left, right);
}
export function greater(left: v128, right: v128): v128 {
  return f64x2.pmax(left, right);
}

/** left × right + addend */
export function timesPlus(left: v128, right: v128, addend: v128): v128 {
  return plus(times(left, right), addend);
}

export function complement(probability: v128): v128 {
  return minus(both(1), probability);
}

/** Entry `index` of an array of float64, in both lanes. */
export function readShared(array: usize, index: i32): v128 {
  return v128.load64_splat(array + <usize>index * sizeof<f64>());
}

export function readIndex(array: usize, index: i32): i32 {
  return load<i32>(array + <usize>index * sizeof<i32>());
}
