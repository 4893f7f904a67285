/** Draws parameters from the priors, and responses from the model. */
import { createResponses, NO, YES, type Responses } from '../../data/responses.js';
import { drawBetaLogit, type Random } from '../../math/random.js';
import { logit, sigmoid } from '../../math/special.js';
import { LOGIT_BOUND, type BetaPrior } from '../beta-prior.js';
import { responseProbability } from './likelihood.js';
import { GCM_VARIANTS, type GcmSpecification, type GcmState } from './specification.js';

/** From the priors as the sampler sees them: cut off at `LOGIT_BOUND`. */
export function drawState(
  { name, priors, fixedBaseRate }: GcmSpecification,
  respondents: number,
  items: number,
  random: Random,
): GcmState {
  const drawLogit = ({ alpha, beta }: BetaPrior): number => {
    for (;;) {
      const value = drawBetaLogit(random, alpha, beta);
      if (Math.abs(value) <= LOGIT_BOUND) return value;
    }
  };
  const drawLogits = (length: number, prior: BetaPrior, isFree: boolean): Float64Array =>
    Float64Array.from({ length }, () => (isFree ? drawLogit(prior) : 0));

  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const baseRate = fixedBaseRate === null ? drawLogit(priors.baseRate) : logit(fixedBaseRate);
  return {
    baseRate,
    ability: drawLogits(respondents, priors.ability, true),
    bias: drawLogits(respondents, priors.bias, freeBias),
    difficulty: drawLogits(items, priors.difficulty, freeDifficulty),
    key: Uint8Array.from({ length: items }, () => (random() < sigmoid(baseRate) ? YES : NO)),
  };
}

/** Observes each cell with probability `density`, at a cost that grows with the observed ones. */
export function drawResponses(state: GcmState, density: number, random: Random): Responses {
  const respondents = state.ability.length;
  const items = state.key.length;
  const gap = (): number =>
    density < 1 ? Math.floor(Math.log(random()) / Math.log1p(-density)) : 0;

  // Room for the mean count and ten standard deviations, which is never passed.
  const cells = respondents * items;
  const room = Math.min(cells, Math.ceil(cells * density + 10 * Math.sqrt(cells * density) + 50));
  const list = {
    respondent: new Uint32Array(room),
    item: new Uint32Array(room),
    label: new Uint8Array(room),
  };
  let count = 0;
  for (let cell = gap(); cell < cells && count < room; cell += 1 + gap()) {
    const respondent = Math.floor(cell / items);
    const item = cell % items;
    list.respondent[count] = respondent;
    list.item[count] = item;
    list.label[count++] =
      random() < responseProbability(state, respondent, item, YES, state.key[item]) ? YES : NO;
  }

  const ids = (prefix: string, length: number): string[] =>
    Array.from({ length }, (_, index) => `${prefix}${index + 1}`);
  return createResponses(
    { respondents: ids('respondent', respondents), items: ids('item', items), labels: ['0', '1'] },
    { ...list, label: list.label.subarray(0, count) },
  );
}
