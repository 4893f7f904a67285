/**
 * An item's key and difficulty, summed out of a particle's weight.
 *
 * A difficulty is mapped into (0, 1), where its prior is about flat, and that interval is folded
 * like a paper fan. The fold leaves an offset, and a choice among the nodes that share it. The
 * particle keeps the offset, and the choice is summed over. So this is exact for any number of
 * nodes; more of them only lower the weights' variance.
 */
import { decay, exp, log, logRatio } from './sweep/elementary';
import {
  add,
  all,
  choose,
  divide,
  inverse,
  larger,
  multiply,
  onePlus,
  read,
  smaller,
  subtract,
} from './sweep/lanes';
import { NO, responseCount, YES } from './sweep/lines';
import { beginProducts, exponentOf, mantissaOf, multiplyTile } from './sweep/products';
import { chains, items, LOGIT_BOUND, respondents } from './sweep/state';
import { probabilityYes, weighKeys } from './moves';
import { isFixed, logPriorRatio } from './tiles';

/** A new response has the probability Σ (a × match + G × guess) / (a + odds), over the nodes. */
@unmanaged
export class Node {
  logit: v128;
  odds: v128;
  /** The probability of this node, and of a key that matches the response. */
  match: v128;
  /** The probability of this node, times its odds. */
  guess: v128;
}

/** A node's weight under each key, as `factor × exp(exponent)`. */
@unmanaged
class Weight {
  noFactor: v128;
  noExponent: v128;
  yesFactor: v128;
  yesExponent: v128;
}

const NODES = 8;
const weights = memory.data(NODES * <i32>offsetof<Weight>(), 16);

/** It keeps the outermost nodes inside the bound on logits. */
const SMALLEST_OFFSET: f32 = 1e-8;
const IMPOSSIBLE: f32 = -1e30;
/** A weight this far under the largest is as good as 0, and a smaller one would be denormal. */
const NEGLIGIBLE_EXPONENT: f32 = -50;

export function nodeCount(): i32 {
  return items.dimensions > 0 ? NODES : 1;
}

export function nodeAt(grid: usize, index: i32): Node {
  return changetype<Node>(grid + <usize>index * offsetof<Node>());
}

function weightAt(index: i32): Weight {
  return changetype<Weight>(weights + <usize>index * offsetof<Weight>());
}

/** Fills `grid` for a new response to an item whose tile is in use. */
export function tabulateGrid(grid: usize, item: i32, label: i32): void {
  if (items.dimensions === 0) {
    weighKeys(item, 1);
    const node = nodeAt(grid, 0);
    node.odds = node.guess = all(1);
    node.match = label === YES ? probabilityYes(0) : subtract(all(1), probabilityYes(0));
    return;
  }
  placeNodes(grid, item);
  weighNodes(grid, item);
  normalize(grid, label);
}

/** Also starts each node's products, and its exponents at its log prior. */
function placeNodes(grid: usize, item: i32): void {
  const prior = items.firstPrior;
  const current = read(items.logits, item);
  if (isFixed(prior)) {
    for (let index = 0; index < NODES; index++)
      setNode(grid, index, current, read(items.odds, item), all(0));
    return;
  }
  // The map is the distribution function of a logistic with about the prior's centre and scale.
  const isUniform = prior.alpha === 1 && prior.beta === 1;
  const centre = all(isUniform ? 0 : Mathf.log(prior.alpha / prior.beta));
  const scale = all(Mathf.sqrt((1 / prior.alpha + 1 / prior.beta) / 2));
  const folds = NODES / 2;
  const tail = decay(divide(subtract(current, centre), scale));
  const position = divide(multiply(all(<f32>folds), tail), onePlus(tail));
  const offset = larger(
    f32x4.abs(subtract(position, f32x4.nearest(position))),
    all(SMALLEST_OFFSET),
  );

  for (let index = 0; index < NODES; index++) {
    const crease = (index + 1) >> 1;
    const signed = index & 1 ? f32x4.neg(offset) : offset;
    const below = add(all(<f32>crease), signed);
    const above = subtract(all(<f32>(folds - crease)), signed);
    if (isUniform) {
      setNode(grid, index, logRatio(below, above), divide(below, above), all(0));
      continue;
    }
    const unbounded = add(centre, multiply(scale, logRatio(below, above)));
    const isInside = f32x4.le(f32x4.abs(unbounded), all(LOGIT_BOUND));
    const logit = v128.and(isInside, unbounded);
    const odds = exp(logit);
    const density = subtract(logPriorRatio(prior, logit, odds), log(multiply(below, above)));
    setNode(grid, index, logit, odds, choose(isInside, density, all(IMPOSSIBLE)));
  }
}

function setNode(grid: usize, index: i32, logit: v128, odds: v128, logPrior: v128): void {
  const node = nodeAt(grid, index);
  node.logit = logit;
  node.odds = odds;
  beginProducts(index, odds, odds, odds);
  const keyLogOdds = read(chains.baseRateLogit, 0);
  const weight = weightAt(index);
  weight.noExponent = subtract(logPrior, larger(keyLogOdds, all(0)));
  weight.yesExponent = add(logPrior, smaller(keyLogOdds, all(0)));
}

/** L(key) ∝ match(key) × b^mismatches / total. */
function weighNodes(grid: usize, item: i32): void {
  multiplyTile(items, respondents, item, 1, NODES);
  const noCount = all(<f32>responseCount(items, item, NO));
  const yesCount = all(<f32>responseCount(items, item, YES));
  for (let index = 0; index < NODES; index++) {
    const weight = weightAt(index);
    const logit = nodeAt(grid, index).logit;
    weight.noFactor = mantissaOf(index, NO);
    weight.yesFactor = mantissaOf(index, YES);
    weight.noExponent = raised(weight.noExponent, index, NO, multiply(yesCount, logit));
    weight.yesExponent = raised(weight.yesExponent, index, YES, multiply(noCount, logit));
  }
}

function raised(logPrior: v128, slot: i32, key: i32, ofMismatches: v128): v128 {
  const ofProducts = multiply(f32x4.convert_i32x4_s(exponentOf(slot, key)), all(Mathf.LN2));
  return add(logPrior, add(ofProducts, ofMismatches));
}

function normalize(grid: usize, label: i32): void {
  let largest = all(-Infinity);
  for (let index = 0; index < NODES; index++)
    largest = larger(largest, larger(weightAt(index).noExponent, weightAt(index).yesExponent));

  let total = all(0);
  for (let index = 0; index < NODES; index++) {
    const weight = weightAt(index);
    const no = multiply(weight.noFactor, relative(weight.noExponent, largest));
    const yes = multiply(weight.yesFactor, relative(weight.yesExponent, largest));
    const node = nodeAt(grid, index);
    node.match = label === YES ? yes : no;
    node.guess = multiply(add(no, yes), node.odds);
    total = add(total, add(no, yes));
  }
  const scale = inverse(total);
  for (let index = 0; index < NODES; index++) {
    const node = nodeAt(grid, index);
    node.match = multiply(node.match, scale);
    node.guess = multiply(node.guess, scale);
  }
}

function relative(exponent: v128, largest: v128): v128 {
  return exp(larger(subtract(exponent, largest), all(NEGLIGIBLE_EXPONENT)));
}
