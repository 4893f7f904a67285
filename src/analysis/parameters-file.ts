/** Reads and checks what `simulate --parameters` gives. */
import { quote } from '../data/phrases.js';
import { NO, YES } from '../data/responses.js';
import type { GcmName } from '../models/gcm/specification.js';
import { InputError } from '../platform/errors.js';
import { displayName } from '../platform/files.js';
import { isObject, TEXT, type Rule, type Rules } from '../platform/option-rules.js';
import { MODEL_RULES } from './model-options.js';

/** One value for all, or one each, in order. What is `null`, or past the list's end, is drawn. */
export type GivenValues = number | readonly (number | null)[] | null;

/** True values to simulate from. Whatever is left out is drawn from its prior. */
export interface GivenParameters {
  readonly model?: GcmName;
  readonly baseRate?: number | null;
  /** Their ids. */
  readonly respondents?: readonly string[];
  readonly ability?: GivenValues;
  readonly bias?: GivenValues;
  /** Their ids. */
  readonly items?: readonly string[];
  readonly difficulty?: GivenValues;
  /** 1 for Yes and 0 for No. */
  readonly key?: GivenValues;
}

/** Checked parameters, and what messages call their source. */
export interface LoadedParameters extends GivenParameters {
  readonly name: string;
}

/** The fields that can be lists, by what they run over. */
export const LISTS = {
  respondents: ['respondents', 'ability', 'bias'],
  items: ['items', 'difficulty', 'key'],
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

/** For a list, the rule of each entry. */
const RULES: Rules<GivenParameters> = {
  model: MODEL_RULES.model,
  baseRate: [
    (value) => value === null || (value !== 'learn' && MODEL_RULES.baseRate[0](value)),
    INNER_PROBABILITY[1],
  ],
  respondents: ID,
  ability: PROBABILITY,
  bias: PROBABILITY,
  items: ID,
  difficulty: INNER_PROBABILITY,
  key: [(value) => value === null || value === NO || value === YES, '1 for Yes or 0 for No'],
};

type Fields = Partial<Record<string, unknown>>;

/** @param source A path, the parameters, or a result of `fit` or `simulate`. */
export async function loadParameters(
  source: string | object,
  signal?: AbortSignal,
): Promise<LoadedParameters> {
  const name = typeof source === 'string' ? displayName(source) : '--parameters';
  const document = typeof source === 'string' ? await readFile(source, signal) : source;
  if (!isObject(document) || Symbol.iterator in document)
    throw new InputError(`${name} must hold an object, like ${EXAMPLE}.`);
  const fields = 'formatVersion' in document ? fieldsOfResult(document, name) : document;
  checkFields(fields, name);
  return { ...fields, name };
}

async function readFile(path: string, signal?: AbortSignal): Promise<unknown> {
  const { readJsonDocument } = await import('../data/formats/json-document.js');
  return readJsonDocument(path, EXAMPLE, signal);
}

/** A fit gives its posterior means and its most probable key. */
function fieldsOfResult(result: Fields, name: string): Fields {
  const member = (record: unknown, field: string): unknown =>
    (isObject(record) ? (record as Fields)[field] : null) ?? null;
  const valueOf = (value: unknown): unknown => member(value, 'mean') ?? value;
  const column = (side: keyof typeof LISTS, field: string): unknown[] => {
    const records = result[side];
    if (Array.isArray(records)) return records.map((record) => valueOf(member(record, field)));
    throw new InputError(`${name} has no list of ${side}. Give the --json of fit or simulate.`);
  };
  const labels = member(result.data, 'labels');
  const codeOf = (answer: unknown): unknown =>
    Array.isArray(labels) && labels.includes(answer) ? labels.indexOf(answer) : answer;
  return {
    model: result.model,
    baseRate: valueOf(result.baseRate),
    respondents: column('respondents', 'id'),
    ability: column('respondents', 'ability'),
    bias: column('respondents', 'bias'),
    items: column('items', 'id'),
    difficulty: column('items', 'difficulty'),
    key: column('items', 'answer').map(codeOf),
  };
}

function checkFields(fields: Fields, name: string): asserts fields is Fields & GivenParameters {
  for (const [field, given] of Object.entries(fields)) {
    if (given === undefined) continue;
    if (!Object.hasOwn(RULES, field))
      throw new InputError(
        `${name} has a field ${quote(field)}. The fields are: ${Object.keys(RULES).join(', ')}.`,
      );
    const [test, expected] = RULES[field as keyof GivenParameters];
    const refusal = (what: string, value: unknown, remedy = expected): InputError =>
      new InputError(`${name}: ${what} is ${shown(value)}. It must be ${remedy}.`);

    if (
      Array.isArray(given) &&
      Object.values(LISTS)
        .flat()
        .some((list) => list === field)
    ) {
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
