/** Items whose difficulty is summed out with the key, by quadrature. The temperature is 1. */
import { element, read, write } from '../gcm/lanes';
import { both, over, plus, readIndex, readShared, times, timesPlus } from './doubles';
import { exp, scaledLog, twosIn, withoutTwos } from './elementary';
import * as state from './state';
import { NO, YES } from './state';
import { tallyResponse } from './tallies';

const MOST_NODES = 32;

/** For each node of the item in hand, its weight with each key. */
const WEIGHTS = memory.data(MOST_NODES * 2 * 16, 16);

/** So many responses can be taken in before the weights might leave float64's range. */
const RESPONSES_PER_RESCALING = 4;

/** @returns Their log-likelihood but for log G(x). */
export function sumIntegratedItems(): v128 {
  let product = both(1);
  let twos = i64x2.splat(0);
  for (let item = 0; item < state.items; item++) {
    const count = state.nodeCount(item);
    if (count == 0) continue;
    const nodes = state.nodes + <usize>readIndex(state.nodeRanges, 2 * item) * 2 * sizeof<f64>();
    twos = i64x2.add(twos, weighNodes(item, nodes, count));
    const total = totalWeight(count);
    product = times(product, total);
    twos = i64x2.add(twos, twosIn(product));
    product = withoutTwos(product, twosIn(product));

    scaleWeights(count, over(both(1), total));
    describeItem(item, nodes, count);
    countItem(item, nodes, count);
  }
  return scaledLog(product, twos);
}

/** Sets the weights to prior × likelihood. @returns The power of two that they leave out. */
function weighNodes(item: i32, nodes: usize, count: i32): v128 {
  const priorNo = exp(state.keyLogPrior(item, NO));
  const priorYes = exp(state.keyLogPrior(item, YES));
  for (let node = 0; node < count; node++) {
    write(WEIGHTS, 2 * node + NO, times(priorNo, readShared(nodes, 2 * node + 1)));
    write(WEIGHTS, 2 * node + YES, times(priorYes, readShared(nodes, 2 * node + 1)));
  }

  let twos = i64x2.splat(0);
  let taken = 0;
  for (let label = NO; label <= YES; label++) {
    const ifRight = element(WEIGHTS, label);
    const ifWrong = element(WEIGHTS, 1 - label);
    const end = readIndex(state.starts, 2 * item + label + 1);
    for (let index = readIndex(state.starts, 2 * item + label); index < end; index++) {
      const respondent = readIndex(state.others, index);
      const ratio = read(state.evidence, 2 * respondent + label);
      const ability = read(state.meanOdds, respondent);
      for (let slot = 0; slot < 2 * count; slot += 2) {
        const hardness = readShared(nodes, slot);
        const inverse = over(both(1), plus(ability, hardness));
        write(ifRight, slot, times(read(ifRight, slot), times(plus(ratio, hardness), inverse)));
        write(ifWrong, slot, times(read(ifWrong, slot), times(hardness, inverse)));
      }
      if (++taken % RESPONSES_PER_RESCALING == 0) {
        const excess = twosIn(totalWeight(count));
        scaleWeights(count, withoutTwos(both(1), excess));
        twos = i64x2.add(twos, excess);
      }
    }
  }
  return twos;
}

function weightOf(node: i32): v128 {
  return plus(read(WEIGHTS, 2 * node + NO), read(WEIGHTS, 2 * node + YES));
}

function totalWeight(count: i32): v128 {
  let total = both(0);
  for (let node = 0; node < count; node++) total = plus(total, weightOf(node));
  return total;
}

function scaleWeights(count: i32, factor: v128): void {
  for (let slot = 0; slot < 2 * count; slot++)
    write(WEIGHTS, slot, times(read(WEIGHTS, slot), factor));
}

function describeItem(item: i32, nodes: usize, count: i32): void {
  let no = both(0);
  let yes = both(0);
  let mean = both(0);
  let square = both(0);
  for (let node = 0; node < count; node++) {
    const hardness = readShared(nodes, 2 * node);
    const difficulty = over(hardness, plus(both(1), hardness));
    const share = times(weightOf(node), difficulty);
    no = plus(no, read(WEIGHTS, 2 * node + NO));
    yes = plus(yes, read(WEIGHTS, 2 * node + YES));
    mean = plus(mean, share);
    square = timesPlus(share, difficulty, square);
  }
  // The sum is 1 but for rounding, which would let a probability pass 1.
  write(state.probabilityYes, item, over(yes, plus(no, yes)));
  write(state.difficultyMoments, 2 * item, mean);
  write(state.difficultyMoments, 2 * item + 1, square);
}

function countItem(item: i32, nodes: usize, count: i32): void {
  for (let label = NO; label <= YES; label++) {
    const ifRight = element(WEIGHTS, label);
    const end = readIndex(state.starts, 2 * item + label + 1);
    for (let index = readIndex(state.starts, 2 * item + label); index < end; index++) {
      const respondent = readIndex(state.others, index);
      const ratio = read(state.evidence, 2 * respondent + label);
      const ability = read(state.meanOdds, respondent);
      let knew = both(0);
      let wouldKnow = both(0);
      for (let node = 0; node < count; node++) {
        const hardness = readShared(nodes, 2 * node);
        knew = plus(knew, over(read(ifRight, 2 * node), plus(ratio, hardness)));
        wouldKnow = plus(wouldKnow, over(weightOf(node), plus(ability, hardness)));
      }
      tallyResponse(respondent, label, times(knew, ratio), times(wouldKnow, ability));
    }
  }
}
