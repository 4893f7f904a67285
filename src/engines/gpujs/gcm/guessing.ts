/** Π G(x) over a row, which kernels leave out. As a function of the bias it is a Beta density. */
import { labelCount, NO, YES, type Lines } from '../../../data/responses.js';
import { log } from '../../../math/fast-math.js';
import type { Group } from '../host/group.js';
import { betaLogRatio } from '../host/priors.js';
import { BIAS } from './state.js';

/** Adds its change under the proposed biases to the acceptance ratios. */
export function weighGuessing(rows: Lines, respondents: Group): void {
  if (respondents.dimensions <= BIAS) return;
  const { units, chains, slots, logRatios } = respondents;
  const { logits, odds } = respondents.current;
  const { logits: newLogits, odds: newOdds } = respondents.proposed;
  for (let unit = 0; unit < units; unit++) {
    const yeses = labelCount(rows, unit, YES);
    const nos = labelCount(rows, unit, NO);
    for (let slot = unit * chains; slot < (unit + 1) * chains; slot++) {
      const index = BIAS * slots + slot;
      const change = newLogits[index] - logits[index];
      logRatios[slot] += betaLogRatio(yeses, nos, change, odds[index], newOdds[index]);
    }
  }
}

/** Adds its logarithm, at the biases that stand, to each slot of `target`. */
export function addGuessing(rows: Lines, respondents: Group, target: Float64Array): void {
  const { units, chains, slots } = respondents;
  const { logits, odds } = respondents.current;
  const freeBias = respondents.dimensions > BIAS;
  for (let unit = 0; unit < units; unit++) {
    const yeses = labelCount(rows, unit, YES);
    const responses = yeses + labelCount(rows, unit, NO);
    for (let slot = unit * chains; slot < (unit + 1) * chains; slot++) {
      const index = BIAS * slots + slot;
      target[slot] += freeBias
        ? yeses * logits[index] - responses * log(1 + odds[index])
        : -responses * Math.LN2;
    }
  }
}
