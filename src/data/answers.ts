/** Files of items and their answers, such as those of `--truth` and `--known`. */
import { InputError, type Warning } from '../platform/errors.js';
import { loadTable } from './formats/load.js';
import { levelValues } from './levels.js';
import { idLookup } from './matching.js';
import { isNumber, LARGEST_NUMBER } from './numbers.js';
import { counted, quote, quoteSome } from './phrases.js';
import { choicesOf, hasNumbers, NO, offers, YES, type Responses } from './responses.js';
import { Grid, type Header, TOP_ROWS } from './tables/grid.js';
import { columnsFor, isIndex, namesAnswers } from './tables/names.js';
import { Table } from './tables/table.js';
import { missingKeys, poleOf, sameMeaning, valueKey } from './values.js';

/** In the place of an item that the file has no answer for. */
export const NO_ANSWER = -1;

const ANSWER_NAMES = /^((true|correct|known|gold|ground)[ _-]?)?(truth|answer|label|key|gold)$/i;
/** Beside a column with such a name, a plain "answer" or "label" is someone's response. */
const TRUTH_NAMES = /true|truth|correct|known|gold|key/i;

export interface AnswerOptions {
  /** Told of items that the responses don't have. Without it, they are an error. */
  readonly onWarning?: (warning: Warning) => void;
  /** Whatever `onWarning` is, such items are passed over in silence, or are an error. */
  readonly ofOtherItems?: 'pass' | 'refuse';
  /** It stands for an answer that is none of the labels. Without it, that is an error. */
  readonly unseenLabel?: number | undefined;
  readonly signal?: AbortSignal;
}

type Lookup<Value = number> = (text: string) => Value | undefined;

/** A file of items and answers, or item ids to labels. */
export type AnswerSource =
  string | Readonly<Record<string, Answer>> | ReadonlyMap<string | number, Answer>;

type Answer = string | number | boolean | null;

/** An item and its answer as they were written, and where. */
interface Entry {
  readonly id: string;
  readonly answer: string;
  readonly place: (of: 'entry' | 'answer') => string;
}

/** As `readAnswers`, from either kind of source. Messages call an object by its `option`. */
export async function loadAnswers(
  source: AnswerSource,
  option: string,
  responses: Responses,
  options: AnswerOptions = {},
): Promise<Int8Array> {
  return Int8Array.from(
    await loadValues(source, option, responses, options),
    (label) => label ?? NO_ANSWER,
  );
}

/** @returns For each item of the responses, the index of its label, or `NO_ANSWER`. */
export function readAnswers(
  path: string,
  responses: Responses,
  options: AnswerOptions = {},
): Promise<Int8Array> {
  return loadAnswers(path, path, responses, options);
}

/**
 * @param labelOf What a text stands for; `null` for no answer.
 * @returns For each item, the index of its label; or where there are no labels, a number.
 */
export async function loadValues(
  source: AnswerSource,
  option: string,
  responses: Responses,
  options: AnswerOptions = {},
  labelOf = hasNumbers(responses) ? valueLookup(responses) : labelLookup(responses),
): Promise<(number | null)[]> {
  const lookups = [orUnescaped(idLookup(responses.items)), orUnescaped(labelOf)] as const;
  if (typeof source === 'string') return readValues(source, responses, lookups, options);
  const pairs = Symbol.iterator in source ? [...source] : Object.entries(source);
  const entries = pairs.map(([id, answer]) => ({
    id: String(id),
    answer: String(answer ?? ''),
    place: () => `${option}, item ${quote(String(id))}`,
  }));
  return collectAnswers(option, entries, responses, lookups, options);
}

type Lookups = readonly [itemOf: Lookup, labelOf: Lookup<number | null>];

async function readValues(
  path: string,
  responses: Responses,
  [itemOf, labelOf]: Lookups,
  options: AnswerOptions,
): Promise<(number | null)[]> {
  const { sheet, warnings } = await loadTable(path, options.signal);
  const grid = new Grid(sheet);
  const table = new Table(grid, findHeader(grid, itemOf, labelOf));
  table.keep((row) => sheet.extent(row) > 0);

  const entries = entriesOf(table, itemOf, responses.labels.length).map(
    ({ id, row, column }): Entry => ({
      id,
      answer: sheet.text(row, column),
      place: (of) => (of === 'answer' ? table.place(row, column) : sheet.place(row)),
    }),
  );
  const answers = collectAnswers(sheet.file.name, entries, responses, [itemOf, labelOf], options);
  for (const warning of warnings) options.onWarning?.(warning);
  return answers;
}

