/** The likelihood in plain float64: the statement that every kernel is tested against. */
import { forEachInLine, NO, YES, type Responses } from '../../data/responses.js';
import { logAddExp, sigmoid, softplus } from '../../math/special.js';
import type { GcmState } from './specification.js';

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

export function rowLogLikelihood(data: Responses, state: GcmState, respondent: number): number {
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

/** The log odds that the item's key is Yes, given everything else. This corrects eq. 12. */
export function keyLogOdds(data: Responses, state: GcmState, item: number): number {
  return (
    state.baseRate +
    columnLogLikelihood(data, state, item, YES) -
    columnLogLikelihood(data, state, item, NO)
  );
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
