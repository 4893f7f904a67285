/**
 * An entry is what gets sorted: a key in the high 32 bits, and in the low 32 the address at which
 * the draw's score belongs.
 */
import { VECTOR } from './vectors';

/** The size of an entry in bytes. */
export const ENTRY: usize = 8;

/** The size of four entries, which loops take together. */
export const GROUP: usize = 4 * ENTRY;

export function entry(key: u32, address: usize): u64 {
  return ((<u64>key) << 32) | (<u64>address);
}

export function keyAt(at: usize): u32 {
  return load<u32>(at, 4);
}

export function addressAt(at: usize): usize {
  return load<u32>(at);
}

export function groupKeys(at: usize): v128 {
  return v128.shuffle<u32>(v128.load(at), v128.load(at, VECTOR), 1, 3, 5, 7);
}

export function groupAddresses(at: usize): v128 {
  return v128.shuffle<u32>(v128.load(at), v128.load(at, VECTOR), 0, 2, 4, 6);
}

export function storeGroup(at: usize, keys: v128, addresses: v128): void {
  v128.store(at, v128.shuffle<u32>(addresses, keys, 0, 4, 1, 5));
  v128.store(at, v128.shuffle<u32>(addresses, keys, 2, 6, 3, 7), VECTOR);
}

/** Float32 bits, changed so that they sort as unsigned integers do. Adding 0 turns −0 into +0. */
export function keysOf(values: v128): v128 {
  const bits = f32x4.add(values, f32x4.splat(0));
  return v128.xor(bits, v128.or(i32x4.shr_s(bits, 31), i32x4.splat(i32.MIN_VALUE)));
}

export function valuesOf(keys: v128): v128 {
  return v128.xor(keys, v128.or(i32x4.shr_s(v128.not(keys), 31), i32x4.splat(i32.MIN_VALUE)));
}
