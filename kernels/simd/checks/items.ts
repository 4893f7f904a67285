/** Each item's replicate beside its data: its deviance in each class, and the variance of its responses. */
import { addTo, itemAt, kinds, oneIf, respondentAt, sumOf, weights, width } from './cells';
import { multiply, reset, takeWorse } from './ratios';
import { allocate, later, Span } from './span';
import { classesAt, countInThirds, prepareThirds, takeMisfit } from './thirds';

/** How many responses each item has. The host writes them. */
export let itemLengths = later<i32>();

// Sums over draws, as `Tallies` in src/checks/predictive/tallies.ts has them.
export let itemWorse = later<u16>();
export let itemMisfit = later<f64>();
export let itemResponses = later<f64>();

/** By lane: the sum of the items' variances, and then of their squares. The host clears them. */
export let varianceSums = later<v128>();

/** The item in hand, or -1. */
let item: i32 = -1;
/** Its `[class][vector]`: a ratio, and then the members' responses. */
let records = later<v128>();
const MEMBERS = 2;
const RECORD_LENGTH = 3;
/** Its `[kind][vector]`: how many the replicate has. The first kind's are left to subtraction. */
let kindCounts = later<v128>();

let items: i32;
let classes: i32;
let misfitUnits: f64;
let fewestResponses: i32;

export function prepareItems(
  respondents: i32,
  itemCount: i32,
  classCount: i32,
  unitsOfMisfit: f64,
  fewestForMisfit: i32,
): void {
  items = itemCount;
  classes = classCount;
  misfitUnits = unitsOfMisfit;
  fewestResponses = fewestForMisfit;
  itemLengths = allocate<i32>(items);
  itemWorse = allocate<u16>(classes * items);
  itemMisfit = allocate<f64>(classes * items);
  itemResponses = allocate<f64>(classes * items);
  varianceSums = allocate<v128>(2 * width);
  kindCounts = allocate<v128>(kinds * width);
  records = allocate<v128>(classes * width * RECORD_LENGTH);
  for (let at = 0; at < classes * width; at++) reset(records.from(at * RECORD_LENGTH));
  prepareThirds(respondents, classes);
}

export function tallyItems(cells: i32, replicas: Span<v128>, ratios: Span<v128>): void {
  const vectors = width;
  for (let cell = 0; cell < cells; cell++) {
    if (itemAt[cell] != item) endItem();
    item = itemAt[cell];
    const first = cell * vectors;
    const respondent = respondentAt[cell];
    for (let own = 0, record = records; own < classes; own++) {
      for (let vector = 0; vector < vectors; vector++, record = record.from(RECORD_LENGTH)) {
        const isMember = i64x2.eq(classesAt(respondent * vectors + vector), i64x2.splat(own));
        multiply(record, v128.bitselect(ratios[first + vector], f64x2.splat(1), isMember));
        addTo(record, MEMBERS, oneIf(isMember));
      }
    }
    for (let kind = 1; kind < kinds; kind++) {
      const counts = kindCounts.from(kind * vectors);
      const value = f64x2.splat(<f64>kind);
      for (let vector = 0; vector < vectors; vector++)
        addTo(counts, vector, oneIf(f64x2.eq(replicas[first + vector], value)));
    }
    if (itemLengths[item] >= fewestResponses) countInThirds(cell);
  }
}

export function endItem(): void {
  if (item < 0) return;
  const length = itemLengths[item];
  for (let own = 0, record = records; own < classes; own++) {
    let worse = f64x2.splat(0);
    let members = worse;
    for (let vector = 0; vector < width; vector++, record = record.from(RECORD_LENGTH)) {
      worse = f64x2.add(worse, takeWorse(record, weights[vector]));
      members = f64x2.add(members, f64x2.mul(record[MEMBERS], weights[vector]));
      record[MEMBERS] = f64x2.splat(0);
    }
    const column = own * items + item;
    itemWorse[column] += <u16>(<i32>sumOf(worse));
    itemResponses[column] += sumOf(members);
    if (length < fewestResponses) continue;
    for (let lane = 0; lane < 2 * width; lane++) {
      const misfit = nearest(takeMisfit(own, lane, fewestResponses) * misfitUnits);
      itemMisfit[column] += misfit * changetype<Span<f64>>(weights)[lane];
    }
  }
  addVariances(<f64>length);
  item = -1;
}

/** As src/checks/predictive/item-variance.ts has them for the data. A lone response adds 0. */
function addVariances(length: f64): void {
  const pairs = f64x2.splat(2 * max(1, length * (length - 1)));
  for (let vector = 0; vector < width; vector++) {
    let rest = f64x2.splat(length);
    let unlike = f64x2.splat(length * length);
    for (let at = width + vector; at < kinds * width; at += width) {
      rest = f64x2.sub(rest, kindCounts[at]);
      unlike = f64x2.sub(unlike, f64x2.mul(kindCounts[at], kindCounts[at]));
      kindCounts[at] = f64x2.splat(0);
    }
    const variance = f64x2.div(f64x2.sub(unlike, f64x2.mul(rest, rest)), pairs);
    addTo(varianceSums, vector, variance);
    addTo(varianceSums, width + vector, f64x2.mul(variance, variance));
  }
}
