/**
 * Some responses at several draws, with the distributions that the host fills in from the model's statement.
 * Each draw is a lane, and a float64 vector holds two. So no loop over a line, however short, pays for
 * its branches more than once for all the lanes.
 *
 * A kind of response is a label or, after them all, "don't know".
 */
import { allocate, later, Span } from './span';

export let kinds: i32;
/** The vectors of a cell: half of its lanes. */
export let width: i32;
/** The vectors of all the cells. */
export let rowLength: i32;

// The host writes these for each set of lanes.
/** The two keys of each lane's random numbers. */
export let firstKeys = later<v128>();
export let secondKeys = later<v128>();
/** 1, or 0 for a lane that is only padding. */
export let weights = later<v128>();

// And these for each cell.
export let respondentAt = later<i32>();
export let itemAt = later<i32>();
export let kindAt = later<i32>();
/** Its place among the random numbers. */
export let counterAt = later<i32>();

// The rest are `[cell][lane]`.
export let uniforms = later<v128>();
/** A row for each kind's chance; and then the right answer, and the chance of knowing that. */
export let figures = later<v128>();

/** Returns the region of the loop that fills `figures`, as src/checks/formulas/vectors.ts has it. */
export function prepareCells(kindCount: i32, lanes: i32, cells: i32, regionBytes: usize): usize {
  kinds = kindCount;
  width = lanes / 2;
  rowLength = cells * width;
  firstKeys = allocate<v128>(width);
  secondKeys = allocate<v128>(width);
  weights = allocate<v128>(width);
  respondentAt = allocate<i32>(cells);
  itemAt = allocate<i32>(cells);
  kindAt = allocate<i32>(cells);
  counterAt = allocate<i32>(cells);
  // Whole numbers go four to a vector, so two lanes spill into the next cell, or past the last.
  uniforms = allocate<v128>(rowLength + 1);
  figures = allocate<v128>((kinds + 2) * rowLength);
  const region = heap.alloc(regionBytes);
  store<usize>(region, changetype<usize>(respondentAt));
  store<usize>(region, changetype<usize>(itemAt), 4);
  store<usize>(region, changetype<usize>(figures), 8);
  return region;
}

/** Each is a function of its draw and its response, so any thread can make them. */
export function drawUniforms(cells: i32): void {
  for (let vector = 0; vector < width; vector += 2) {
    const firstKey = firstKeys[vector >> 1];
    const secondKey = secondKeys[vector >> 1];
    for (let cell = 0, at = vector; cell < cells; cell++, at += width) {
      const once = scramble(i32x4.add(i32x4.splat(counterAt[cell]), firstKey));
      const words = scramble(v128.xor(once, secondKey));
      uniforms[at] = uniformsOf(words);
      uniforms[at + 1] = uniformsOf(i64x2.shuffle(words, words, 1, 1));
    }
  }
}

/** MurmurHash3's finaliser: each bit of the word changes each bit of the result half the time. */
function scramble(word: v128): v128 {
  const once = i32x4.mul(v128.xor(word, i32x4.shr_u(word, 16)), i32x4.splat(0x85ebca6b));
  const twice = i32x4.mul(v128.xor(once, i32x4.shr_u(once, 13)), i32x4.splat(0xc2b2ae35));
  return v128.xor(twice, i32x4.shr_u(twice, 16));
}

/** Strictly between 0 and 1, from the first two words. */
function uniformsOf(words: v128): v128 {
  const scaled = f64x2.mul(f64x2.convert_low_i32x4_s(words), f64x2.splat(1.0 / 4294967296.0));
  return f64x2.add(scaled, f64x2.splat(0.5 + 0.5 / 4294967296.0));
}

/** 1 where the comparison holds, and 0 elsewhere. */
export function oneIf(mask: v128): v128 {
  return v128.and(mask, f64x2.splat(1));
}

export function sumOf(vector: v128): f64 {
  return f64x2.extract_lane(vector, 0) + f64x2.extract_lane(vector, 1);
}

export function addTo(sums: Span<v128>, index: i32, term: v128): void {
  sums[index] = f64x2.add(sums[index], term);
}
