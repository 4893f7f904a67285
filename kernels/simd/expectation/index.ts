/**
 * The E-step, for any model, in float64. A row of the table holds a chance at each node of a grid, and
 * a line is a list of rows. Their product is the line's posterior, which is then added to each row's counts.
 * Rows are named by their offsets in bytes, and the first is all ones, to pad lines to fours.
 */

const VECTOR: usize = 16;
const NUMBER: usize = 8;

/** A line's words: where its rows are listed, and the part of the grid on which it has any weight. */
const FIRST = 0;
const END = 4;
const FROM = 8;
const TO = 12;
const LINE_BYTES: usize = 16;

/** The product of more rows than this might leave float64's range. */
const MOST_PLAIN_ROWS: usize = 32;
const NEGLIGIBLE: f64 = 1e-10;
const FELT_DEPTH: f64 = 30;
const FAR_FROM_ONE: f64 = 1e150;

let table: usize = 0;
let counts: usize = 0;
let weights: usize = 0;
let exponents: usize = 0;
let rowBytes: usize = 0;

/** The log-likelihood so far is `logSum + log(product)`, so that most lines take no logarithm. */
let logSum: f64 = 0;
let product: f64 = 1;

/** Under this share of the largest, a tempered weight is 0. */
let leastFelt: f64 = 0;

export function place(tableAt: usize, countsAt: usize, weightsAt: usize, exponentsAt: usize): void {
  table = tableAt;
  counts = countsAt;
  weights = weightsAt;
  exponents = exponentsAt;
}

/** Fills the rows after the first `rows`, each with the product of a pair of earlier ones. */
export function joinPairs(bytes: usize, rows: usize, pairs: usize, count: usize): void {
  rowBytes = bytes;
  for (let at: usize = 0; at < rowBytes; at += VECTOR) v128.store(table + at, f64x2.splat(1));
  for (let pair: usize = 0; pair < count; pair++) {
    const left = table + load<u32>(pairs + 8 * pair);
    const right = table + load<u32>(pairs + 8 * pair, 4);
    const joined = table + (rows + pair) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += VECTOR)
      v128.store(joined + at, f64x2.mul(v128.load(left + at), v128.load(right + at)));
  }
  memory.fill(counts, 0, (rows + count) * rowBytes);
}

/** Hands the counts of the joined rows back to their parts. */
export function splitPairs(rows: usize, pairs: usize, count: usize): void {
  for (let pair = count; pair-- > 0;) {
    const left = counts + load<u32>(pairs + 8 * pair);
    const right = counts + load<u32>(pairs + 8 * pair, 4);
    const joined = counts + (rows + pair) * rowBytes;
    for (let at: usize = 0; at < rowBytes; at += VECTOR) {
      addTo(left + at, v128.load(joined + at));
      addTo(right + at, v128.load(joined + at));
    }
  }
}

/**
 * @param stride If not 0, the point is so near the last that each line's weight lies where it did.
 *   Then only one line in so many is taken, and it counts for as many.
 * @returns The lines' log-likelihood, with the nodes summed out as T·log Σ exp(· / T).
 */
export function expect(lines: usize, count: usize, temperature: f64, stride: usize): f64 {
  const every = max<usize>(stride, 1);
  const share = <f64>count / <f64>((count + every - 1) / every);
  logSum = 0;
  product = 1;
  leastFelt = Math.exp(-FELT_DEPTH * temperature);
  for (let line = lines; line < lines + count * LINE_BYTES; line += every * LINE_BYTES) {
    if (rowBytes == VECTOR && temperature == 1 && isShort(line)) {
      expectOfTwo(line, share);
      continue;
    }
    const scale = f64x2.splat(share * weigh(line, temperature, stride > 0));
    const from = <usize>load<u32>(line, FROM);
    const to = <usize>load<u32>(line, TO);
    const end = <usize>load<u32>(line, END);
    for (let rows = <usize>load<u32>(line, FIRST); rows < end; rows += 16) {
      const first = counts + load<u32>(rows, 0);
      const second = counts + load<u32>(rows, 4);
      const third = counts + load<u32>(rows, 8);
      const fourth = counts + load<u32>(rows, 12);
      const source = weights;
      for (let at = from; at < to; at += VECTOR) {
        const more = f64x2.mul(v128.load(source + at), scale);
        addTo(first + at, more);
        addTo(second + at, more);
        addTo(third + at, more);
        addTo(fourth + at, more);
      }
    }
  }
  return logSum + Math.log(product);
}

function isShort(line: usize): bool {
  return <usize>(load<u32>(line, END) - load<u32>(line, FIRST)) <= 4 * MOST_PLAIN_ROWS;
}

