/** Draws parameters from the priors, and responses from the model. */
import {
  createResponses,
  NO,
  YES,
  type ResponseList,
  type Responses,
} from '../../data/responses.js';
import { drawBetaLogit, type Random } from '../../math/random.js';
import { logit, sigmoid } from '../../math/special.js';
import { LOGIT_BOUND, type BetaPrior } from '../beta-prior.js';
import { responseProbability } from './likelihood.js';
import { GCM_VARIANTS, type GcmSpecification, type GcmState } from './specification.js';

export const SIMULATED_LABELS: readonly string[] = ['0', '1'];

const BATCH_RESPONSES = 1 << 14;

export function respondentId(respondent: number): string {
  return `respondent${respondent + 1}`;
}

export function itemId(item: number): string {
  return `item${item + 1}`;
}

/** From a prior as the sampler sees it: cut off at `LOGIT_BOUND`. */
export function drawPriorLogit(random: Random, { alpha, beta }: BetaPrior): number {
  for (;;) {
    const value = drawBetaLogit(random, alpha, beta);
    if (Math.abs(value) <= LOGIT_BOUND) return value;
  }
}

export function drawState(
  { name, priors, fixedBaseRate }: GcmSpecification,
  respondents: number,
  items: number,
  random: Random,
): GcmState {
  const drawLogit = (prior: BetaPrior): number => drawPriorLogit(random, prior);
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

/** How many respondents and items there are, and how to draw a response. */
export interface Design {
  readonly respondents: number;
  readonly items: number;
  respond(respondent: number, item: number, random: Random): number;
}

/**
 * Observes each cell with probability `density`, at a cost that grows with the observed ones.
 * They come by respondent and then by item, a batch at a time, and no batch is empty.
 */
export function* drawBatches(
  design: Design,
  density: number,
  random: Random,
): Generator<ResponseList> {
  const { items } = design;
  const cells = design.respondents * items;
  const gap = (): number =>
    density < 1 ? Math.floor(Math.log(random()) / Math.log1p(-density)) : 0;

  for (let cell = gap(); cell < cells;) {
    const batch = emptyList(BATCH_RESPONSES);
    let count = 0;
    for (; cell < cells && count < BATCH_RESPONSES; cell += 1 + gap()) {
      const respondent = Math.floor(cell / items);
      const item = cell - respondent * items;
      batch.respondent[count] = respondent;
      batch.item[count] = item;
      batch.label[count++] = design.respond(respondent, item, random);
    }
    yield {
      respondent: batch.respondent.subarray(0, count),
      item: batch.item.subarray(0, count),
      label: batch.label.subarray(0, count),
    };
  }
}

/** The responses of `drawBatches`, all in memory. */
export function drawList(design: Design, density: number, random: Random): ResponseList {
  const batches = [...drawBatches(design, density, random)];
  const list = emptyList(batches.reduce((count, { label }) => count + label.length, 0));
  for (const [index, batch] of batches.entries())
    for (const column of ['respondent', 'item', 'label'] as const)
      list[column].set(batch[column], index * BATCH_RESPONSES);
  return list;
}

export function drawResponses(state: GcmState, density: number, random: Random): Responses {
  const respond = (respondent: number, item: number): number =>
    random() < responseProbability(state, respondent, item, YES, state.key[item]) ? YES : NO;
  const design = { respondents: state.ability.length, items: state.key.length, respond };
  const names = {
    respondents: Array.from(state.ability, (_, respondent) => respondentId(respondent)),
    items: Array.from(state.key, (_, item) => itemId(item)),
    labels: SIMULATED_LABELS,
  };
  return createResponses(names, drawList(design, density, random));
}

function emptyList(length: number): Record<keyof ResponseList, Uint32Array | Uint8Array> {
  return {
    respondent: new Uint32Array(length),
    item: new Uint32Array(length),
    label: new Uint8Array(length),
  };
}
