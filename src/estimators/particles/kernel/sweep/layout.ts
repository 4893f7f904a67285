/** What the host defines, and where it finds things. A side is 0 for respondents, 1 for items. */
import { exp } from './elementary';
import { allocateVectors, read, write } from './lanes';
import { Entry, entryOf } from './lines';
import { chains, items, respondents, Side } from './state';

function sideAt(index: i32): Side {
  return index === 0 ? respondents : items;
}

export function allocate(bytes: usize): usize {
  return heap.alloc(bytes);
}

/** `starts` and `others` are the arrays of the side's `Lines`. */
export function defineSide(
  index: i32,
  units: i32,
  dimensions: i32,
  levelSlope: f32,
  starts: usize,
  others: usize,
): void {
  const side = sideAt(index);
  side.units = units;
  side.dimensions = dimensions;
  side.levelSlope = levelSlope;
  side.starts = starts;
  side.others = others;
  side.table = heap.alloc(<usize>units * offsetof<Entry>());
  side.newLogits = allocateVectors(dimensions * units);
  side.newOdds = allocateVectors(dimensions * units);
  if (side === respondents) side.logLikelihoods = allocateVectors(units);
}

/** Ends the definitions. Indices become addresses, which saves the hot loop their arithmetic. */
export function link(responses: i32): void {
  for (let index = 0; index < 2; index++) {
    for (let response = 0; response < responses; response++) {
      const slot = sideAt(index).others + <usize>response * sizeof<u32>();
      store<usize>(slot, changetype<usize>(entryOf(sideAt(1 - index), load<i32>(slot))));
    }
  }
}

/** To be called once the host has written the logits of the bundle in use. */
export function deriveOdds(): void {
  for (let index = 0; index < 2; index++) {
    const side = sideAt(index);
    for (let entry = 0; entry < side.dimensions * side.units; entry++)
      write(side.odds, entry, exp(read(side.logits, entry)));
  }
}

// Where the host finds the parts of the bundle in use.
export function randomAddress(): usize {
  return chains.random;
}
export function logitsAddress(side: i32): usize {
  return sideAt(side).logits;
}
/** Sums, then products. */
export function momentsAddress(side: i32): usize {
  return sideAt(side).sums;
}
/** Location, then spread, then step. */
export function proposalsAddress(side: i32): usize {
  return sideAt(side).location;
}