/** The same for a line on a grid of two nodes, whose weights stay in a register. */
function expectOfTwo(line: usize, share: f64): void {
  const first = <usize>load<u32>(line, FIRST);
  const end = <usize>load<u32>(line, END);
  const chances = table;
  let weight = f64x2.splat(1);
  for (let rows = first; rows < end; rows += 16) {
    const left = f64x2.mul(
      v128.load(chances + load<u32>(rows, 0)),
      v128.load(chances + load<u32>(rows, 4)),
    );
    const right = f64x2.mul(
      v128.load(chances + load<u32>(rows, 8)),
      v128.load(chances + load<u32>(rows, 12)),
    );
    weight = f64x2.mul(weight, f64x2.mul(left, right));
  }
  const total = f64x2.extract_lane(weight, 0) + f64x2.extract_lane(weight, 1);
  takeIn(total);
  weight = f64x2.mul(weight, f64x2.splat(share / total));
  const target = counts;
  for (let rows = first; rows < end && load<u32>(rows) != 0; rows += 4)
    addTo(target + load<u32>(rows), weight);
}

/** Leaves a line's posterior in the weights. @returns The factor that makes them add up to 1. */
export function weigh(line: usize, temperature: f64, isNear: bool): f64 {
  let from: usize = isNear ? <usize>load<u32>(line, FROM) : 0;
  let to: usize = isNear ? <usize>load<u32>(line, TO) : rowBytes;
  let total = multiplyRows(load<u32>(line, FIRST), load<u32>(line, END), from, to);
  if (temperature == 1) takeIn(total);
  else total = temper(temperature, from, to);
  if (isNear) return 1 / total;

  const least = f64x2.splat(NEGLIGIBLE * total);
  while (from < to && i64x2.all_true(f64x2.lt(v128.load(weights + from), least))) from += VECTOR;
  while (from < to && i64x2.all_true(f64x2.lt(v128.load(weights + to - VECTOR), least)))
    to -= VECTOR;
  store<u32>(line, from, FROM);
  store<u32>(line, to, TO);
  return 1 / total;
}

/** @returns The sum of the weights. */
function multiplyRows(start: usize, end: usize, from: usize, to: usize): f64 {
  const isLong = end - start > 4 * MOST_PLAIN_ROWS;
  if (isLong) memory.fill(exponents + from, 0, to - from);
  const target = weights;
  let sum = f64x2.splat(0);
  for (let rows = start; rows < end; rows += 16) {
    const source = rows == start ? table : target;
    const first = table + load<u32>(rows, 0);
    const second = table + load<u32>(rows, 4);
    const third = table + load<u32>(rows, 8);
    const fourth = table + load<u32>(rows, 12);
    sum = f64x2.splat(0);
    for (let at = from; at < to; at += VECTOR) {
      const all = f64x2.mul(
        f64x2.mul(v128.load(first + at), v128.load(second + at)),
        f64x2.mul(v128.load(third + at), v128.load(fourth + at)),
      );
      const weight = f64x2.mul(v128.load(source + at), all);
      v128.store(target + at, weight);
      sum = f64x2.add(sum, weight);
    }
    if (isLong && (end - rows) % (4 * MOST_PLAIN_ROWS) == 16) setExponentsAside(from, to);
  }
  if (isLong) return restoreExponents(from, to);
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Each node has its own, since one that is far behind may yet win. A weight of 0 stays so. */
function setExponentsAside(from: usize, to: usize): void {
  for (let at = from; at < to; at += VECTOR) {
    const weight = v128.load(weights + at);
    const exponent = i64x2.sub(i64x2.shr_u(weight, 52), i64x2.splat(1023));
    v128.store(
      weights + at,
      f64x2.mul(weight, i64x2.shl(i64x2.sub(i64x2.splat(1023), exponent), 52)),
    );
    v128.store(exponents + at, i64x2.add(v128.load(exponents + at), exponent));
  }
}

/** All but the largest, which goes to the log-likelihood. @returns The sum of the weights. */
function restoreExponents(from: usize, to: usize): f64 {
  let most = i64.MIN_VALUE;
  for (let at = from; at < to; at += NUMBER) most = max(most, load<i64>(exponents + at));
  logSum += <f64>most * Math.LN2;
  let sum: f64 = 0;
  for (let at = from; at < to; at += NUMBER) {
    const power = reinterpret<f64>(max<i64>(load<i64>(exponents + at) - most + 1023, 0) << 52);
    store<f64>(weights + at, load<f64>(weights + at) * power);
    sum += load<f64>(weights + at);
  }
  return sum;
}

/** At 0, the best nodes share all the weight. @returns The sum of the weights. */
function temper(temperature: f64, from: usize, to: usize): f64 {
  let most: f64 = 0;
  for (let at = from; at < to; at += NUMBER) most = max(most, load<f64>(weights + at));
  let sum: f64 = 0;
  for (let at = from; at < to; at += NUMBER) {
    const plain = load<f64>(weights + at);
    let weight: f64 = plain == most ? 1 : 0;
    if (plain != most && plain > most * leastFelt)
      weight = Math.exp(Math.log(plain / most) / temperature);
    store<f64>(weights + at, weight);
    sum += weight;
  }
  takeIn(most);
  if (temperature > 0 && sum > 1) logSum += temperature * Math.log(sum);
  return sum;
}

function takeIn(factor: f64): void {
  const next = product * factor;
  if (next > 1 / FAR_FROM_ONE && next < FAR_FROM_ONE) product = next;
  else {
    logSum += Math.log(product) + Math.log(factor);
    product = 1;
  }
}

function addTo(address: usize, more: v128): void {
  v128.store(address, f64x2.add(v128.load(address), more));
}
