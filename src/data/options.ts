import { InputError } from '../platform/errors.js';
import {
  BOOLEAN,
  checkOptions,
  isListOf,
  isObject,
  oneOf,
  SIGNAL,
  type Rules,
  type Test,
} from '../platform/option-rules.js';

export const LAYOUTS = ['wide', 'long'] as const;
export const BLANK_MEANINGS = ['missing', 'no'] as const;
export const DUPLICATE_RULES = ['first', 'last', 'all', 'error'] as const;

/** A column's name, or its position counting from 1. */
type Column = string | number;
type Value = string | number | boolean;

/** How to read responses. Most files need none of these. */
export interface ReadOptions {
  /** `wide` has a row for each respondent; `long` a row for each response. Default: detected. */
  readonly layout?: (typeof LAYOUTS)[number];
  /** The file is wide, with a row for each item and a column for each respondent. */
  readonly transpose?: boolean;
  /** Whether the table starts with the names of its columns. Default: detected. */
  readonly header?: boolean;
  /** The sheet of a workbook, by name or position. Default: the first that holds a table. */
  readonly sheet?: string | number;
  /** Wide files: the column that names each row. Default: detected, else rows are numbered. */
  readonly id?: Column;
  /** Wide files: the columns of responses, as columns, ranges (`Q1:Q20`) or globs (`Q*`). */
  readonly items?: readonly Column[];
  /** Keeps the rows in which every named column has the given value, or one of the values. */
  readonly where?: Readonly<Record<string, Value | readonly Value[]>>;
  /** Long files: the respondent, item and response columns. `a+b` makes one id of two columns. */
  readonly columns?: readonly Column[];
  /** The values that count as Yes. Every other response counts as No. */
  readonly yes?: readonly Value[];
  /** Codes for a missing response, besides a blank, `NA`, `N/A`, `NaN`, `null` and `.`. */
  readonly missing?: readonly Value[];
  /** What a blank cell means: `no` suits checkboxes. Default: `missing`. */
  readonly blankIs?: (typeof BLANK_MEANINGS)[number];
  /** Which to keep of a respondent's several responses to an item. Default: `first`. */
  readonly duplicates?: (typeof DUPLICATE_RULES)[number];
  /** Stops the reading, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
}

const isValue: Test = (value) => ['string', 'number', 'boolean'].includes(typeof value);
const isColumn: Test = (value) => typeof value === 'string' || Number.isInteger(value);

export const READ_RULES: Rules<ReadOptions> = {
  layout: oneOf(LAYOUTS),
  transpose: BOOLEAN,
  header: BOOLEAN,
  sheet: [isColumn, "a sheet's name or position"],
  id: [isColumn, "a column's name or position"],
  items: [isListOf(isColumn), 'a list of columns, ranges or globs'],
  where: [
    (where) => isObject(where) && Object.values(where).flat().every(isValue),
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
}

/** A flag among the options that only a wide file can take. */
export function flagForWide(options: ReadOptions): string | null {
  if (options.layout === 'wide') return '--layout wide';
  if (options.transpose) return '--transpose';
  if (options.items) return '--items';
  return options.id === undefined ? null : '--id';
}

/** A flag among the options that only a long file can take. */
export function flagForLong(options: ReadOptions): string | null {
  if (options.layout === 'long') return '--layout long';
  return options.columns ? '--columns' : null;
}
