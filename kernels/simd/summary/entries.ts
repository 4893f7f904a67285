/**
 * An entry is what gets sorted: a key in the high 32 bits, and in the low 32 the address at which
 * the draw's score belongs.
 */

/** The size of an entry in bytes. */
export const ENTRY: usize = 8;

export function entry(key: u32, address: usize): u64 {
  return ((<u64>key) << 32) | (<u64>address);
}

export function keyAt(at: usize): u32 {
  return load<u32>(at, 4);
}

export function addressAt(at: usize): usize {
  return load<u32>(at);
}

/** Float32 bits, changed so that they sort as unsigned integers do. Adding 0 turns −0 into +0. */
export function keysOf(values: v128): v128 {
  const bits = f32x4.add(values, f32x4.splat(0));
  return v128.xor(bits, v128.or(i32x4.shr_s(bits, 31), i32x4.splat(i32.MIN_VALUE)));
}

export function valueOf(key: u32): f64 {
  return reinterpret<f32>(key ^ ((~(<i32>key) >> 31) | i32.MIN_VALUE));
}
