import { InputError } from '../platform/errors.js';
import {
  BOOLEAN,
  checkOptions,
  flagOf,
  isListOf,
  isRecord,
  oneOf,
  SIGNAL,
  TEXT,
  type Rule,
  type Rules,
  type Test,
} from '../platform/option-rules.js';
import type { AnswerSource } from './answers.js';
import { quote } from './phrases.js';
import { missingKeys, valueKey } from './values.js';

export const LAYOUTS = ['wide', 'long'] as const;
export const BLANK_MEANINGS = ['missing', 'no', 'last'] as const;
export const RANKING_FORMS = ['ranks', 'order'] as const;
export const DUPLICATE_RULES = ['first', 'last', 'all', 'error'] as const;

/** A column's name, or its position counting from 1. */
type Column = string | number;
type Value = string | number | boolean;

/** `seen`, a file of items and labels, or item ids to their labels. */
export type ChoiceSource = string | Readonly<Record<string, readonly Value[]>>;

/** Columns; or by name, a value for each respondent. */
type Traits = readonly Column[] | Readonly<Record<string, readonly (Value | null)[]>>;

/** What the responses mean. Unlike the rest of `ReadOptions`, these suit a matrix too. */
export interface MeaningOptions {
  /** Each different value is a label, up to 32, and none of them is Yes. */
  readonly multipleChoice?: boolean;
  /** The labels are levels: numbers, a usual wording, or else those of this list, lowest first. */
  readonly ordinal?: boolean | readonly Value[];
  /** The responses are numbers, with either decimal mark. */
  readonly continuous?: boolean;
  /** The responses are rankings: `ranks` under the items, 1 first, or items in `order`. With `true`, it is detected. */
  readonly ranked?: boolean | (typeof RANKING_FORMS)[number];
  /** The labels that each item offers; `seen` takes those that it received. Default: all. */
  readonly choices?: ChoiceSource;
  /** A test's right answers: a file (item, answer), or item ids to them. Each choice is then marked 1 or 0. */
  readonly key?: AnswerSource;
  /** The response that means "did not know, and did not guess". */
  readonly dontKnow?: Value;
  /** The column that names each respondent's culture, or a list with a value for each respondent. */
  readonly group?: Column | readonly Value[];
  /** Numbers and categories that ability is regressed on. `sex=female` names the category to compare with. */
  readonly covariates?: Traits;
  /** Columns that the result carries for each respondent. */
  readonly keep?: Traits;
}

