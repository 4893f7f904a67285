/** How well a bundle of particles foresees some of one respondent's responses. */
import { tabulateRespondents } from './sweep/columns';
import { exp, logRatio, scaledLogRatio } from './sweep/elementary';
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
  subtract,
  VECTOR_BYTES,
  write,
} from './sweep/lanes';
import { YES } from './sweep/lines';
import { levelOf } from './sweep/metropolis';
import { heightOfUniform, noiseDensity, noiseOf } from './sweep/noise';
import { addExponent, rescaled } from './sweep/products';
import { fillUniform } from './sweep/random';
import { items, LOGIT_BOUND, respondents } from './sweep/state';
import { Node, nodeAt, nodeCount, tabulateGrid } from './grid';
import { isFixed, keepsOrder, logPriorRatio, Tile, useTile } from './tiles';

/** No item may have two responses in one piece. */
@unmanaged
class Response {
  item: i32;
  label: i32;
  tile: Tile;
}

/** Values that a new respondent might have. Logits, with the ability's apart from its level too. */
@unmanaged
class Candidate {
  ability: v128;
  bias: v128;
  abilityLessLevel: v128;
  logWeight: v128;
}

/** Finite, so that a particle with no possible candidate still has a number for its weight. */
const IMPOSSIBLE: f32 = -1e30;

const uniforms = memory.data(2 * <i32>VECTOR_BYTES, 16);

let responses: usize = 0;
let length = 0;
let grids: usize = 0;

function responseAt(index: i32): Response {
  return changetype<Response>(responses + <usize>index * offsetof<Response>());
}

function gridOf(index: i32): usize {
  return grids + <usize>(index * nodeCount()) * offsetof<Node>();
}

function candidateAt(candidates: usize, index: i32): Candidate {
  return changetype<Candidate>(candidates + <usize>index * offsetof<Candidate>());
}

export function definePiece(list: usize, count: i32): void {
  responses = list;
  length = count;
  grids = heap.alloc(<usize>(count * nodeCount()) * offsetof<Node>());
}

/** To be called for each bundle, before the functions below. */
export function tabulatePiece(): void {
  tabulateRespondents();
  for (let index = 0; index < length; index++) {
    const response = responseAt(index);
    useTile(items, response.tile);
    tabulateGrid(gridOf(index), response.item, response.label);
  }
}

/** Makes the last respondent, who is in the particles already, the one candidate. */
export function weighLastRespondent(result: usize): void {
  const chosen = candidateAt(result, 0);
  const units = respondents.units;
  chosen.ability = read(respondents.logits, units - 1);
  chosen.bias = respondents.dimensions > 1 ? read(respondents.logits, 2 * units - 1) : all(0);
  chosen.logWeight = logPredictive(chosen);
}

/**
 * Draws `count` candidates for a new respondent, into the slots after the first of `candidates`.
 * The first gets one of them, picked by weight, and the logarithm of their mean weight.
 *
 * @param proposal Five floats: two locations, and the triangle of the spread.
 */
export function weighNewRespondent(
  tile: Tile,
  proposal: usize,
  candidates: usize,
  count: i32,
): void {
  useTile(respondents, tile);
  const level = isFixed(respondents.firstPrior) ? all(0) : levelOf(respondents, items);
  let largest = all(-Infinity);
  for (let index = 1; index <= count; index++) {
    const candidate = candidateAt(candidates, index);
    drawCandidate(candidate, tile, proposal, level);
    candidate.logWeight = add(candidate.logWeight, logPredictive(candidate));
    largest = larger(largest, candidate.logWeight);
  }

  // Each candidate takes the place of the one chosen so far, with its share of the weight so far.
  const chosen = candidateAt(candidates, 0);
  let total = all(0);
  for (let index = 1; index <= count; index++) {
    const candidate = candidateAt(candidates, index);
    const weight = exp(subtract(candidate.logWeight, largest));
    total = add(total, weight);
    fillUniform(uniforms, 1);
    const isTaken = f32x4.le(multiply(read(uniforms, 0), total), weight);
    chosen.ability = choose(isTaken, candidate.ability, chosen.ability);
    chosen.bias = choose(isTaken, candidate.bias, chosen.bias);
  }
  chosen.logWeight = add(largest, logRatio(total, all(<f32>count)));
}

