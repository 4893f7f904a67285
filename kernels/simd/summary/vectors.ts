/** Small helpers for vectors of four float32 lanes, one chain to a lane. */

export const LANES = 4;

/** The size of a vector in bytes. */
export const VECTOR: usize = 16;

/** Lanes 0 and 1 as float64. */
export function lowPair(values: v128): v128 {
  return f64x2.promote_low_f32x4(values);
}

/** Lanes 2 and 3 as float64. */
export function highPair(values: v128): v128 {
  return f64x2.promote_low_f32x4(v128.shuffle<f64>(values, values, 1, 1));
}

/** Rounds two float64 pairs to four float32 lanes. */
export function joinPairs(low: v128, high: v128): v128 {
  return v128.shuffle<f64>(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

export function sumPair(pair: v128): f64 {
  return f64x2.extract_lane(pair, 0) + f64x2.extract_lane(pair, 1);
}

export function sumIntegers(values: v128): i32 {
  return (
    i32x4.extract_lane(values, 0) +
    i32x4.extract_lane(values, 1) +
    i32x4.extract_lane(values, 2) +
    i32x4.extract_lane(values, 3)
  );
}

/** The address of an array's first element, for vector loads and stores. */
export function addressOf<T>(array: StaticArray<T>): usize {
  return changetype<usize>(array);
}
