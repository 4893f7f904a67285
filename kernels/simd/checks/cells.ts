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
/** Where its respondent and its item are, in rows that are `[unit][lane]`. */
export let respondentPlaces = later<i32>();
export let itemPlaces = later<i32>();
export let uniforms = later<v128>();
/** A row for each kind's chance; and then the right answer, and the chance of knowing that. */
export let figures = later<v128>();

export function prepareCells(kindCount: i32, lanes: i32, cells: i32): void {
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
  respondentPlaces = allocate<i32>(cells * lanes + 2);
  itemPlaces = allocate<i32>(cells * lanes + 2);
  uniforms = allocate<v128>(rowLength + 1);
  figures = allocate<v128>((kinds + 2) * rowLength);
}

/** Gives the cells their places and their random numbers. */
export function spreadCells(cells: i32): void {
  const lanes = 2 * width;
  for (let first = 0; first < lanes; first += 4) {
    const own = i32x4.add(i32x4.splat(first), i32x4(0, 1, 2, 3));
    const firstKey = firstKeys[first >> 2];
    const secondKey = secondKeys[first >> 2];
    for (let cell = 0; cell < cells; cell++) {
      const at = cell * lanes + first;
      setPlaces(respondentPlaces.from(at), respondentAt[cell] * lanes, own);
      setPlaces(itemPlaces.from(at), itemAt[cell] * lanes, own);
      const once = scramble(i32x4.add(i32x4.splat(counterAt[cell]), firstKey));
      const words = scramble(v128.xor(once, secondKey));
      uniforms[at >> 1] = uniformsOf(words);
      uniforms[(at >> 1) + 1] = uniformsOf(i64x2.shuffle(words, words, 1, 1));
    }
  }
}

function setPlaces(target: Span<i32>, first: i32, lanes: v128): void {
  v128.store(changetype<usize>(target), i32x4.add(i32x4.splat(first), lanes));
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
