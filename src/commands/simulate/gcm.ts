/** The General Condorcet Model's own options, and its own names for what is given. */
import { MEANING_RULES } from '../../data/options.js';
import { counted, quote } from '../../data/phrases.js';
import { MOST_GROUPS } from '../../data/responses.js';
import { poleOf, valueKey } from '../../data/values.js';
import { parametersOf } from '../../model/point.js';
import { refuseUnsupported } from '../../models/extended/unsupported.js';
import type { GcmName } from '../../models/gcm/specification.js';
import { PROBABILITY, specify } from '../../options/model.js';
import { InputError } from '../../platform/errors.js';
import {
  BOOLEAN,
  isListOf,
  isPositive,
  isRecord,
  TEXT,
  wholeNumber,
  type Rule,
} from '../../platform/option-rules.js';
import { gcmGraph } from './gcm-graph.js';
import { Given, type Fields } from './given.js';
import { isListOfUnits, ROUNDING, type Entry } from './known-values.js';
import type { ModelSimulateOptions as Options } from './options.js';
import {
  agreed,
  COMMON_FIELDS,
  LABELS,
  questionnaireOf,
  type Setting,
  type Side,
} from './setting.js';

const OF_RESPONDENTS = ['ability', 'bias', 'biasByLabel', 'guessRate', 'culture'];
const OF_ITEMS = ['difficulty', 'key'];
const OF_POPULATION = [
  ...['abilityLocation', 'abilityScale', 'biasLocation', 'biasLocationByLabel', 'biasScale'],
  ...['biasSlope', 'guessRateLocation', 'guessRateScale', 'difficultyScale'],
];
const FIELDS = [
  ...[...COMMON_FIELDS, 'dontKnow', 'baseRate', 'baseRateByLabel'],
  ...[...OF_RESPONDENTS, ...OF_ITEMS, 'cultures', 'population'],
];

export const DONT_KNOW: Rule = [
  (value) => TEXT[0](value) && MEANING_RULES.dontKnow[0](value),
  'some text',
];

/** At 0 or 1, eq. 7 would be 0 / 0 for a respondent whose ability was the same. */
const DIFFICULTY: Rule = [
  (value) => isPositive(value) && value < 1,
  'a number above 0 and under 1',
];

function culturesIn(given: Given): Fields[] | undefined {
  const expected = `a list of up to ${MOST_GROUPS} objects, such as {"share": 0.3}`;
  const cultures = given.read('cultures', [isListOf(isRecord, 1, MOST_GROUPS), expected]) as
    Fields[] | undefined;
  cultures?.forEach((own, index) => {
    new Given(`${given.name}, culture ${index + 1}`, own).refuseOthers(['share', ...OF_ITEMS]);
  });
  return cultures;
}

/** The lists that set a side's size. */
export function gcmLists(given: Given, side: Side): [string, unknown][] {
  const owners = [given.fields, ...(side === 'items' ? (culturesIn(given) ?? []) : [])];
  return owners.flatMap((owner, culture) =>
    (side === 'items' ? OF_ITEMS : OF_RESPONDENTS)
      .filter((field) => isListOfUnits(owner[field], field === 'biasByLabel'))
      .map((field): [string, unknown] => [
        `"${field}"${culture > 0 ? ` of culture ${culture}` : ''}`,
        owner[field],
      ]),
  );
}

