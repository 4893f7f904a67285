/** How the columns of a table depend on each other. */
import { BLANK } from '../formats/sheet.js';
import type { Table } from '../tables/table.js';
import type { Evidence } from './reading.js';

/** Rows that repeat a pair are looked for among the first this many. */
const SAMPLE_ROWS = 20_000;

export function repeats(table: Table, column: number): boolean {
  return table.distinct(column).length < table.rows.length;
}

/** Whether each value stands on several rows as a rule, and not by a slip or by chance. */
export function recurs(table: Table, column: number): boolean {
  const { length } = table.distinct(column);
  return length > 0 && 3 * length <= 2 * table.rows.length;
}

/** Whether rows that are alike in `by` ever differ in `column`. Missing values do not count. */
export function variesWithin({ table, census }: Evidence, by: number, column: number): boolean {
  const { sheet, rows } = table;
  const seenAt = new Int32Array(sheet.dictionary.texts.length).fill(-1);
  for (let index = 0; index < rows.length; index++) {
    const [row, group] = [rows[index], sheet.code(rows[index], by)];
    const earlier = seenAt[group];
    if (earlier >= 0 && sheet.code(earlier, column) === sheet.code(row, column)) continue;
    if (group === BLANK || census.key(row, column) === null) continue;
    if (earlier < 0) seenAt[group] = row;
    else if (census.key(earlier, column) !== census.key(row, column)) return true;
  }
  return false;
}

/** Whether two columns say the same in other words, as an id and a name do. */
export function correspond(evidence: Evidence, first: number, second: number): boolean {
  return !variesWithin(evidence, first, second) && !variesWithin(evidence, second, first);
}

/** Among the first rows: how many there are, how many repeat an earlier one, and the pairs alike. */
export function likeness(
  { sheet, rows }: Table,
  columns: readonly number[],
): { rows: number; repeated: number; pairs: number } {
  const sample = rows.subarray(0, SAMPLE_ROWS);
  const counts = new Map<string, number>();
  let pairs = 0;
  for (const row of sample) {
    const key = columns.map((column) => sheet.code(row, column)).join();
    const earlier = counts.get(key) ?? 0;
    pairs += earlier;
    counts.set(key, earlier + 1);
  }
  return { rows: sample.length, repeated: sample.length - counts.size, pairs };
}

/** How many pairs of rows would be alike in all these columns, if the columns were independent. */
export function pairsByChance(table: Table, columns: readonly number[]): number {
  const rows = Math.min(table.rows.length, SAMPLE_ROWS);
  const all = (rows * (rows - 1)) / 2;
  return columns.reduce((pairs, column) => (pairs * likeness(table, [column]).pairs) / all, all);
}
