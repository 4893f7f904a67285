/**
 * Parameters are numbered abilities first, then difficulties, biases and the base rate. Each is
 * the chance of a success in some hidden trials: that a respondent knows, that an item defeats
 * them, that a guess is Yes, or that a key is.
 */
import { allocateVectors, element, read } from '../gcm/lanes';
import { readIndex, readShared, timesPlus } from './doubles';

export const NO = 0;
export const YES = 1;

export let respondents: i32;
export let items: i32;
export let freeCount: i32;

// The problem, which the host writes once. These hold plain numbers, not vectors.
/** `Lines` by item. */
export let starts: usize;
export let others: usize;
/** For each respondent, how many Noes and Yeses they gave. */
export let labelCounts: usize;
/** For each item: its own log prior of No, that of Yes, and 1 if the base rate's is added. */
export let keyPriors: usize;
/** The numbers of the parameters that are not fixed. */
export let free: usize;
/** For each of those: α, β and log B(α, β) of its prior. */
export let priors: usize;
/** For each item, its first node and how many it has: none, unless its difficulty is integrated out. */
export let nodeRanges: usize;
/** For each node: a difficulty's odds, and its weight. */
export let nodes: usize;

// A question and its answer. The host reads and writes these by name.
export let point: usize;
export let temperature: usize;
export let priorWeight: usize;
export let objective: usize;
export let gradient: usize;
/** A positive estimate of each coordinate's curvature. */
export let curvature: usize;
export let probabilityYes: usize;
/** For each item whose difficulty is integrated out: its posterior mean, and mean square. */
export let difficultyMoments: usize;

// For each parameter p, what the responses are weighed with. A point has no spread to average over.
/** E log p */
export let logSuccess: usize;
/** E log(1 − p) */
export let logFailure: usize;
/** exp(E logit p) */
export let odds: usize;
/** E p / E(1 − p) */
export let meanOdds: usize;

// For each parameter, what the responses say of it.
export let trials: usize;
export let successes: usize;
/** The successes that the model predicts, without seeing the responses. */
export let predicted: usize;
/** About its logit. */
export let information: usize;

// For each respondent, or each respondent and label: what the E step works in.
export let evidence: usize;
export let tallies: usize;

export const TALLIES = 4;

/** For each free parameter: what `bound.ts` works in. */
let factors: usize;

const FACTOR_VECTORS = 5;

export function prepare(
  respondentCount: i32,
  itemCount: i32,
  responses: i32,
  freeParameters: i32,
  coordinates: i32,
  nodeTotal: i32,
): void {
  respondents = respondentCount;
  items = itemCount;
  freeCount = freeParameters;
  const parameters = 2 * respondents + items + 1;

  starts = heap.alloc(<usize>(2 * items + 1) * sizeof<u32>());
  others = heap.alloc(<usize>responses * sizeof<u32>());
  labelCounts = heap.alloc(<usize>respondents * 2 * sizeof<f64>());
  keyPriors = heap.alloc(<usize>items * 3 * sizeof<f64>());
  free = heap.alloc(<usize>freeCount * sizeof<u32>());
  priors = heap.alloc(<usize>freeCount * 3 * sizeof<f64>());
  nodeRanges = heap.alloc(<usize>items * 2 * sizeof<u32>());
  nodes = heap.alloc(<usize>nodeTotal * 2 * sizeof<f64>());

  point = allocateVectors(coordinates);
  temperature = allocateVectors(1);
  priorWeight = allocateVectors(1);
  objective = allocateVectors(1);
  gradient = allocateVectors(coordinates);
  curvature = allocateVectors(coordinates);
  probabilityYes = allocateVectors(items);
  difficultyMoments = allocateVectors(2 * items);

  logSuccess = allocateVectors(parameters);
  logFailure = allocateVectors(parameters);
  odds = allocateVectors(parameters);
  meanOdds = allocateVectors(parameters);
  trials = allocateVectors(parameters);
  successes = allocateVectors(parameters);
  predicted = allocateVectors(parameters);
  information = allocateVectors(parameters);

  evidence = allocateVectors(2 * respondents);
  tallies = allocateVectors(2 * respondents * TALLIES);
  if (coordinates > freeCount) factors = allocateVectors(freeCount * FACTOR_VECTORS);
}

export function difficultyOf(item: i32): i32 {
  return respondents + item;
}

export function biasOf(respondent: i32): i32 {
  return respondents + items + respondent;
}

export function baseRate(): i32 {
  return 2 * respondents + items;
}

export function nodeCount(item: i32): i32 {
  return readIndex(nodeRanges, 2 * item + 1);
}

export function keyLogPrior(item: i32, key: i32): v128 {
  const logRate = read(key == YES ? logSuccess : logFailure, baseRate());
  const followsRate = readShared(keyPriors, 3 * item + 2);
  return timesPlus(followsRate, logRate, readShared(keyPriors, 3 * item + key));
}

export function factorOf(index: i32): usize {
  return element(factors, index * FACTOR_VECTORS);
}
