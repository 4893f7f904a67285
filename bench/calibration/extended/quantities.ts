/** Functions of the extended model's unknowns that do not depend on the names of latent cultures. */
import { offers } from '../../../src/data/responses.js';
import { logit, sigmoid } from '../../../src/math/special.js';
import type { ExtendedModel } from '../../../src/models/extended/model.js';
import type { ExtendedState } from '../../oracle/extended-state.js';
import { deviance } from '../../oracle/extended-likelihood.js';
import type { Populations, PriorDraw } from '../../oracle/extended-prior.js';
import { sum } from '../uniformity.js';

/** By name: a value for each of some units, such as the respondents. */
export type Quantities = Record<string, number[]>;

/** A quantity of several units also gives their sum, which shows small errors that they share. */
export function quantitiesOf(model: ExtendedModel, { state, populations }: PriorDraw): Quantities {
  const quantities = {
    ...ofParameters(model, state),
    ...(model.pivot && ofMemberships(model, state)),
    ...(populations && ofPopulations(model, state, populations)),
    'log-likelihood': [-deviance(model.data, state) / 2],
  } as Quantities;
  for (const [name, values] of Object.entries(quantities))
    if (values.length > 1) quantities[`sum of ${name}`] = [sum(values)];
  return quantities;
}

function ofParameters(model: ExtendedModel, state: ExtendedState): Quantities {
  const { data } = model;
  const [respondents, items] = [data.respondents.length, data.items.length];
  const quantities: Quantities = { ability: Array.from(state.ability, sigmoid) };
  if (data.dontKnow !== undefined) quantities['guess rate'] = Array.from(state.guessRate);
  for (const [label, name] of freeLabels(model)) {
    quantities[`bias to ${name}`] = run(state.bias, label, respondents);
    quantities[`base rate of ${name}`] = [state.baseRate[label]];
  }
  for (const [culture, whose] of namedCultures(model, state)) {
    quantities[`difficulty in ${whose}`] = run(state.difficulty, culture, items).map(sigmoid);
    for (const [label, name] of freeLabels(model)) {
      quantities[`key ${name} in ${whose}`] = run(state.key, culture, items)
        .filter((_, item) => offers(data, item, label))
        .map((key) => Number(key === label));
    }
  }
  return quantities;
}

/** The last two see cultures that the first respondent is not in, and empty ones. */
function ofMemberships({ data }: ExtendedModel, state: ExtendedState): Quantities {
  const [culture, keys] = [Array.from(state.culture), Array.from(state.key)];
  const items = data.items.length;
  return {
    'same culture': culture.flatMap((own, respondent) =>
      culture.slice(0, respondent).map((other) => Number(other === own)),
    ),
    'occupied cultures': [new Set(culture).size],
    'share of own culture': culture.map((own) => state.share[own]),
    'largest share': [Math.max(...Array.from(state.share))],
    'keys differ': data.items.map((_, item) =>
      Number(keys.some((key, index) => index % items === item && key !== keys[item])),
    ),
    'difficulty in all cultures': [sum(Array.from(state.difficulty, sigmoid))],
  };
}

/** A unit's distance from its location, in scales, shows whether the two move together as they should. */
function ofPopulations(
  model: ExtendedModel,
  state: ExtendedState,
  populations: Populations,
): Quantities {
  const { abilityLocation, biasLocation, guessRateLocation } = populations;
  const respondents = model.data.respondents.length;
  const deviations = {
    ability: Array.from(
      state.ability,
      (value, unit) => value - abilityLocation[state.culture[unit]],
    ),
    // Of the first two labels' log ratio.
    bias: run(state.bias, 1, respondents).map(
      (chance, unit) => Math.log(chance / state.bias[unit]) - (biasLocation[1] - biasLocation[0]),
    ),
    guessRate: Array.from(state.guessRate, (rate) => logit(rate) - guessRateLocation),
    difficulty: [] as number[],
  };

  const quantities: Quantities = {};
  for (const [culture, whose] of namedCultures(model, state)) {
    quantities[`ability location in ${whose}`] = [abilityLocation[culture]];
    deviations.difficulty.push(...run(state.difficulty, culture, model.data.items.length));
  }
  for (const [label, name] of freeLabels(model))
    quantities[`bias location of ${name}`] = [biasLocation[label]];
  const parameters: (keyof typeof deviations)[] = ['ability', 'bias', 'difficulty'];
  if (model.data.dontKnow !== undefined) {
    parameters.push('guessRate');
    quantities['guessRate location'] = [guessRateLocation];
  }
  for (const parameter of parameters) {
    const scale = populations[`${parameter}Scale`];
    quantities[`${parameter} scale`] = [scale];
    // Bounded, since a tiny scale magnifies a draw's rounding.
    quantities[`${parameter} distance`] = deviations[parameter].map((deviation) =>
      Math.tanh(Math.abs(deviation / scale)),
    );
  }
  return quantities;
}

/** With two labels, one says all. */
function freeLabels({ data, labels }: ExtendedModel): [label: number, name: string][] {
  return [...data.labels.entries()].slice(labels === 2 ? 1 : 0);
}

/** A latent culture can be named only by a member. */
function namedCultures(
  { data }: ExtendedModel,
  state: ExtendedState,
): [culture: number, name: string][] {
  return (
    data.groups?.names.map((name, group) => [group, `group ${name}`]) ?? [
      [state.culture[0], "respondent 1's culture"],
    ]
  );
}

/** The `index`th run of `length` values. */
function run(values: ArrayLike<number>, index: number, length: number): number[] {
  return Array.from({ length }, (_, unit) => values[index * length + unit]);
}
