/** Adds one number to every free logit ability and difficulty. */
import { YES } from '../../../data/responses.js';
import { drawBoxStep } from '../../../math/random.js';
import { isFixed, LOGIT_BOUND } from '../../../models/beta-prior.js';
import { forEachFeltResponse } from '../../../models/gcm/shift.js';
import type { PortableModel } from '../../threaded-chains.js';
import { log } from '../../../math/fast-math.js';
import type { Group } from '../host/group.js';
import { betaLogRatio } from '../host/priors.js';
import type { Step } from '../sampler.js';
import type { SweepPriors } from './priors.js';
import { ABILITY, BIAS, type CohortState } from './state.js';
import type { StepParts } from './steps.js';

/** For each chain: what is added to logits, what that multiplies odds by, and the log ratio. */
type Shift = Readonly<Record<'changes' | 'factors' | 'logRatios', Float64Array>>;

/** A respondent, an item and a label. */
const RESPONSE_WIDTH = 3;

/** The responses that feel a shift. The likelihood of the rest cannot see it. */
export function feltResponses(model: PortableModel, priors: SweepPriors): Uint32Array {
  const felt: number[] = [];
  if (model.shiftSpread > 0) {
    const [ability, difficulty] = [priors.respondents.priors[ABILITY], priors.items.priors[0]];
    forEachFeltResponse(model.data, { ability, difficulty }, (...response) =>
      felt.push(...response),
    );
  }
  return Uint32Array.from(felt);
}

export function shiftStep({ state, streams }: StepParts, spread: number, felt: Uint32Array): Step {
  const { chains, respondents, items } = state;
  const shift = {
    changes: new Float64Array(chains),
    factors: new Float64Array(chains),
    logRatios: new Float64Array(chains),
  };
  return ({ recorder }) => {
    for (let chain = 0; chain < chains; chain++) {
      shift.changes[chain] = spread * drawBoxStep(streams.of(chain));
      shift.factors[chain] = Math.exp(shift.changes[chain]);
    }
    shift.logRatios.fill(0);
    weighPriors(respondents, shift);
    weighPriors(items, shift);
    weighOrder(respondents, shift);
    weighResponses(state, felt, shift);

    const accepted = recorder.accepted('shift');
    for (let chain = 0; chain < chains; chain++) {
      if (log(streams.uniform(chain)) < shift.logRatios[chain]) {
        accepted[chain]++;
      } else {
        shift.changes[chain] = 0;
        shift.factors[chain] = 1;
      }
    }
    applyShift(respondents, shift);
    applyShift(items, shift);
  };
}

function weighPriors({ units, chains, current, priors }: Group, shift: Shift): void {
  const { logits, odds } = current;
  const { changes, factors, logRatios } = shift;
  for (let unit = 0; unit < units; unit++) {
    const prior = priors[0][unit];
    if (isFixed(prior)) continue;
    const { alpha, beta } = prior;
    for (let chain = 0, slot = unit * chains; chain < chains; chain++, slot++) {
      logRatios[chain] +=
        Math.abs(logits[slot] + changes[chain]) <= LOGIT_BOUND
          ? betaLogRatio(alpha, beta, changes[chain], odds[slot], odds[slot] * factors[chain])
          : -Infinity;
    }
  }
}

/** Free neighbours keep their order, but one may pass a neighbour that is fixed. */
function weighOrder(group: Group, { changes, logRatios }: Shift): void {
  const { order, chains } = group;
  const { logits } = group.current;
  for (let rank = 1; rank < order.length; rank++) {
    const [above, below] = [order[rank - 1], order[rank]];
    const closing = Number(group.isFixed(0, above)) - Number(group.isFixed(0, below));
    if (closing === 0) continue;
    for (let chain = 0; chain < chains; chain++) {
      const gap = logits[above * chains + chain] - logits[below * chains + chain];
      if (closing * changes[chain] > gap) logRatios[chain] = -Infinity;
    }
  }
}

/** With t = a / b, a response has the probability (t·[x = z] + G(x)) / (t + 1). */
function weighResponses(state: CohortState, felt: Uint32Array, shift: Shift): void {
  const { chains, respondents, items, keys } = state;
  const { factors, logRatios } = shift;
  const { odds } = respondents.current;
  const freeBias = respondents.dimensions > BIAS;
  for (let at = 0; at < felt.length; at += RESPONSE_WIDTH) {
    const [respondent, item, label] = [felt[at], felt[at + 1], felt[at + 2]];
    const isItemShifted = respondents.isFixed(ABILITY, respondent);
    for (let chain = 0; chain < chains; chain++) {
      const [row, column] = [respondent * chains + chain, item * chains + chain];
      const bias = freeBias ? odds[BIAS * respondents.slots + row] : 1;
      const guess = (label === YES ? bias : 1) / (1 + bias);
      const agrees = Number(keys[column] === label);
      const before = odds[row] / items.current.odds[column];
      const after = isItemShifted ? before / factors[chain] : before * factors[chain];
      logRatios[chain] += log(
        ((after * agrees + guess) * (before + 1)) / ((before * agrees + guess) * (after + 1)),
      );
    }
  }
}

function applyShift(group: Group, { changes, factors }: Shift): void {
  const { units, chains, current } = group;
  for (let unit = 0; unit < units; unit++) {
    if (group.isFixed(0, unit)) continue;
    for (let chain = 0, slot = unit * chains; chain < chains; chain++, slot++) {
      current.logits[slot] += changes[chain];
      current.odds[slot] *= factors[chain];
    }
  }
}