function collectAnswers(
  name: string,
  entries: readonly Entry[],
  responses: Responses,
  [itemOf, labelOf]: Lookups,
  { onWarning, ofOtherItems, unseenLabel }: AnswerOptions,
): (number | null)[] {
  const answers = responses.items.map((): number | null => null);
  const strangers: string[] = [];
  for (const { id, answer, place } of entries) {
    const [item, label] = [
      itemOf(id),
      labelOf(answer) === undefined ? unseenLabel : labelOf(answer),
    ];
    if (item === undefined && ofOtherItems && label !== null) {
      strangers.push(id);
      continue;
    }
    if (label === undefined && hasNumbers(responses))
      throw new InputError(
        `${place('answer')}: ${quote(answer)} is no number. Correct it, or leave it blank.`,
      );
    if (label === undefined)
      throw new InputError(
        `${place('answer')}: ${quote(answer)} is not one of the labels, ` +
          `${quoteSome(responses.labels)}. Correct it, or leave it blank.` +
          (responses.multipleChoice
            ? ' If it is a choice that nobody made, list it in --choices.'
            : ''),
      );
    if (label === null) continue;
    if (item !== undefined && !offers(responses, item, label))
      throw new InputError(
        `${place('answer')}: ${quote(answer)} is not among the choices of item ${quote(id)}, ` +
          `${quoteSome(choicesOf(responses, item))}. Correct it, or list it in a file for --choices.`,
      );
    if (item === undefined) strangers.push(id);
    else if ((answers[item] ?? label) === label) answers[item] = label;
    else
      throw new InputError(
        `${place('entry')}: item ${quote(id)} already has another answer. Keep one of them.`,
      );
  }

  const hasAnswers = answers.some((label) => label !== null);
  if (strangers.length > 0 && !(hasAnswers && ofOtherItems === 'pass')) {
    const message =
      `${name} has ${counted(strangers.length, 'item')} that the responses do not: ` +
      `${quoteSome(strangers)}. Their items are ${quoteSome(responses.items)}.`;
    if (!hasAnswers || !onWarning || ofOtherItems)
      throw new InputError(`${message} Use the same ids in both.`);
    onWarning({ code: 'unknown-items', message });
  }
  if (!hasAnswers) throw new InputError(`${name}: every answer is blank or missing.`);
  return answers;
}

/** A saved run writes `'` before a text that a spreadsheet would take for a formula. */
function orUnescaped<Value>(lookup: Lookup<Value>): Lookup<Value> {
  return (text) =>
    lookup(text.startsWith("'") && lookup(text) === undefined ? text.slice(1) : text);
}

/** A number, with either decimal mark; or a level, which stands for its own. */
export function valueLookup(responses: Responses): Lookup<number | null> {
  const [levelOf, levels] = [labelLookup(responses), levelValues(responses)];
  return (text) => {
    const key = valueKey(text);
    const level = levelOf(text);
    if (level !== undefined) return level === null ? null : levels[level];
    const number = isNumber(key) ? Number(key.replace(',', '.')) : NaN;
    return Math.abs(number) <= LARGEST_NUMBER ? number : undefined;
  };
}

function labelLookup({ labels, source, multipleChoice }: Responses): Lookup<number | null> {
  const missing = missingKeys(source?.missingCodes);
  const keys = labels.map((name, label) => [name, ...(source?.values[label] ?? [])].map(valueKey));
  // "Yes" can stand for 1 where the labels are 0 and 1, but not where they are 1 and 2.
  const poles = keys.map(([key]) => poleOf(key));
  const isYesNo = multipleChoice ? poles.join() === [NO, YES].join() : !poles.includes(undefined);
  return (text) => {
    const key = valueKey(text);
    if (missing.has(key)) return null;
    const label = keys.findIndex((group) =>
      group.some((other) => (isYesNo ? sameMeaning(other, key) : other === key)),
    );
    return label < 0 ? undefined : label;
  };
}

