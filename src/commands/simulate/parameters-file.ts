/** Reads and checks what `simulate --parameters` gives. */
import { MEANING_RULES } from '../../data/options.js';
import { quote } from '../../data/phrases.js';
import { MOST_GROUPS, MOST_LABELS } from '../../data/responses.js';
import type { GcmName } from '../../models/gcm/specification.js';
import { InputError } from '../../platform/errors.js';
import { displayName } from '../../platform/files.js';
import {
  isListOf,
  isObject,
  isRecord,
  TEXT,
  wholeNumber,
  type Rule,
  type Rules,
} from '../../platform/option-rules.js';
import { MODEL_RULES, PROBABILITY as FIXED_PROBABILITY } from '../../options/model.js';
import { fieldsOfResult } from './parameters-result.js';

/** One value for all, or one each, in order. What is `null`, or past the list's end, is drawn. */
export type GivenValues = number | readonly (number | null)[] | null;

/** A number for each label, in order. */
type ByLabel = readonly number[];

/** True values to simulate from. Whatever is left out is drawn from its prior. */
export interface GivenParameters extends GivenKey {
  readonly model?: GcmName;
  /** How many there are, for multiple choice. */
  readonly labels?: number | null;
  readonly dontKnow?: string | null;
  readonly baseRate?: number | null;
  readonly baseRateByLabel?: ByLabel | null;
  /** Their ids. */
  readonly respondents?: readonly string[];
  readonly ability?: GivenValues;
  readonly bias?: GivenValues;
  /** One list for all, or one each. */
  readonly biasByLabel?: ByLabel | readonly (ByLabel | null)[] | null;
  readonly guessRate?: GivenValues;
  /** From 1. */
  readonly culture?: GivenValues;
  /** Their ids. */
  readonly items?: readonly string[];
  /** For each item, the labels that it offers; `null` is all. */
  readonly choices?: readonly (readonly number[] | null)[] | null;
  /** What one leaves out comes from `key` and `difficulty`. Shares are equal by default. */
  readonly cultures?: readonly GivenCulture[] | null;
  /** It makes the model hierarchical. */
  readonly population?: GivenPopulation | null;
}

interface GivenKey {
  readonly difficulty?: GivenValues;
  /** 1 for Yes and 0 for No; with multiple choice, a label from 0. */
  readonly key?: GivenValues;
}

interface GivenCulture extends GivenKey {
  readonly share?: number | null;
}

/** Normal distributions of logits. */
interface GivenPopulation {
  /** One for all cultures, or one each. */
  readonly abilityLocation?: number | readonly number[] | null;
  readonly abilityScale?: number | null;
  readonly biasLocation?: number | null;
  readonly biasLocationByLabel?: ByLabel | null;
  readonly biasScale?: number | null;
  readonly guessRateLocation?: number | null;
  readonly guessRateScale?: number | null;
  readonly difficultyScale?: number | null;
}

/** Checked parameters, and what messages call their source. */
export interface LoadedParameters extends GivenParameters {
  readonly name: string;
}

/** The fields that can be lists, by what they run over. */
export const LISTS = {
  respondents: ['respondents', 'ability', 'bias', 'biasByLabel', 'guessRate', 'culture'],
  items: ['items', 'difficulty', 'key', 'choices'],
} as const;

const EXAMPLE = '{"ability": [0.9, 0.6, 0.3], "bias": 0.5, "key": [1, 0, null, 1]}';

const PROBABILITY: Rule = [
  (value) => value === null || (typeof value === 'number' && value >= 0 && value <= 1),
  'a number from 0 to 1',
];

/** At 0 or 1, eq. 7 would be 0 / 0 for a respondent whose ability was the same. */
const INNER_PROBABILITY: Rule = [
  (value) => PROBABILITY[0](value) && value !== 0 && value !== 1,
  'a number above 0 and under 1',
];

const ID: Rule = [TEXT[0], 'an id, in quotes'];

/** Printed to two decimals, chances can be this far from adding up to 1. */
export const ROUNDING = 0.02;

/** Further out, a logit's probability is 0 or 1 but for rounding. */
const LARGEST_LOGIT = 30;

const isLogit = (value: unknown): boolean =>
  typeof value === 'number' && Math.abs(value) <= LARGEST_LOGIT;
const [isLabel] = wholeNumber(0, MOST_LABELS - 1);

const LOCATION = orNull([isLogit, `a number from -${LARGEST_LOGIT} to ${LARGEST_LOGIT}`]);
const SCALE = orNull([
  (value) => isLogit(value) && (value as number) >= 0,
  `a number from 0 to ${LARGEST_LOGIT}`,
]);
const CHANCES = orNull([
  (value) =>
    isListOf((chance) => chance !== null && PROBABILITY[0](chance), 2, MOST_LABELS)(value) &&
    Math.abs((value as number[]).reduce((sum, chance) => sum + chance) - 1) <= ROUNDING,
  'a list of a chance for each label, which add up to 1',
]);

