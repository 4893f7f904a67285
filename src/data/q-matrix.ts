/** Reads a Q-matrix: which skills each item needs, or which factors it loads on. */
import { InputError } from '../platform/errors.js';
import { isRecord } from '../platform/option-rules.js';
import { loadTable } from './formats/load.js';
import { cellText, cleanText } from './formats/sheet.js';
import { idLookup } from './matching.js';
import { counted, quote, quoteSome } from './phrases.js';
import { columnsFor } from './tables/names.js';
import { missingKeys, poleOf, valueKey } from './values.js';

type Mark = number | boolean;

/** A file; rows of 0 and 1 in the items' order; or for each item's id, such a row, its skills' names, or a mark by name. */
export type QMatrixSource =
  | string
  | readonly (readonly Mark[])[]
  | Readonly<Record<string, readonly Mark[] | readonly string[] | Readonly<Record<string, Mark>>>>;

export interface QMatrix {
  /** Absent if the source names none, and none were given. */
  readonly items: readonly string[] | undefined;
  readonly columns: readonly string[];
  /** `[item][column]`, 0 or 1. Each row and each column has a 1. */
  readonly rows: readonly (readonly number[])[];
}

/** As it was written, with the items on either side. */
interface Marks {
  readonly down: readonly string[] | undefined;
  readonly across: readonly string[] | undefined;
  readonly rows: number[][];
}

type Cells = readonly (readonly string[])[];

const TICK = /^[x✓✔*]$/;
const TOTAL = /^(total|sum)s?$/i;
const BLANKS = missingKeys(['-']);

/**
 * @param noun What a column is.
 * @param items Of the responses. Without them, the longer side is the items'.
 * @throws InputError if it is no Q-matrix, or not one of these items.
 */
export async function loadQMatrix(
  source: QMatrixSource,
  noun: string,
  items?: readonly string[],
  signal?: AbortSignal,
): Promise<QMatrix> {
  const { name, cells } = await cellsOf(source, signal);
  const refuse = (problem: string): never => {
    throw new InputError(`${name} ${problem}`);
  };
  const itemOf = idLookup(items ?? []);
  const known = (ids: readonly string[] = []): number =>
    ids.filter((id) => itemOf(id) !== undefined).length;
  const table = trimmed(cells, known);
  if (table.length === 0)
    refuse(`is empty. Write a row for each item, and a column for each ${noun}.`);
  const written = asMatrix(table, known, refuse) ?? asPairs(table, known);
  const [height, width] = [written.rows.length, written.rows.at(0)?.length ?? 0];
  const lead = known(written.across) - known(written.down);
  const isTransposed = items
    ? lead > 0 || (lead === 0 && width === items.length && height !== width)
    : width > height;
  const { down, across, rows: all } = isTransposed ? transposed(written) : written;

  const ids = down && (known(down) > 0 || !isNumbering(down)) ? down : undefined;
  if (items && !ids && all.length !== items.length)
    refuse(
      `has ${counted(height, 'row')} of ${width}, but the responses have ${counted(items.length, 'item')}. ` +
        "Write a row for each item, with the item's id first.",
    );
  const rows = items && ids ? rowsOf(items, ids, refuse).map((row) => all[row]) : all;
  const columns = (rows.at(0) ?? []).map((_, at) => across?.at(at) || `${noun}${at + 1}`);
  const repeated = columns.find((id, at) => columns.indexOf(id) !== at);
  if (repeated !== undefined) refuse(`names the ${noun} ${quote(repeated)} twice. Rename one.`);
  const bare = rows.flatMap((row, at) =>
    row.includes(1) ? [] : ((items ?? ids)?.[at] ?? `${at + 1}`),
  );
  if (bare.length > 0)
    refuse(
      `gives no ${noun} to item ${quoteSome(bare)}. Mark one with a 1, or leave the item out of both files.`,
    );
  const unused = columns.filter((_, at) => rows.every((row) => row[at] === 0));
  if (unused.length > 0) refuse(`gives no item to the ${noun} ${quoteSome(unused)}. Remove it.`);
  return { items: items ?? ids, columns, rows };
}

async function cellsOf(
  source: QMatrixSource,
  signal?: AbortSignal,
): Promise<{ name: string; cells: Cells }> {
  if (typeof source === 'string') {
    const { sheet } = await loadTable(source, signal);
    const rows = Array.from({ length: sheet.rowCount }, (_, row) => sheet.texts(row));
    return { name: sheet.file.name, cells: sheet.names ? [sheet.names, ...rows] : rows };
  }
  const entries = Object.entries<unknown>(source);
  const names = [...new Set(entries.flatMap(([, row]) => (isRecord(row) ? Object.keys(row) : [])))];
  const hasIds = isRecord(source);
  const rows = entries.map(([id, row]) => [
    ...(hasIds ? [id] : []),
    ...(isRecord(row) ? names.map((each) => row[each]) : [row].flat()),
  ]);
  const header = names.length === 0 ? [] : [hasIds ? ['item', ...names] : names];
  const cells = [...header, ...rows].map((row) => row.map(cellText).map(cleanText));
  return { name: '--q-matrix', cells };
}

function markOf(text: string): number | undefined {
  const key = valueKey(text);
  return BLANKS.has(key) ? 0 : TICK.test(key) ? 1 : poleOf(key);
}

function isMark(text: string | undefined): boolean {
  return text !== undefined && markOf(text) !== undefined;
}

