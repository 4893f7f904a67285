/** The extended model's likelihood, written by hand. Whatever comes from its statement is tested against this. */
import { drawList, type Questionnaire } from '../../src/data/questionnaire.js';
import {
  createResponses,
  forEachInLine,
  offers,
  responseNames,
  type Responses,
} from '../../src/data/responses.js';
import { drawCategory, type Random } from '../../src/math/random.js';
import { sigmoid } from '../../src/math/special.js';
import type { ExtendedState } from './extended-state.js';

/** What a response's probability is conditional on, beside the state's real parameters. */
export interface Cell {
  readonly respondent: number;
  readonly item: number;
  readonly culture: number;
  readonly key: number;
}

/** The respondent knows the answer (eq. 7); or else guesses among the item's choices, or abstains. */
export function responseProbability(
  data: Questionnaire,
  state: ExtendedState,
  { respondent, item, culture, key }: Cell,
  response: number,
): number {
  const advantage =
    state.ability[respondent] - state.difficulty[culture * data.items.length + item];
  const guessRate = state.guessRate[respondent];
  if (response === data.labels.length) return sigmoid(-advantage) * (1 - guessRate);

  const respondents = data.respondents.length;
  const weightOf = (label: number): number => state.bias[label * respondents + respondent];
  const guess = guessRate * shareAmongChoices(data, item, response, weightOf);
  return (response === key ? sigmoid(advantage) : 0) + sigmoid(-advantage) * guess;
}

export function drawResponses(
  data: Questionnaire,
  state: ExtendedState,
  density: number,
  random: Random,
): Responses {
  const [respondents, items] = [data.respondents.length, data.items.length];
  const respond = (respondent: number, item: number): number => {
    const culture = state.culture[respondent];
    const cell = { respondent, item, culture, key: state.key[culture * items + item] };
    const chances = responseNames(data).map((_, kind) =>
      responseProbability(data, state, cell, kind),
    );
    return chances.length - 1 - drawCategory(random, chances.reverse());
  };
  const list = drawList({ respondents, items, respond }, density, random);
  return { ...data, ...createResponses(data, list) };
}

/** The chance that an item's key is `label`, before its responses are seen. */
export function keyPrior(
  data: Responses,
  state: ExtendedState,
  item: number,
  label: number,
): number {
  return shareAmongChoices(data, item, label, (choice) => state.baseRate[choice]);
}

function shareAmongChoices(
  data: Questionnaire,
  item: number,
  label: number,
  weightOf: (label: number) => number,
): number {
  if (!offers(data, item, label)) return 0;
  let total = 0;
  for (let choice = 0; choice < data.labels.length; choice++)
    if (offers(data, item, choice)) total += weightOf(choice);
  return weightOf(label) / total;
}

/** Were the respondent of this culture. */
export function rowLogLikelihood(
  data: Responses,
  state: ExtendedState,
  respondent: number,
  culture: number,
): number {
  let sum = 0;
  forEachInLine(data.byRespondent, respondent, (item, response) => {
    const key = state.key[culture * data.items.length + item];
    sum += Math.log(responseProbability(data, state, { respondent, item, culture, key }, response));
  });
  return sum;
}

/** Over the culture's members, were this its key. */
export function columnLogLikelihood(
  data: Responses,
  state: ExtendedState,
  column: Omit<Cell, 'respondent'>,
): number {
  let sum = 0;
  forEachInLine(data.byItem, column.item, (respondent, response) => {
    if (state.culture[respondent] === column.culture)
      sum += Math.log(responseProbability(data, state, { ...column, respondent }, response));
  });
  return sum;
}

/** Conditional on the keys and on who belongs to which culture. */
export function deviance(data: Responses, state: ExtendedState): number {
  let sum = 0;
  for (let respondent = 0; respondent < data.respondents.length; respondent++)
    sum += rowLogLikelihood(data, state, respondent, state.culture[respondent]);
  return -2 * sum;
}