/** For a list, the rule of each entry. */
const KEY_RULES: Rules<GivenKey> = {
  difficulty: INNER_PROBABILITY,
  key: orNull([isLabel, '1 for Yes or 0 for No, or with multiple choice a label from 0']),
};

const CULTURE_RULES: Rules<GivenCulture> = { share: PROBABILITY, ...KEY_RULES };

const POPULATION_RULES: Rules<GivenPopulation> = {
  abilityLocation: [
    (value) => LOCATION[0](value) || isListOf(isLogit)(value),
    `${LOCATION[1]}, or a list of them`,
  ],
  abilityScale: SCALE,
  biasLocation: LOCATION,
  biasLocationByLabel: orNull([
    isListOf(isLogit, 2, MOST_LABELS),
    `a list with ${LOCATION[1]} for each label`,
  ]),
  biasScale: SCALE,
  guessRateLocation: LOCATION,
  guessRateScale: SCALE,
  difficultyScale: SCALE,
};

const RULES: Rules<GivenParameters> = {
  model: MODEL_RULES.model,
  labels: orNull(wholeNumber(2, MOST_LABELS)),
  dontKnow: orNull([(value) => TEXT[0](value) && MEANING_RULES.dontKnow[0](value), 'some text']),
  baseRate: orNull(FIXED_PROBABILITY),
  baseRateByLabel: CHANCES,
  respondents: ID,
  ability: PROBABILITY,
  bias: PROBABILITY,
  biasByLabel: CHANCES,
  guessRate: PROBABILITY,
  culture: orNull(wholeNumber(1, MOST_GROUPS)),
  items: ID,
  ...KEY_RULES,
  choices: orNull([
    (value) => isListOf(isLabel)(value) && new Set(value as number[]).size > 1,
    'a list of two labels or more, such as [0, 2]',
  ]),
  cultures: orNull([
    isListOf(isRecord, 1, MOST_GROUPS),
    `a list of up to ${MOST_GROUPS} objects, such as {"share": 0.3}`,
  ]),
  population: orNull([isRecord, 'an object, such as {"abilityScale": 0.5}']),
};

function orNull([test, expected]: Rule): Rule {
  return [(value) => value === null || test(value), expected];
}

/** Whether a field holds a value for each respondent or item, and not one for them all. */
export function isListOfUnits(field: string, value: unknown): value is unknown[] {
  return (
    Array.isArray(value) &&
    Object.values<readonly string[]>(LISTS).some((fields) => fields.includes(field)) &&
    !(field === 'biasByLabel' && typeof value[0] === 'number')
  );
}

/** @param source A path, the parameters, or a result of `fit` or `simulate`. */
export async function loadParameters(
  source: string | object,
  signal?: AbortSignal,
): Promise<LoadedParameters> {
  const name = typeof source === 'string' ? displayName(source) : '--parameters';
  const document = typeof source === 'string' ? await readFile(source, signal) : source;
  if (!isRecord(document)) throw new InputError(`${name} must hold an object, like ${EXAMPLE}.`);
  const fields = 'formatVersion' in document ? fieldsOfResult(document, name) : document;
  checkFields(fields, RULES, name);
  const given: GivenParameters = fields;
  given.cultures?.forEach((culture, index) => {
    checkFields(culture, CULTURE_RULES, `${name}, culture ${index + 1}`);
  });
  checkFields(given.population ?? {}, POPULATION_RULES, `${name}, "population"`);
  return { ...given, name };
}

async function readFile(path: string, signal?: AbortSignal): Promise<unknown> {
  const { readJsonDocument } = await import('../../data/formats/json-document.js');
  return readJsonDocument(path, EXAMPLE, signal);
}

function checkFields(fields: object, rules: Readonly<Record<string, Rule>>, name: string): void {
  for (const [field, given] of Object.entries(fields)) {
    if (given === undefined) continue;
    if (!Object.hasOwn(rules, field))
      throw new InputError(
        `${name} has a field ${quote(field)}. The fields are: ${Object.keys(rules).join(', ')}.`,
      );
    const [test, expected] = rules[field];
    const refusal = (what: string, value: unknown, remedy = expected): InputError =>
      new InputError(`${name}: ${what} is ${shown(value)}. It must be ${remedy}.`);

    if (isListOfUnits(field, given)) {
      const wrong = given.findIndex((value) => !test(value));
      if (wrong >= 0) throw refusal(`entry ${wrong + 1} of "${field}"`, given[wrong]);
    } else if (field in LISTS) throw refusal(`"${field}"`, given, 'a list of ids');
    else if (!test(given)) throw refusal(`"${field}"`, given);
  }
}

function shown(value: unknown): string {
  if (typeof value === 'string') return quote(value);
  if (Array.isArray(value)) return 'a list';
  return isObject(value) ? 'an object' : String(value);
}
