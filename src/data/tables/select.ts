/** The columns and rows that options name. */
import { InputError } from '../../platform/errors.js';
import { BLANK } from '../formats/sheet.js';
import { matching } from '../matching.js';
import type { ReadOptions } from '../options.js';
import { listed, quote, quoteSome } from '../phrases.js';
import { sameMeaning, valueKey } from '../values.js';
import type { Table } from './table.js';

const MOST_NAMED = 5;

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

/**
 * The columns that `--items` names, in the order of the file.
 * @param isEligible Whether a range or glob takes in a column, when it has others.
 */
export function findItemColumns(
  table: Table,
  patterns: readonly (string | number)[],
  isEligible: (column: number) => boolean,
): number[] {
  const columns = patterns.flatMap((pattern) => {
    const isSingle = typeof pattern === 'number' || matching(table.names, pattern).length > 0;
    const span = isSingle ? [] : (range(table, pattern) ?? glob(table, pattern));
    if (span.length === 0) return findColumn(table, pattern, '--items');
    return span.some(isEligible) ? span.filter(isEligible) : span;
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
  const lower = pattern.toLowerCase();
  return [...names.keys()].filter((c) => names[c] && matchesGlob(names[c].toLowerCase(), lower));
}

/** On a mismatch only the last star need take one more character. */
function matchesGlob(name: string, pattern: string): boolean {
  let [position, star, resume] = [0, -1, 0];
  for (let at = 0; at < name.length;) {
    if (pattern[position] === '*') [star, resume] = [position++, at];
    else if (pattern[position] === '?' || pattern[position] === name[at])
      [position, at] = [position + 1, at + 1];
    else if (star < 0) return false;
    else [position, at] = [star + 1, ++resume];
  }
  return /^\**$/.test(pattern.slice(position));
}

/** Keeps the rows that meet `--where`, and gives the columns that it used. */
export function applyWhere(table: Table, where: ReadOptions['where'] = {}): number[] {
  return Object.entries(where).map(([name, values]) => {
    const column = findColumn(table, name, '--where');
    const keys = [values].flat().map(valueKey);
    const hasBlank = table.rows.some((row) => table.sheet.code(row, column) === BLANK);
    const codes = [...table.distinct(column), ...(hasBlank ? [BLANK] : [])];
    const others = codes.filter((code) => {
      const key = valueKey(table.textOf(code));
      return !keys.some((wanted) => sameMeaning(wanted, key));
    });
    const texts = others.map((code) => table.textOf(code));
    if (others.length === codes.length)
      throw new InputError(
        `--where leaves no rows of ${table.sheet.file.name}: the column ${quote(name)} holds ${quoteSome(texts)}.`,
      );
    // Many values are ids or text, which a saved run is not to hold.
    const held = codes.length <= MOST_NAMED ? listed(texts.map(quote), 'or') : 'something else';
    table.leaveOut(
      column,
      others,
      `${quote(table.title(column))} is ${held}, and --where asks otherwise`,
    );
    return column;
  });
}
