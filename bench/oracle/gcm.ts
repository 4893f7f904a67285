/** The paper's models, written by hand. Whatever comes from a statement is tested against this. */
import { drawList, numberedQuestionnaire } from '../../src/data/questionnaire.js';
import {
  createResponses,
  forEachInLine,
  NO,
  YES,
  type Responses,
} from '../../src/data/responses.js';
import type { Random } from '../../src/math/random.js';
import { logAddExp, logit, sigmoid, softplus } from '../../src/math/special.js';
import { drawPriorLogit } from '../../src/model/simulate.js';
import type { BetaPrior } from '../../src/models/beta-prior.js';
import {
  GCM_VARIANTS,
  type GcmSpecification,
  type GcmState,
} from '../../src/models/gcm/specification.js';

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

export function drawResponses(state: GcmState, density: number, random: Random): Responses {
  const respond = (respondent: number, item: number): number =>
    random() < responseProbability(state, respondent, item, YES, state.key[item]) ? YES : NO;
  const design = { respondents: state.ability.length, items: state.key.length, respond };
  const names = numberedQuestionnaire(design.respondents, design.items);
  return createResponses(names, drawList(design, density, random));
}

/** P(response | key): the respondent knows the answer (eq. 7), or else guesses (eq. 6). */
export function responseProbability(
  state: GcmState,
  respondent: number,
  item: number,
  response: number,
  key: number,
): number {
  const advantage = state.ability[respondent] - state.difficulty[item];
  const guess = sigmoid(response === YES ? state.bias[respondent] : -state.bias[respondent]);
  return (response === key ? sigmoid(advantage) : 0) + sigmoid(-advantage) * guess;
}

function rowLogLikelihood(data: Responses, state: GcmState, respondent: number): number {
  let sum = 0;
  forEachInLine(data.byRespondent, respondent, (item, response) => {
    sum += Math.log(responseProbability(state, respondent, item, response, state.key[item]));
  });
  return sum;
}

function columnLogLikelihood(data: Responses, state: GcmState, item: number, key: number): number {
  let sum = 0;
  forEachInLine(data.byItem, item, (respondent, response) => {
    sum += Math.log(responseProbability(state, respondent, item, response, key));
  });
  return sum;
}

/** An item's log-likelihood with its key summed out. */
export function marginalColumnLogLikelihood(
  data: Responses,
  state: GcmState,
  item: number,
): number {
  return logAddExp(
    columnLogLikelihood(data, state, item, YES) - softplus(-state.baseRate),
    columnLogLikelihood(data, state, item, NO) - softplus(state.baseRate),
  );
}

/** Eq. 21: conditional on the key. */
export function deviance(data: Responses, state: GcmState): number {
  let sum = 0;
  for (let respondent = 0; respondent < data.respondents.length; respondent++)
    sum += rowLogLikelihood(data, state, respondent);
  return -2 * sum;
}
