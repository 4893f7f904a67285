/** Chooses a wide table's column of ids and its columns of responses. */
import { InputError, type Warning } from '../../platform/errors.js';
import type { ReadOptions } from '../options.js';
import { counted, quote, quoteSome } from '../phrases.js';
import { poleOf } from '../values.js';
import { Census } from './census.js';
import { findMetadata } from './metadata.js';
import {
  columnsFor,
  isBackground,
  isIndex,
  isMetadata,
  isOneRespondent,
  isSurelyId,
} from './names.js';
import { findColumn, findItemColumns } from './select.js';
import { isSurveyHeader } from './survey-header.js';
import type { Table } from './table.js';

export const IF_LONG = 'If each row is one response, use --columns RESPONDENT,ITEM,RESPONSE.';

export interface WideColumns {
  readonly id: number | null;
  readonly responses: number[];
  /** Those of the responses that are checkboxes, ticked with the option's own text. */
  readonly ticked: ReadonlySet<number>;
  readonly warnings: Warning[];
}

/** @param filters The columns that `--where` used. */
export function chooseWideColumns(
  table: Table,
  options: ReadOptions,
  filters: readonly number[],
  group: number | null,
): WideColumns {
  const { sheet, rows, names, header } = table;
  const metadata = findMetadata(table, options);
  const all = [...names.keys()];
  const told = options.id === undefined ? null : findColumn(table, options.id, '--id');
  const isEligible = (column: number): boolean =>
    column !== told && column !== group && !metadata.columns.has(column);
  const mayBeQuestion = (column: number): boolean => header.isQuestion?.[column] ?? true;
  const picked = options.items && new Set(findItemColumns(table, options.items, isEligible));
  if (group !== null && (group === told || picked?.has(group)))
    throw new InputError(
      `--group and ${group === told ? '--id' : '--items'} both name the column ${quote(table.title(group))}. Drop it from one of them.`,
    );
  const isOpen = (column: number): boolean =>
    picked
      ? picked.has(column)
      : isEligible(column) &&
        mayBeQuestion(column) &&
        !isBackground(names[column]) &&
        !filters.includes(column);

  const census = new Census(sheet, rows, all, options, isOpen);
  const id = told ?? findIdColumn(table, census, options, picked, filters, group);
  const open = all.filter(
    (column) => column !== id && isOpen(column) && (picked ?? !isVacant(table, census, column)),
  );
  const ticked = options.multipleChoice
    ? new Set<number>()
    : findCheckboxes(table, census, open, options);
  const holdsResponses = (column: number): boolean =>
    ticked.size > 0
      ? ticked.has(column) || isYesNo(census, column)
      : census.isEmpty(column) || census.holdsResponses(column);
  // Without a header, nothing tells a column of notes from a column of faulty responses.
  const responses = picked || header.kind === 'none' ? open : open.filter(holdsResponses);
  const isSettled =
    options.layout !== undefined || options.transpose === true || isSurveyHeader(header);
  if (!isSettled) refuseRespondentsAcross(table, responses);
  if (picked) return { id, responses, ticked, warnings: [] };

  const used = new Set([id, group, ...responses, ...filters]);
  const doubtful = all.filter((column) => {
    if (used.has(column) || census.isEmpty(column) || (column === 0 && isIndex(names[0])))
      return false;
    if (!metadata.columns.has(column)) return mayBeQuestion(column);
    return !metadata.isCertain && census.isOnlyLabels(column);
  });
  if (!isSettled && told === null) refuseOtherLayouts(table, census, { id, responses, doubtful });
  return {
    id,
    responses,
    ticked,
    warnings: [...leftOut(table, doubtful, id), ...keptIn(table, responses)],
  };
}

/** By its name, or else the first column beside the group's, if that does not hold responses. */
function findIdColumn(
  { names, header, rows }: Table,
  census: Census,
  options: ReadOptions,
  picked: ReadonlySet<number> | undefined,
  filters: readonly number[],
  group: number | null,
): number | null {
  const namesGroups = (column: number): boolean =>
    filters.includes(column) && census.hasRepeats(column) && options.duplicates === undefined;
  const mayBeId = (column: number): boolean =>
    column !== group &&
    !census.isEmpty(column) &&
    (isSurelyId(names[column]) ||
      (!census.isOnlyLabels(column) && !namesGroups(column)) ||
      census.values(column).length === rows.length);
  const usable = names.map((name, column) => (mayBeId(column) ? name : ''));
  const named = columnsFor(options.transpose ? 'item' : 'respondent', usable);
  // Of several, one that tells the rows apart.
  const chosen = named.find((column) => !census.hasRepeats(column)) ?? named.at(0);
  if (chosen !== undefined) return chosen;

  const first = group === 0 ? 1 : 0;
  if (names.length === first + 1 || !mayBeId(first) || picked?.has(first)) return null;
  if (header.kind !== 'none' && isIndex(names[first])) return first;
  if (isMetadata(names[first]) || isBackground(names[first])) return null;
  if (census.hasRepeats(first)) return picked || census.isMostlyLabels(first) ? null : first;
  if (census.isOnlyLabels(first)) return null;
  // Ids such as 0, 1, 2 are mostly labels too.
  const numbers = census.values(first).map(Number);
  const countsUp = numbers.every((number, index) => number === numbers[0] + index);
  return countsUp || !census.isMostlyLabels(first) ? first : null;
}

