/** Given parameters that the model lacks, or that do not fit its numbers of labels and cultures. */
import { counted } from '../../data/phrases.js';
import { GCM_VARIANTS } from '../../models/gcm/specification.js';
import { InputError } from '../../platform/errors.js';
import type { Setting } from './given-state.js';
import { isListOfUnits, ROUNDING, type LoadedParameters } from './parameters-file.js';

/** @throws InputError for the first that it finds. */
export function refuseMisfitting(given: LoadedParameters, setting: Setting): void {
  const fault = [...lacking(given, setting), ...misshapen(given, setting)].at(0);
  if (fault !== undefined) throw new InputError(`${given.name} ${fault}`);
}

/** Every number under a field's name: at the top, in a culture, or in the population. */
function numbersOf(given: LoadedParameters, field: string): number[] {
  const owners: object[] = [given, ...(given.cultures ?? []), given.population ?? {}];
  return owners
    .flatMap((owner) => [(owner as Partial<Record<string, unknown>>)[field]].flat(2))
    .filter((value) => typeof value === 'number');
}

function* lacking(
  given: LoadedParameters,
  { specification, questionnaire }: Setting,
): Generator<string> {
  const { name, multipleChoice } = specification;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const fixed = `which ${name} fixes. Leave it out, or use another --model.`;
  const needs: [isMet: boolean, fields: string[], reason: string][] = [
    [
      !multipleChoice,
      ['baseRate', 'bias', 'biasLocation'],
      'which is that of Yes. For multiple choice, add "ByLabel" to its name, and give a list.',
    ],
    [
      multipleChoice,
      ['baseRateByLabel', 'biasByLabel', 'biasLocationByLabel', 'choices'],
      'which is for multiple choice. Add --labels.',
    ],
    [
      questionnaire.dontKnow !== undefined,
      ['guessRate', 'guessRateLocation', 'guessRateScale'],
      'which needs --dont-know.',
    ],
    [freeBias, ['biasByLabel', 'biasLocation', 'biasLocationByLabel', 'biasScale'], fixed],
    [freeDifficulty, ['difficultyScale'], fixed],
  ];
  for (const [isMet, fields, reason] of needs)
    for (const field of fields)
      if (!isMet && numbersOf(given, field).length > 0) yield `gives "${field}", ${reason}`;

  for (const [field, isFree] of Object.entries({ bias: freeBias, difficulty: freeDifficulty }))
    if (!isFree && numbersOf(given, field).some((value) => value !== 0.5))
      yield `gives "${field}", which ${name} fixes at 0.5. Leave it out, or use another --model.`;
}

function* misshapen(
  given: LoadedParameters,
  { specification, questionnaire }: Setting,
): Generator<string> {
  const { cultures } = specification;
  const labels = questionnaire.labels.length;
  const { baseRateByLabel, biasByLabel, population } = given;

  const lists = {
    baseRateByLabel: [baseRateByLabel],
    biasByLabel: isListOfUnits('biasByLabel', biasByLabel) ? biasByLabel : [biasByLabel],
    biasLocationByLabel: [population?.biasLocationByLabel],
    abilityLocation: [population?.abilityLocation],
  };
  for (const [field, values] of Object.entries<readonly unknown[]>(lists)) {
    const [length, noun] = field === 'abilityLocation' ? [cultures, 'culture'] : [labels, 'label'];
    if (values.some((list) => Array.isArray(list) && list.length !== length))
      yield `has a list in "${field}" that does not fit ${counted(length, noun)}. Give a number for each, or change --${noun}s.`;
  }

  for (const field of ['key', 'choices']) {
    const label = numbersOf(given, field).find((value) => value >= labels);
    if (label !== undefined)
      yield `has ${label} in "${field}", but the labels are 0 to ${labels - 1}. Correct it, or raise --labels.`;
  }
  const culture = numbersOf(given, 'culture').find((value) => value > cultures);
  if (culture !== undefined)
    yield `has ${culture} in "culture", in a model of ${counted(cultures, 'culture')}. Correct it, or raise --cultures.`;

  const shares = numbersOf(given, 'share');
  const excess = shares.reduce((sum, share) => sum + share, -1);
  if (excess > ROUNDING || (shares.length === cultures && excess < -ROUNDING))
    yield 'has shares that do not add up to 1. Correct them, or leave one out to take the rest.';
  if (baseRateByLabel?.includes(0) && given.choices)
    yield 'has 0 in "baseRateByLabel", so an item with "choices" might have no possible key. Make it above 0.';
}