/** The header is the last full row above the first that has a known item, or a label. */
function findHeader(grid: Grid, itemOf: Lookup, labelOf: Lookups[1]): Header {
  const { sheet, rows } = grid;
  const given = grid.givenHeader();
  if (given) return given;
  if (rows.length === 2 && new Set(grid.namesAt(0).flatMap((name) => itemOf(name) ?? [])).size > 2)
    return grid.headerAt(0);
  const top = [...rows.subarray(0, TOP_ROWS).keys()];
  const named = top.find((index) => {
    const names = grid.namesAt(index);
    return names.some((name) => ANSWER_NAMES.test(name)) && !names.some(isKnown);
  });
  if (named !== undefined) return grid.headerAt(named);
  const isAcross =
    rows.length === 2 && grid.namesAt(0).every((name) => labelOf(name) === undefined);
  if (isAcross && grid.namesAt(0).every(isKnown)) return grid.headerAt(0);
  const start = top.find((index) => sheet.texts(rows[index]).some(isKnown)) ?? 0;
  const hasHeader = start > 0 && grid.namesAt(start - 1).filter(Boolean).length >= 2;
  return hasHeader ? grid.headerAt(start - 1) : grid.noHeader(start);

  function isKnown(text: string): boolean {
    return itemOf(text) !== undefined || typeof labelOf(text) === 'number';
  }
}

/** Each item, and where its answer stands: beside it, or below it in a table of one row. */
function entriesOf(
  table: Table,
  itemOf: Lookup,
  labels: number,
): { id: string; row: number; column: number }[] {
  const { sheet, rows, names } = table;
  if (rows.length === 1 && names.some((name) => itemOf(name) !== undefined)) {
    const entries = names.map((id, column) => ({ id, row: rows[0], column }));
    // Cut from the file of responses, the row begins with a name of its own.
    return itemOf(names[0]) === undefined && namesAnswers(sheet.text(rows[0], 0))
      ? entries.slice(1)
      : entries;
  }
  const [itemColumn, column] = findColumns(table, itemOf, labels);
  return Array.from(rows, (row) => ({ id: sheet.text(row, itemColumn), row, column }));
}

/** The item's column and the answer's: by their names, or else the only two, in that order. */
function findColumns(
  { sheet, rows, names, header }: Table,
  itemOf: Lookup,
  labels: number,
): [number, number] {
  const named = (pattern: RegExp): number[] =>
    [...names.keys()].filter((column) => pattern.test(names[column]));
  const usual = columnsFor('item', names);
  const items = usual.length > 0 || names.length === 2 ? usual : named(/^id$/i);
  const plain = named(ANSWER_NAMES);
  const truths = plain.filter((column) => TRUTH_NAMES.test(names[column]));
  const answers = truths.length > 0 ? truths : plain;
  if (items.length === 1 && answers.length === 1) return [items[0], answers[0]];

  const hasIndex = header.kind !== 'none' && names.length === 3 && isIndex(names[0]);
  const columns = [...names.keys()].slice(hasIndex ? 1 : 0);
  for (const [role, rivals] of [
    ['item', items],
    ['answer', answers],
  ] as const)
    if (columns.length > 2 && rivals.length > 1)
      throw new InputError(
        `${sheet.file.name}: the ${role} could be any of the columns ` +
          `${quoteSome(rivals.map((column) => names[column]))}. Keep one, and rename or remove the rest.`,
      );
  if (columns.length !== 2)
    throw new InputError(
      `${sheet.file.name} has ${counted(names.length, 'column')}. It needs two, the item and its ` +
        'answer; among more, name them "item" and "answer".',
    );
  const [first, second] = columns;
  const known = (column: number): number =>
    new Set(Array.from(rows).flatMap((row) => itemOf(sheet.text(row, column)) ?? [])).size;
  // Where ids are numbers, labels such as 0 and 1 may pass for items.
  const isReversed =
    items.length + answers.length > 0
      ? items.includes(second) || (answers.includes(first) && !answers.includes(second))
      : known(second) > (known(first) === 0 ? 0 : Math.max(known(first), labels));
  return isReversed ? [second, first] : [first, second];
}