/** A margin, a spacer, or a column of row names that is not needed. */
function isVacant({ names, header }: Table, census: Census, column: number): boolean {
  if (header.kind === 'none') return false;
  if (column === 0 && isIndex(names[0])) return !(census.isOnlyLabels(0) && census.hasRepeats(0));
  const isItemName = (): boolean =>
    names[column] !== '' && columnsFor('respondent', [names[column]]).length === 0;
  return census.isEmpty(column) && !isItemName();
}

function isYesNo(census: Census, column: number): boolean {
  return census.values(column).every((key) => poleOf(key) !== undefined);
}

/** Survey tools write a tick as the option's text, which is also the end of the column's name. */
function findCheckboxes(
  table: Table,
  census: Census,
  columns: number[],
  options: ReadOptions,
): Set<number> {
  const wording = table.header.texts ?? table.names;
  const boxes = columns.filter((column) => {
    const [value, ...others] = census.values(column);
    if (others.length > 0 || isYesNo(census, column)) return false;
    return wording[column].toLowerCase().endsWith(value);
  });
  if (boxes.length < 2) return new Set();
  if (options.blankIs) return new Set(boxes);
  const hasYesNo = columns.some((column) => !census.isEmpty(column) && isYesNo(census, column));
  // Without a blank among them, they may be only constants.
  const hasBlank = boxes.some((column) =>
    table.rows.some((row) => census.key(row, column) === null),
  );
  if (hasYesNo && !hasBlank && !options.items) return new Set();
  throw new InputError(
    `${table.sheet.file.name}: ${quoteSome(boxes.map((column) => table.title(column)))} look ` +
      'like checkboxes. Use --blank-is no to read a tick as Yes and a blank as No.',
  );
}

function refuseRespondentsAcross({ sheet, names }: Table, responses: number[]): void {
  const people = responses.map((column) => names[column]).filter(isOneRespondent);
  if (people.length >= 2 && 2 * people.length > responses.length)
    throw new InputError(
      `${sheet.file.name}: the columns ${quoteSome(people)} are named like respondents. Use ` +
        '--transpose if each row is an item, or --layout wide if each is a respondent.',
    );
}

/** Stops at signs that the rows are not respondents. */
function refuseOtherLayouts(
  table: Table,
  census: Census,
  { id, responses, doubtful }: { id: number | null; responses: number[]; doubtful: number[] },
): void {
  const { sheet, names } = table;
  const repeats = (column: number): boolean =>
    census.hasRepeats(column) && !isYesNo(census, column);
  const namesBoth = (['respondent', 'item'] as const).every((role) =>
    columnsFor(role, names).some(repeats),
  );
  if (namesBoth || (responses.length === 1 && doubtful.filter(repeats).length >= 2))
    throw new InputError(
      `${sheet.file.name} may have a row for each response, but lacks a usual name for the ` +
        `respondent, the item or the response: its columns are ${quoteSome(names)}. ${IF_LONG} ` +
        'If each is a respondent, use --layout wide.',
    );
  if (id !== null && columnsFor('item', [names[id]]).length > 0)
    throw new InputError(
      `${sheet.file.name}: the rows are named by the column ${quote(names[id])}, so they may be ` +
        'items. Use --transpose if each row is an item, or --layout wide if each is a ' +
        `respondent. ${IF_LONG}`,
    );
}

function keptIn({ sheet, names }: Table, responses: number[]): Warning[] {
  const kept = responses.map((column) => names[column]).filter(isMetadata);
  if (kept.length === 0) return [];
  const message =
    `${sheet.file.name}: read ${counted(kept.length, 'column')} as responses that a survey tool ` +
    `may have added: ${quoteSome(kept)}. Use --items to choose the columns yourself.`;
  return [{ code: 'columns-kept', message }];
}

function leftOut(table: Table, columns: number[], id: number | null): Warning[] {
  if (columns.length === 0) return [];
  const message =
    `${table.sheet.file.name}: left out ${counted(columns.length, 'column')} that did not look ` +
    `like responses: ${quoteSome(columns.map((column) => table.title(column)))}. ` +
    `Use --items to choose the columns yourself${id === null ? ', or --id if one names the rows' : ''}.`;
  return [{ code: 'columns-ignored', message }];
}