/** How to read responses. Most files need none of these. */
export interface ReadOptions extends MeaningOptions {
  /** `wide` has a row for each respondent; `long` a row for each response. Default: detected. */
  readonly layout?: (typeof LAYOUTS)[number];
  /** The file is wide, with a row for each item and a column for each respondent. */
  readonly transpose?: boolean;
  /** Whether the table starts with the names of its columns. Default: detected. */
  readonly header?: boolean;
  /** The sheet of a workbook, by name or position. Default: the one that holds the responses. */
  readonly sheet?: string | number;
  /** Wide files: the column that names each row. Default: detected, else rows are numbered. */
  readonly id?: Column;
  /** Wide files: the columns of responses, as columns, ranges (`Q1:Q20`) or globs (`Q*`). */
  readonly items?: readonly Column[];
  /** Wide files: the column that says how many respondents each row stands for. */
  readonly count?: Column;
  /** Respondents to leave out, such as a row that is the answer key. */
  readonly exclude?: readonly Value[];
  /** Ids and responses that are real, though they look like an answer key or a code for missing. */
  readonly include?: readonly Value[];
  /** Keeps the rows in which every named column has the given value, or one of the values. */
  readonly where?: Readonly<Record<string, Value | readonly Value[]>>;
  /** Long files: the respondent, item and response columns. `a+b` makes one id of two columns. */
  readonly columns?: readonly Column[];
  /** The values that count as Yes. Every other response counts as No. */
  readonly yes?: readonly Value[];
  /** Codes for a missing response, besides a blank, `NA`, `N/A`, `NaN`, `null` and `.`. */
  readonly missing?: readonly Value[];
  /** What a blank cell means: `no` suits checkboxes, and `last` rankings of the top few. Default: `missing`. */
  readonly blankIs?: (typeof BLANK_MEANINGS)[number];
  /** Which to keep of a respondent's several responses to an item. Default: `first`. */
  readonly duplicates?: (typeof DUPLICATE_RULES)[number];
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

/** What the model tells the reader. */
export interface Purpose {
  /** Respondents who share a key agree, which shows on which side of a table they are. Default: `true`. */
  readonly hasKey?: boolean;
  /** They are a test's, so a third value suggests that they have yet to be marked. */
  readonly areMarks?: boolean;
  /** The model takes no levels or numbers, so wordings and decimals are not read as those. */
  readonly isYesNo?: boolean;
  /** Each item may have labels of its own, so a column that shares none is an item too. */
  readonly hasOwnChoices?: boolean;
  /** Values that are labels, however few of them the table shows. */
  readonly labels?: readonly string[];
  /** The responses follow those of a saved run, which has settled the labels. They may use only one. */
  readonly areFurther?: boolean;
  /** That run's columns. Any of its covariates that the table has are among the `otherColumns`. */
  readonly ofRun?: Record<'covariates' | 'items', readonly string[]>;
}

const isValue: Test = (value) => ['string', 'number', 'boolean'].includes(typeof value);
const isColumn: Test = (value) => typeof value === 'string' || Number.isInteger(value);
const isValues = isListOf((value) => value === null || isValue(value));

const TRAITS: Rule = [
  (traits) =>
    isListOf(isColumn)(traits) || (isRecord(traits) && Object.values(traits).every(isValues)),
  'a list of columns, or an object with a value for each respondent, such as { age: [31, 45] }',
];

export const MEANING_RULES: Rules<MeaningOptions> = {
  multipleChoice: BOOLEAN,
  ordinal: [
    (value) => BOOLEAN[0](value) || isListOf(isValue, 2)(value),
    'true, or a list of levels, lowest first',
  ],
  continuous: BOOLEAN,
  ranked: [
    (value) => BOOLEAN[0](value) || oneOf(RANKING_FORMS)[0](value),
    'true, "ranks" or "order"',
  ],
  covariates: TRAITS,
  keep: TRAITS,
  choices: [
    (choices) =>
      TEXT[0](choices) || (isRecord(choices) && Object.values(choices).every(isListOf(isValue))),
    '"seen", a file, or an object of items and their labels, such as { q1: ["a", "b"] }',
  ],
  key: [
    (key) => TEXT[0](key) || isRecord(key) || key instanceof Map,
    'a file, or an object of items and their answers, such as { q1: "b" }',
  ],
  dontKnow: [(value) => isValue(value) && valueKey(value as Value) !== '', 'a value'],
  group: [
    (group) => isColumn(group) || isValues(group),
    "a column's name or position, or a list with a value for each respondent",
  ],
};

export const READ_RULES: Rules<ReadOptions> = {
  ...MEANING_RULES,
  layout: oneOf(LAYOUTS),
  transpose: BOOLEAN,
  header: BOOLEAN,
  sheet: [isColumn, "a sheet's name or position"],
  id: [isColumn, "a column's name or position"],
  items: [isListOf(isColumn), 'a list of columns, ranges or globs'],
  count: [isColumn, "a column's name or position"],
  exclude: [isListOf(isValue, 0), 'a list of ids'],
  include: [isListOf(isValue, 0), 'a list of ids or values'],
  where: [
    (where) => isRecord(where) && Object.values(where).flat().every(isValue),
    'an object of columns and their values, such as { Finished: true }',
  ],
  columns: [isListOf(isColumn, 3, 3), 'a list of three columns: respondent, item, response'],
  yes: [isListOf(isValue), 'a list of values'],
  missing: [isListOf(isValue, 0), 'a list of values'],
  blankIs: oneOf(BLANK_MEANINGS),
  duplicates: oneOf(DUPLICATE_RULES),
  signal: SIGNAL,
};

/** Other keys pass, so that a command can hand over all of its options. */
export function checkReadOptions(options: ReadOptions): void {
  checkOptions(options, READ_RULES);
  const [wide, long] = [flagForWide(options), flagForLong(options)];
  if (wide && long)
    throw new InputError(`${wide} is for wide files, and ${long} for long ones. Drop one of them.`);
  refuseContraryMeanings(options);
}

/** Levels are read as choices, and then put in order; and so is what a key then marks. */
export function asChoices<Options extends MeaningOptions>(options: Options): Options {
  return options.ordinal || options.key ? { ...options, multipleChoice: true } : options;
}

/** Whether each cell is one number. */
export function holdsNumbers({ continuous = false, ranked = false }: MeaningOptions): boolean {
  return continuous || (ranked !== false && ranked !== 'order');
}

function refuseContraryMeanings(options: ReadOptions): void {
  const { multipleChoice, dontKnow } = asChoices(options);
  const besideKey = (['yes', 'ordinal', 'continuous', 'dontKnow'] as const).find(
    (name) => options.key && (options[name] ?? false) !== false,
  );
  if (besideKey)
    throw new InputError(
      `--key marks each choice right or wrong, which leaves nothing for ${flagOf(besideKey)}. Drop one of them.`,
    );
  const forYesNo = options.yes
    ? '--yes'
    : options.blankIs === 'no' && !options.key && '--blank-is no';
  const forLabels = (['ordinal', 'multipleChoice', 'dontKnow'] as const).find(
    (name) => (options[name] ?? false) !== false,
  );
  if ((options.continuous || options.ranked) && (forYesNo || forLabels))
    throw new InputError(
      `${forLabels ? flagOf(forLabels) : forYesNo} is for labels, and the responses are ${options.ranked ? 'rankings' : 'numbers'}. Drop it.`,
    );
  if (options.continuous && options.ranked)
    throw new InputError('The responses are --continuous or --ranked, not both. Drop one of them.');
  if (options.blankIs === 'last' && !options.ranked)
    throw new InputError('--blank-is last is for rankings. Add --ranked, or drop it.');
  if (multipleChoice && forYesNo)
    throw new InputError(
      `${forYesNo} is for yes/no responses, and ${options.ordinal ? '--ordinal' : '--multiple-choice'} has no Yes or No. Drop one of them.`,
    );
  if (options.choices !== undefined && !multipleChoice)
    throw new InputError('--choices is for multiple choice. Add --multiple-choice, or drop it.');
  if (options.transpose && groupColumn(options) !== undefined)
    throw new InputError(
      '--group names a column, but under --transpose each column is a respondent. Write the file with a row for each respondent or response.',
    );
  if (options.transpose && options.count !== undefined)
    throw new InputError(
      '--count is for rows of respondents, and under --transpose each row is an item. Drop one of them.',
    );
  if (dontKnow === undefined) return;
  const rival = (['yes', 'missing'] as const).find((option) =>
    options[option]?.map(valueKey).includes(valueKey(dontKnow)),
  );
  if (rival)
    throw new InputError(
      `--dont-know and --${rival} both name ${quote(String(dontKnow))}. Drop it from one of them.`,
    );
}

/** The keys of the cells that give no label: the missing, and "don't know". */
export function unlabelledKeys({ missing = [], dontKnow = '' }: ReadOptions): Set<string> {
  return missingKeys([...missing, dontKnow]);
}

export function groupColumn({ group }: MeaningOptions): Column | undefined {
  return typeof group === 'object' ? undefined : group;
}

/** A flag among the options that only a wide file can take. */
export function flagForWide(options: ReadOptions): string | null {
  if (options.layout === 'wide') return '--layout wide';
  if (options.transpose) return '--transpose';
  if (options.items) return '--items';
  if (options.count !== undefined) return '--count';
  return options.id === undefined ? null : '--id';
}

/** A flag among the options that only a long file can take. */
export function flagForLong(options: ReadOptions): string | null {
  if (options.layout === 'long') return '--layout long';
  return options.columns ? '--columns' : null;
}