export async function gcmSetting(
  name: GcmName,
  given: Given,
  options: Options,
  size: Record<Side, number>,
): Promise<Setting> {
  given.refuseOthers(FIELDS);
  const population = given.read('population', [
    isRecord,
    'an object, such as {"abilityScale": 0.5}',
  ]) as Fields | undefined;
  // A result also has the correlation, which follows from the slope.
  const isDerived =
    population?.abilityBiasCorrelation === null || typeof population?.biasSlope === 'number';
  const allowed = [...OF_POPULATION, ...(isDerived ? ['abilityBiasCorrelation'] : [])];
  new Given(`${given.name}, "population"`, population ?? {}).refuseOthers(allowed);
  const stated = agreed(given, 'labels', options.labels, LABELS);
  const multipleChoice = options.multipleChoice ?? stated !== undefined;
  if (!multipleChoice && stated !== undefined)
    throw new InputError('labels is for multiple choice, so drop multipleChoice: false.');
  const cultures =
    agreed(given, 'cultures', options.cultures, LABELS, culturesIn(given)?.length) ??
    (options.group ? 2 : 1);
  if (options.group !== undefined && cultures === 1)
    throw new InputError(
      '--group writes who is of which culture, so it needs --cultures 2 or more.',
    );

  const labels = stated ?? (multipleChoice ? 4 : 2);
  const dontKnow = agreed(given, 'dontKnow', options.dontKnow, DONT_KNOW);
  const questionnaire = {
    ...(await questionnaireOf(given, size, labels, options.signal)),
    multipleChoice,
    dontKnow,
  };
  const key = valueKey(dontKnow ?? '?');
  if (questionnaire.labels.includes(key) || (!multipleChoice && poleOf(key) !== undefined))
    throw new InputError(
      `--dont-know ${quote(dontKnow ?? '')} would be read as an answer. Use a value such as "?".`,
    );

  const { baseRate, ...rest } = given.fields;
  const fields: Fields = { ...rest, ...population };
  for (const [field, value] of Object.entries({ ...fields, baseRate })) {
    if ([value].flat(2).every((each) => typeof each !== 'number')) continue;
    if (multipleChoice && ['baseRate', 'bias', 'biasLocation'].includes(field))
      throw new InputError(
        `${given.name} gives "${field}", which is that of Yes. For multiple choice, add "ByLabel" to its name, and give a list.`,
      );
    if (!multipleChoice && /ByLabel$|^choices$/.test(field))
      throw new InputError(
        `${given.name} gives "${field}", which is for multiple choice. Add --labels.`,
      );
  }
  const isDrawn = options.baseRate === 'learn' || options.baseRatePrior !== undefined;
  if (multipleChoice && !isDrawn)
    fields.baseRateByLabel ??= new Array<number>(labels).fill(1 / labels);
  const specification = {
    ...specify({ ...options, model: name, baseRate: baseRateOf(given, options, multipleChoice) }),
    cultures,
    multipleChoice,
    hierarchical:
      agreed(given, 'hierarchical', options.hierarchical, BOOLEAN, population && true) ?? false,
    isCorrelated: typeof population?.biasSlope === 'number',
  };
  refuseUnsupported(specification, questionnaire);
  if (questionnaire.choices && [fields.baseRateByLabel].flat().includes(0))
    throw new InputError(
      `${given.name} has 0 in "baseRateByLabel", so an item with "choices" might have no possible key. Make it above 0.`,
    );

  const graph = gcmGraph(specification, questionnaire);
  const variables = parametersOf(graph).map((quantity) => quantity.name);
  const entries = entriesOf(given, fields, cultures, labels).filter(
    ({ variable, field, value }) => {
      if (variables.includes(variable)) return true;
      const isAsFixed = (each: unknown): boolean =>
        each === null || each === { bias: 0.5, difficulty: 0.5, culture: 0, share: 1 }[variable];
      if ([value].flat().every(isAsFixed)) return false;
      const reason = variable.startsWith('guessRate')
        ? 'needs --dont-know'
        : `${name} fixes. Leave it out, or use another --model`;
      throw new InputError(`${given.name} gives ${field}, which ${reason}.`);
    },
  );
  return { specification, questionnaire, graph, entries };
}

/** That of Yes is part of the model. Those of several labels are variables, and may be given. */
function baseRateOf(
  given: Given,
  { baseRate, baseRatePrior }: Options,
  multipleChoice: boolean,
): 'learn' | number {
  if (multipleChoice && typeof baseRate === 'number')
    throw new InputError(
      '--base-rate gives the share of Yes, and multiple choice has no Yes. Give "baseRateByLabel" in --parameters.',
    );
  const stated = multipleChoice
    ? given.fields.baseRateByLabel
    : given.read('baseRate', PROBABILITY);
  const asked = baseRate ?? (baseRatePrior && 'learn');
  if (asked !== undefined && asked !== (stated ?? asked))
    throw new InputError(
      `${given.name} gives the base rate, so drop --base-rate${baseRate ? '' : '-prior'}.`,
    );
  return multipleChoice ? 'learn' : (asked ?? (stated as number | undefined) ?? 0.5);
}

function entriesOf(given: Given, fields: Fields, cultures: number, labels: number): Entry[] {
  const own = Array.from({ length: cultures }, (_, culture) => culturesIn(given)?.[culture] ?? {});
  const rules: Record<string, Rule> = {
    difficulty: DIFFICULTY,
    key: [wholeNumber(0, labels - 1)[0], `a label, and the labels are 0 to ${labels - 1}`],
  };
  const ofItems = own.flatMap((culture, row) =>
    OF_ITEMS.flatMap((variable) => [
      { variable, row, rule: rules[variable], field: `"${variable}"`, value: fields[variable] },
      {
        variable,
        row,
        rule: rules[variable],
        field: `"${variable}" of culture ${row + 1}`,
        value: culture[variable],
      },
    ]),
  );
  const others = [...OF_RESPONDENTS, ...OF_POPULATION, 'baseRateByLabel'].map((field) => ({
    variable: field.replace('ByLabel', ''),
    field: `"${field}"`,
    value: field === 'culture' ? fromZero(given, cultures) : fields[field],
  }));
  const shares = { variable: 'share', field: '"share"', value: sharesOf(given, own) };
  return [...others, ...ofItems, shares].filter(
    ({ value }) => value !== undefined && value !== null,
  );
}

function fromZero(given: Given, cultures: number): unknown {
  const { culture = null } = given.fields;
  const rule: Rule = [
    wholeNumber(1, cultures)[0],
    `from 1 to ${cultures}, in a model of ${counted(cultures, 'culture')}`,
  ];
  const shifted = (own: unknown): number | null => {
    if (own !== null) given.require('"culture"', own, rule);
    return own === null ? null : (own as number) - 1;
  };
  return Array.isArray(culture) ? culture.map(shifted) : shifted(culture);
}

/** Cultures without a share divide equally what the others leave. */
function sharesOf(given: Given, cultures: readonly Fields[]): unknown[] {
  const shares = cultures.map(({ share = null }) => share);
  const left = shares.reduce<number>((rest, share) => rest - Number(share), 1);
  const open = shares.filter((share) => share === null).length;
  if (left < -ROUNDING || (open === 0 && left > ROUNDING))
    throw new InputError(
      `${given.name} has shares that do not add up to 1. Correct them, or leave one out to take the rest.`,
    );
  return shares.map((share) => share ?? Math.max(0, left) / open);
}
