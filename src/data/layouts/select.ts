/** The columns and rows that options name. */
import { InputError } from '../../platform/errors.js';
import { matching } from '../matching.js';
import { groupColumn, type ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { sameMeaning, valueKey } from '../values.js';
import type { Table } from './table.js';

export function findColumn(table: Table, wanted: string | number, flag: string): number {
  const columns = matching(table.names, wanted);
  if (columns.length === 1) return columns[0];
  const start = `${flag} names ${quote(String(wanted))}, but ${table.sheet.file.name} has`;
  if (columns.length > 1)
    throw new InputError(
      `${start} several such columns. Give the position of one: ` +
        `${columns.map((column) => column + 1).join(', ')}.`,
    );
  const known =
    table.header.kind === 'none'
      ? 'It seems to have no header: use --header, or'
      : `Use one of ${quoteSome(table.names.filter(Boolean))}, or`;
  throw new InputError(`${start} no such column. ${known} a position up to ${table.names.length}.`);
}

/** @returns `null` without `--group`. */
export function findGroupColumn(table: Table, options: ReadOptions): number | null {
  const wanted = groupColumn(options);
  return wanted === undefined ? null : findColumn(table, wanted, '--group');
}

/**
 * The columns that `--items` names, in the order of the file.
 * @param isEligible Whether a range or glob may take in a column.
 */
export function findItemColumns(
  table: Table,
  patterns: readonly (string | number)[],
  isEligible: (column: number) => boolean,
): number[] {
  const columns = patterns.flatMap((pattern) => {
    const isSingle = typeof pattern === 'number' || matching(table.names, pattern).length > 0;
    const span = isSingle ? [] : (range(table, pattern) ?? glob(table, pattern)).filter(isEligible);
    return span.length > 0 ? span : [findColumn(table, pattern, '--items')];
  });
  return [...new Set(columns)].sort((a, b) => a - b);
}

/** `a:b`, `a..b` or `a-b`. Names may hold these marks too, so each place is tried. */
function range({ names }: Table, pattern: string): number[] | null {
  for (const { index, 0: mark } of pattern.matchAll(/:|\.\.|-/g)) {
    const ends = [pattern.slice(0, index), pattern.slice(index + mark.length)];
    // If only one end is a name, as in 2-28 over the names 1 to 27, both are positions.
    const named = ends.filter((end) => names.includes(end)).length;
    const asPositions = named < 2 && ends.every((end) => /^\d+$/.test(end));
    const [from, to] = ends.map((end) => matching(names, asPositions ? Number(end) : end));
    if (ends.includes('') || from.length !== 1 || to.length !== 1) continue;
    return [...names.keys()].slice(Math.min(from[0], to[0]), Math.max(from[0], to[0]) + 1);
  }
  return null;
}

function glob({ names }: Table, pattern: string): number[] {
  const source = pattern
    .replace(/[\\^$.+()[\]{}|]/g, '\\$&')
    .replaceAll('?', '.')
    .replace(/\*+/g, '.*');
  const expression = new RegExp(`^${source}$`, 'is');
  return [...names.keys()].filter((column) => names[column] && expression.test(names[column]));
}

/** Keeps the rows that meet `--where`, and says which columns it used and how many rows went. */
export function applyWhere(
  table: Table,
  where: ReadOptions['where'] = {},
): { columns: number[]; filteredRows: number } {
  const { sheet } = table;
  const before = table.rows.length;
  const columns = Object.entries(where).map(([name, values]) => {
    const column = findColumn(table, name, '--where');
    const keys = [values].flat().map(valueKey);
    const verdicts = new Map<number, boolean>();
    table.keep((row) => {
      const code = sheet.code(row, column);
      if (!verdicts.has(code)) {
        const key = valueKey(sheet.text(row, column));
        verdicts.set(
          code,
          keys.some((wanted) => sameMeaning(wanted, key)),
        );
      }
      return verdicts.get(code) === true;
    });
    if (table.rows.length === 0)
      throw new InputError(
        `--where leaves no rows of ${sheet.file.name}: the column ${quote(name)} holds ` +
          `${quoteSome([...verdicts.keys()].map((code) => sheet.dictionary.texts[code]))}.`,
      );
    return column;
  });
  return { columns, filteredRows: before - table.rows.length };
}
