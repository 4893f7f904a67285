/** Chooses a wide table's column of ids and its columns of responses. */
import { InputError, type Warning } from '../../platform/errors.js';
import type { ReadOptions } from '../options.js';
import { counted, quote, quoteSome } from '../phrases.js';
import { poleOf } from '../values.js';
import { NO } from '../responses.js';
import { Census } from './census.js';
import { columnsFor, isBackground, isIndex, isMetadata } from './names.js';
import { findColumn, findItemColumns } from './select.js';
import type { Table } from './table.js';

export interface WideColumns {
  readonly id: number | null;
  readonly responses: number[];
  /** Checkboxes whose ticks are written as each option's own text. */
  readonly ticksAreTexts: boolean;
  readonly warnings: Warning[];
}

/** @param filters The columns that `--where` used. */
export function chooseWideColumns(
  table: Table,
  options: ReadOptions,
  filters: readonly number[],
): WideColumns {
  const { sheet, rows, names } = table;
  const all = [...names.keys()];
  const told = options.id === undefined ? null : findColumn(table, options.id, '--id');
  const isEligible = (column: number): boolean => column !== told && !isMetadata(names[column]);
  const picked = options.items && findItemColumns(table, options.items, isEligible);
  const census = new Census(sheet, rows, all, options, (column) =>
    picked ? picked.includes(column) : isEligible(column) && !filters.includes(column),
  );
  const id = told ?? findIdColumn(table, census, options, picked);
  if (id !== null && told === null) refuseItemsInRows(table, id, options);

  const rest = all.filter((column) => column !== id);
  const isTick = (column: number): boolean => {
    const values = census.values(column);
    return values.length <= 1 && values.every((key) => poleOf(key) !== NO);
  };
  const ticksAreTexts = (columns: number[]): boolean =>
    options.blankIs === 'no' &&
    columns.every(isTick) &&
    new Set(columns.flatMap((column) => census.values(column))).size > 1;
  if (picked) {
    const responses = picked.filter((column) => column !== id);
    return { id, responses, ticksAreTexts: ticksAreTexts(responses), warnings: [] };
  }

  const hasHeader = table.header.kind !== 'none';
  const present = rest.filter(
    (column) => !(census.isEmpty(column) && hasHeader && names[column] === ''),
  );
  const isNamedOut = (column: number): boolean =>
    isMetadata(names[column]) ||
    isBackground(names[column]) ||
    filters.includes(column) ||
    (hasHeader && column === 0 && isIndex(names[0]));
  const open = present.filter((column) => !isNamedOut(column));
  const ticks = ticksAreTexts(open) && open.every((column) => tickIsName(table, census, column));
  const responses = open.filter(
    (column) =>
      ticks || rows.length === 1 || census.isEmpty(column) || census.holdsResponses(column),
  );

  // What survey tools add goes without saying; anything else might be an item.
  const isSurvey = names.filter(isMetadata).length >= 3;
  const kept = new Set(responses);
  const doubtful = present.filter((column) => {
    if (kept.has(column) || filters.includes(column) || census.isEmpty(column)) return false;
    return isNamedOut(column)
      ? (!isSurvey && census.isOnlyLabels(column)) ||
          (isBackground(names[column]) && census.isOnlyLabels(column))
      : true;
  });
  return { id, responses, ticksAreTexts: ticks, warnings: leftOut(table, doubtful) };
}

/** By its name, or else the first column if that does not hold responses. */
function findIdColumn(
  table: Table,
  census: Census,
  options: ReadOptions,
  picked: number[] | undefined,
): number | null {
  const { names, header } = table;
  const mayBeId = (column: number): boolean =>
    !census.isEmpty(column) && !(census.isOnlyLabels(column) && census.hasRepeats(column));
  const usable = names.map((name, column) => (mayBeId(column) ? name : ''));
  const named = columnsFor(options.transpose ? 'item' : 'respondent', usable);
  // Of several, one that tells the rows apart.
  const chosen = named.find((column) => !census.hasRepeats(column)) ?? named.at(0);
  if (chosen !== undefined) return chosen;

  if (names.length === 1 || !mayBeId(0) || picked?.includes(0)) return null;
  if (header.kind !== 'none' && isIndex(names[0])) return 0;
  if (isMetadata(names[0]) || isBackground(names[0])) return null;
  if (census.hasRepeats(0)) return picked || census.isMostlyLabels(0) ? null : 0;
  if (census.isOnlyLabels(0)) return null;
  // Ids such as 0, 1, 2 are mostly labels too.
  const numbers = census.values(0).map(Number);
  const countsUp = numbers.every((number, index) => number === numbers[0] + index);
  return countsUp || !census.isMostlyLabels(0) ? 0 : null;
}

function refuseItemsInRows(table: Table, id: number, options: ReadOptions): void {
  if (options.transpose || options.layout || columnsFor('item', [table.names[id]]).length === 0)
    return;
  throw new InputError(
    `${table.sheet.file.name}: the rows are named by the column ${quote(table.names[id])}, so ` +
      'they may be items. Use --transpose if each row is an item, --layout wide if each is a ' +
      'respondent, or --columns RESPONDENT,ITEM,RESPONSE if each is one response.',
  );
}

function tickIsName({ names, header }: Table, census: Census, column: number): boolean {
  const name = (header.texts ?? names)[column].toLowerCase();
  return census.values(column).every((key) => name.includes(key));
}

function leftOut(table: Table, columns: number[]): Warning[] {
  if (columns.length === 0) return [];
  const message =
    `${table.sheet.file.name}: left out ${counted(columns.length, 'column')} that did not look ` +
    `like responses: ${quoteSome(columns.map((column) => table.title(column)))}. ` +
    'Use --items to choose the columns yourself.';
  return [{ code: 'columns-ignored', message }];
}
