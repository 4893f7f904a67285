/**
 * The E-step over all sets of a few binary variables, in float64, for two lines at a time. A line is a list
 * of groups, and a group is a run of cells that begins with the empty set's. Each cell has a set, and a
 * term that multiplies the likelihood of every set that contains it.
 */

const VECTOR: usize = 16;
const NUMBER: usize = 8;
const WORD: usize = 4;

/** Addresses. By line, by entry of a line, and by group: */
let starts: usize = 0;
let groups: usize = 0;
let firsts: usize = 0;
/** By cell: */
let sets: usize = 0;
let terms: usize = 0;
let counts: usize = 0;
/** By set, a number; and then a vector: */
let shares: usize = 0;
let pulls: usize = 0;
let likelihoods: usize = 0;
let weights: usize = 0;
let bytes: usize = 0;

export function placeLines(startsAt: usize, groupsAt: usize, firstsAt: usize, setsAt: usize): void {
  starts = startsAt;
  groups = groupsAt;
  firsts = firstsAt;
  sets = setsAt;
}

/** @param size How many sets there are: a power of 4. @param room For four numbers to a set. */
export function placeNumbers(
  termsAt: usize,
  countsAt: usize,
  sharesAt: usize,
  pullsAt: usize,
  room: usize,
  size: usize,
): void {
  terms = termsAt;
  counts = countsAt;
  shares = sharesAt;
  pulls = pullsAt;
  bytes = size * VECTOR;
  likelihoods = room;
  weights = room + bytes;
}

/**
 * Adds to each cell's count the posterior chance that its lines contain its set, and to each set's pull
 * the slope in its share.
 *
 * @param power Of two. The terms are this root of the true ones.
 * @returns The lines' log-likelihood, without the terms of the empty set.
 */
export function expect(first: usize, end: usize, power: u32): f64 {
  let sum: f64 = 0;
  for (let line = first; line < end; line += 2) {
    const lanes = min<usize>(2, end - line);
    for (let at: usize = 0; at < bytes; at += VECTOR) v128.store(likelihoods + at, f64x2.splat(1));
    for (let lane: usize = 0; lane < lanes; lane++)
      scatter(line + lane, likelihoods + lane * NUMBER);
    multiplyUp(likelihoods, bytes);
    const factors = power > 1 ? raise(power) : f64x2.splat(1);
    for (let at: usize = 0; at < bytes; at += VECTOR)
      v128.store(
        weights + at,
        f64x2.mul(v128.load(likelihoods + at), v128.load64_splat(shares + at / 2)),
      );
    addDown(weights, bytes);

    let scales = f64x2.div(f64x2.splat(1), v128.load(weights));
    if (lanes == 1) scales = f64x2.replace_lane(scales, 1, 0);
    for (let at: usize = 0; at < bytes; at += VECTOR) {
      const both = f64x2.mul(v128.load(likelihoods + at), scales);
      const pull = pulls + at / 2;
      store<f64>(
        pull,
        load<f64>(pull) + (f64x2.extract_lane(both, 0) + f64x2.extract_lane(both, 1)),
      );
    }
    for (let lane: usize = 0; lane < lanes; lane++) {
      sum += gather(line + lane, weights + lane * NUMBER);
      if (power > 1)
        sum +=
          power * Math.log(lane ? f64x2.extract_lane(factors, 1) : f64x2.extract_lane(factors, 0));
    }
  }
  return sum;
}

function wordAt(list: usize, index: usize): usize {
  return load<u32>(list + index * WORD);
}

function scatter(line: usize, target: usize): void {
  const end = wordAt(starts, line + 1);
  for (let entry = wordAt(starts, line); entry < end; entry++) {
    const group = wordAt(groups, entry);
    const last = wordAt(firsts, group + 1);
    for (let cell = wordAt(firsts, group) + 1; cell < last; cell++) {
      const place = target + wordAt(sets, cell) * VECTOR;
      store<f64>(place, load<f64>(place) * load<f64>(terms + cell * NUMBER));
    }
  }
}

/** @returns The logarithm of the line's whole weight. */
function gather(line: usize, source: usize): f64 {
  const scale = 1 / load<f64>(source);
  const end = wordAt(starts, line + 1);
  for (let entry = wordAt(starts, line); entry < end; entry++) {
    const group = wordAt(groups, entry);
    const last = wordAt(firsts, group + 1);
    for (let cell = wordAt(firsts, group); cell < last; cell++) {
      const count = counts + cell * NUMBER;
      store<f64>(count, load<f64>(count) + scale * load<f64>(source + wordAt(sets, cell) * VECTOR));
    }
  }
  return Math.log(load<f64>(source));
}

/** Each set takes the product over its subsets, two variables at a time. */
function multiplyUp(values: usize, length: usize): void {
  for (let step = VECTOR; step < length; step *= 4) {
    for (let at: usize = 0; at < length; at = (at + 3 * step + VECTOR) & ~(3 * step)) {
      const none = values + at;
      const one = f64x2.mul(v128.load(none + step), v128.load(none));
      const other = v128.load(none + 2 * step);
      v128.store(none + step, one);
      v128.store(none + 2 * step, f64x2.mul(other, v128.load(none)));
      v128.store(none + 3 * step, f64x2.mul(v128.load(none + 3 * step), f64x2.mul(one, other)));
    }
  }
}

/** Each set takes the sum over its supersets. */
function addDown(values: usize, length: usize): void {
  for (let step = VECTOR; step < length; step *= 4) {
    for (let at: usize = 0; at < length; at = (at + 3 * step + VECTOR) & ~(3 * step)) {
      const none = values + at;
      const both = v128.load(none + 3 * step);
      const one = v128.load(none + step);
      const other = f64x2.add(v128.load(none + 2 * step), both);
      v128.store(none + step, f64x2.add(one, both));
      v128.store(none + 2 * step, other);
      v128.store(none, f64x2.add(v128.load(none), f64x2.add(one, other)));
    }
  }
}

/** Raises each likelihood over the largest to the power. @returns The largest. */
function raise(power: u32): v128 {
  let most = f64x2.splat(0);
  for (let at: usize = 0; at < bytes; at += VECTOR)
    most = f64x2.pmax(most, v128.load(likelihoods + at));
  for (let at: usize = 0; at < bytes; at += VECTOR) {
    let value = f64x2.div(v128.load(likelihoods + at), most);
    for (let left = power; left > 1; left >>= 1) value = f64x2.mul(value, value);
    v128.store(likelihoods + at, value);
  }
  return most;
}