/** Its weight starts as the prior's density over the proposal's. */
function drawCandidate(candidate: Candidate, tile: Tile, proposal: usize, level: v128): void {
  fillUniform(uniforms, 2);
  let logWeight = all(0);
  let isPossible = i32x4.splat(-1);
  let lastNoise = all(0);
  candidate.bias = all(0);
  for (let dimension = 0; dimension < respondents.dimensions; dimension++) {
    const prior = respondents.prior(dimension);
    let logit = v128.load32_splat(proposal + <usize>dimension * sizeof<f32>());
    if (!isFixed(prior)) {
      const spread = v128.load32_splat(proposal + <usize>(2 + 2 * dimension) * sizeof<f32>());
      const slant = v128.load32_splat(proposal, 3 * sizeof<f32>());
      const uniform = read(uniforms, dimension);
      const height = heightOfUniform(uniform);
      const noise = noiseOf(uniform, height);
      logit = add(logit, dimension === 0 ? level : multiply(slant, lastNoise));
      logit = add(logit, multiply(spread, noise));
      lastNoise = noise;

      const isInside = f32x4.le(f32x4.abs(logit), all(LOGIT_BOUND));
      isPossible = v128.and(isPossible, isInside);
      logit = v128.and(isInside, logit);
      logWeight = add(logWeight, logPriorRatio(prior, logit, exp(logit)));
      logWeight = add(logWeight, logRatio(spread, noiseDensity(height)));
    }
    if (dimension === 0) candidate.ability = logit;
    else candidate.bias = logit;
  }
  candidate.abilityLessLevel = subtract(candidate.ability, level);
  isPossible = v128.and(isPossible, keepsOrder(tile, candidate.ability));
  candidate.logWeight = choose(isPossible, logWeight, all(IMPOSSIBLE));
}

function guessProbability(biasOdds: v128, label: i32): v128 {
  return multiply(label === YES ? biasOdds : all(1), inverse(onePlus(biasOdds)));
}

function nodeProbability(node: Node, ability: v128, guess: v128): v128 {
  return divide(
    add(multiply(ability, node.match), multiply(guess, node.guess)),
    add(ability, node.odds),
  );
}

function logPredictive(candidate: Candidate): v128 {
  const ability = exp(candidate.ability);
  const bias = exp(candidate.bias);
  const guessNo = guessProbability(bias, 1 - YES);
  const guessYes = guessProbability(bias, YES);
  const nodes = nodeCount();
  let product = all(1);
  let exponent = i32x4.splat(0);
  for (let index = 0; index < length; index++) {
    const guess = responseAt(index).label === YES ? guessYes : guessNo;
    const grid = gridOf(index);
    let probability = all(0);
    for (let node = 0; node < nodes; node++)
      probability = add(probability, nodeProbability(nodeAt(grid, node), ability, guess));
    product = multiply(product, probability);
    exponent = addExponent(exponent, product);
    product = rescaled(product);
  }
  return scaledLogRatio(product, all(1), exponent);
}

/** Gives each item of the piece one of its nodes, now that the chosen candidate has responded. */
export function drawDifficulties(result: usize): void {
  if (items.dimensions === 0) return;
  const ability = exp(candidateAt(result, 0).ability);
  const bias = exp(candidateAt(result, 0).bias);
  const nodes = nodeCount();
  for (let index = 0; index < length; index++) {
    const response = responseAt(index);
    const guess = guessProbability(bias, response.label);
    const grid = gridOf(index);
    // From here on, a node's `match` holds the probability of the nodes before it.
    let total = all(0);
    for (let node = 0; node < nodes; node++) {
      const probability = nodeProbability(nodeAt(grid, node), ability, guess);
      nodeAt(grid, node).match = total;
      total = add(total, probability);
    }
    fillUniform(uniforms, 1);
    const target = multiply(read(uniforms, 0), total);
    let logit = nodeAt(grid, 0).logit;
    for (let node = 1; node < nodes; node++) {
      const next = nodeAt(grid, node);
      logit = choose(f32x4.lt(next.match, target), next.logit, logit);
    }
    write(items.logits, response.item, logit);
  }
}
