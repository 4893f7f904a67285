/** Draws responses from the extended model, of which the paper's models are a case. */
import { offers, YES } from '../../data/responses.js';
import type { Random } from '../../math/random.js';
import { sigmoid } from '../../math/special.js';
import type { Design } from '../gcm/simulate.js';
import type { GcmState } from '../gcm/specification.js';
import type { Questionnaire } from './prior.js';
import type { ExtendedState } from './specification.js';

/** Each response takes one random number, and the chances are those of `responseProbability`. */
export function designOf(questionnaire: Questionnaire, state: ExtendedState): Design {
  const [respondents, items] = [questionnaire.respondents.length, questionnaire.items.length];
  const labels = questionnaire.labels.length;
  // A respondent who would guess none of an item's choices guesses among them evenly.
  const weightOf = (respondent: number, item: number, label: number): number =>
    offers(questionnaire, item, label) ? state.bias[label * respondents + respondent] + 1e-300 : 0;

  function respond(respondent: number, item: number, random: Random): number {
    const column = state.culture[respondent] * items + item;
    const key = state.key[column];
    const knowing = sigmoid(state.ability[respondent] - state.difficulty[column]);
    const guessing = (1 - knowing) * state.guessRate[respondent];
    let total = 0;
    for (let label = 0; label < labels; label++) total += weightOf(respondent, item, label);

    // "Don't know", and then the labels from the last. Only rounding can leave something over.
    let rest = random() - (1 - knowing - guessing);
    if (rest < 0) return labels;
    for (let label = labels - 1; label >= 0; label--) {
      rest -=
        (label === key ? knowing : 0) + guessing * (weightOf(respondent, item, label) / total);
      if (rest < 0) return label;
    }
    return key;
  }

  return { respondents, items, respond };
}

export function extendState({ ability, bias, difficulty, key, baseRate }: GcmState): ExtendedState {
  const respondents = ability.length;
  const chanceOf = (label: number, logit: number): number =>
    sigmoid(label === YES ? logit : -logit);
  return {
    ability,
    bias: new Float64Array(2 * respondents).map((_, index) =>
      chanceOf(Math.floor(index / respondents), bias[index % respondents]),
    ),
    guessRate: new Float64Array(respondents).fill(1),
    difficulty,
    key,
    culture: new Uint8Array(respondents),
    baseRate: [sigmoid(-baseRate), sigmoid(baseRate)],
    share: [1],
  };
}