/** Without empty rows and columns, nor totals, a title or a footnote; and with all rows equally long. */
function trimmed(cells: Cells, known: (ids: readonly string[]) => number): Cells {
  const filled = cells.filter((row) => row.some(Boolean) && !TOTAL.test(row[0]));
  const isData = (row: readonly string[]): boolean =>
    row.filter(Boolean).length > 1 || known(row) > 0 || row.every(isMark);
  const rows = filled.slice(filled.findIndex(isData), filled.findLastIndex(isData) + 1);
  const width = rows.reduce((most, row) => Math.max(most, row.length), 0);
  // R writes no name over its row names.
  const isShort = rows.every((row, at) => row.length === width - Number(at === 0));
  if (isShort && isMark(rows.at(1)?.at(-1)) && !rows[0].some(isMark) && !isItemHeading(rows[0][0]))
    rows[0] = ['', ...rows[0]];
  const used = [...Array(width).keys()].filter(
    (at) => rows.some((row) => row[at]) && !TOTAL.test(rows[0].at(at) ?? ''),
  );
  return rows.map((row) => used.map((at) => row.at(at) ?? ''));
}

/** @returns `undefined` if no column is one of marks. */
function asMatrix(
  table: Cells,
  known: (ids: readonly string[]) => number,
  refuse: (problem: string) => never,
): Marks | undefined {
  const [top] = table;
  const columnOf = (rows: Cells, at: number): string[] => rows.map((row) => row[at]);
  const isMarked = (at: number): boolean => {
    const texts = columnOf(table.slice(Number(table.length > 1)), at).filter(Boolean);
    const odd = texts.filter((text) => !isMark(text)).length;
    return odd === 0 || 3 * odd < texts.length;
  };
  const marked = [...top.keys()].filter(isMarked);
  const others = [...top.keys()].filter((at) => !marked.includes(at));
  if (marked.length === 0 || others.filter((at) => at > marked[0]).length > marked.length) return;
  const hasHeader =
    marked.some((at) => !isMark(top[at])) ||
    others.some((at) => at < marked[0] && (top[at] === '' || isItemHeading(top[at])));
  const body = table.slice(Number(hasHeader));
  const merit = (at: number): number => {
    const ids = columnOf(body, at);
    return 2 * known(ids) + Number(!isNumbering(ids));
  };
  const id = others.toSorted((first, second) => merit(second) - merit(first)).at(0);
  // Factors' numbers, mostly 1, would pass for marks.
  if (top.length === 2 && body.some((row) => /^[2-9]$/.test(row[1]))) return;
  const refuseMark = (text: string, row: readonly string[]): never =>
    refuse(`has ${quote(text)} in the row ${quoteSome(row)}. Write only 0 or 1 there.`);
  return {
    down: id === undefined ? undefined : columnOf(body, id),
    across: hasHeader ? marked.map((at) => top[at]) : undefined,
    rows: body.map((row) => marked.map((at) => markOf(row[at]) ?? refuseMark(row[at], row))),
  };
}

/** Each row names an item and then its skills, or a skill and then its items. */
function asPairs(table: Cells, known: (ids: readonly string[]) => number): Marks {
  const hasHeader =
    known(table[0]) === 0 && (known(table.flat()) > 0 || table[0].some(isItemHeading));
  const pairs = table.slice(Number(hasHeader)).map(([id, ...rest]) => ({
    id,
    others: rest.flatMap((text) => text.split(/[,;|]/).map(cleanText)).filter(Boolean),
  }));
  const down = [...new Set(pairs.map(({ id }) => id))];
  const across = [...new Set(pairs.flatMap(({ others }) => others))];
  const rows = new Map(down.map((id) => [id, across.map(() => 0)]));
  for (const { id, others } of pairs)
    for (const other of others) rows.get(id)?.splice(across.indexOf(other), 1, 1);
  return { down, across, rows: [...rows.values()] };
}

function isItemHeading(text: string): boolean {
  return !/\d/.test(text) && columnsFor('item', [text]).length > 0;
}

function transposed({ down, across, rows }: Marks): Marks {
  return { down: across, across: down, rows: rows[0].map((_, at) => rows.map((row) => row[at])) };
}

/** Such as R and pandas give to rows and columns that have no names. */
function isNumbering(ids: readonly string[]): boolean {
  return [0, 1].some((first) => ids.every((id, at) => id.replace(/^V/, '') === `${first + at}`));
}

/** For each item, its place among the ids. */
function rowsOf(
  items: readonly string[],
  ids: readonly string[],
  refuse: (problem: string) => never,
): number[] {
  const itemOf = idLookup(items);
  const strangers = ids.filter((id) => itemOf(id) === undefined);
  if (strangers.length > 0)
    refuse(
      `names ${quoteSome(strangers)}, and the responses have no such item. ` +
        `Their items are ${quoteSome(items)}. Use the same ids in both.`,
    );
  const places = items.map(() => -1);
  for (const [row, item] of ids.flatMap((id) => itemOf(id) ?? []).entries()) {
    if (places[item] >= 0) refuse(`names the item ${quote(items[item])} twice. Keep one of them.`);
    places[item] = row;
  }
  const absent = items.filter((_, item) => places[item] < 0);
  if (absent.length > 0) refuse(`leaves out the item ${quoteSome(absent)}. Give each item a row.`);
  return places;
}
