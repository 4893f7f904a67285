/** What a block of sweeps leaves for the host, in the layouts of `BlockResult` and `DrawBlock`. */
import { hasYesKey } from './columns';
import { exp, ROUNDING_OFFSET } from './elementary';
import {
  add,
  all,
  allocateVectors,
  divide,
  element,
  multiply,
  onePlus,
  read,
  smaller,
  VECTOR_BYTES,
  write,
} from './lanes';
import { chains, items, respondents, Side } from './state';

const PROBABILITY_UNITS: f32 = <f32>(1 << 20);
const LARGEST_PROBABILITY: f32 = 1 - f32.EPSILON / 2;

export const RESPONDENT_MOVE = 0;
export const ITEM_MOVE = 1;
export const SHIFT_MOVE = 2;
const MOVES = 3;

export const acceptances = memory.data(MOVES * <i32>VECTOR_BYTES, 16);
export let probabilitySums: usize = 0;

let reals: usize = 0;
let keys: usize = 0;
let draws = 0;

export function allocateOutput(): void {
  probabilitySums = allocateVectors(items.units);
}

/** Clears the sums, and names the arrays that will take `count` draws. */
export function beginBlock(realsArray: usize, keysArray: usize, count: i32): void {
  reals = realsArray;
  keys = keysArray;
  draws = count;
  memory.fill(acceptances, 0, <usize>MOVES * VECTOR_BYTES);
  memory.fill(probabilitySums, 0, <usize>items.units * VECTOR_BYTES);
}

export function countAcceptances(move: i32, count: v128): void {
  write(acceptances, move, i32x4.add(read(acceptances, move), count));
}

export function addKeyProbability(item: i32, probability: v128): void {
  const offset = all(ROUNDING_OFFSET);
  const units = i32x4.sub(add(multiply(probability, all(PROBABILITY_UNITS)), offset), offset);
  write(probabilitySums, item, i32x4.add(read(probabilitySums, item), units));
}

export function recordDraw(draw: i32, deviance: v128): void {
  let slot = recordSide(items, recordSide(respondents, element(reals, draw)));
  if (chains.learnsBaseRate) {
    v128.store(slot, probabilityOf(exp(read(chains.baseRateLogit, 0))));
    slot = element(slot, draws);
  }
  v128.store(slot, deviance);

  const count = items.units;
  const stride = <usize>draws * sizeof<u32>();
  let keySlot = keys + <usize>draw * sizeof<u32>();
  for (let item = 0; item < count; item++, keySlot += stride) {
    const isYes = i32x4.bitmask(hasYesKey(item));
    // Spreads four bits over four bytes.
    store<u32>(keySlot, (isYes * 0x00204081) & 0x01010101);
  }
}

/** Returns the slot of the scalar that follows this side's. */
function recordSide(side: Side, slot: usize): usize {
  const count = side.dimensions * side.units;
  const odds = side.odds;
  const stride = <usize>draws * VECTOR_BYTES;
  for (let index = 0; index < count; index++, slot += stride)
    v128.store(slot, probabilityOf(read(odds, index)));
  return slot;
}

function probabilityOf(odds: v128): v128 {
  return smaller(divide(odds, onePlus(odds)), all(LARGEST_PROBABILITY));
}
