/** How the columns of a table depend on each other. */
import { BLANK } from '../formats/sheet.js';
import type { Census } from '../tables/census.js';
import type { Table } from '../tables/table.js';
import { sameMeaning } from '../values.js';
import type { Evidence } from './reading.js';

/** Enough to count repeats or agreement in. */
const SAMPLE_ROWS = 20_000;
const LEAST_KAPPA = 0.2;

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
  const seen = new Map<number, string>();
  for (let index = 0; index < rows.length; index++) {
    const [row, before] = [rows[index], rows[Math.max(0, index - 1)]];
    const group = sheet.code(row, by);
    const isAsBefore =
      group === sheet.code(before, by) && sheet.code(row, column) === sheet.code(before, column);
    const key = group === BLANK || (index > 0 && isAsBefore) ? null : census.key(row, column);
    if (key === null) continue;
    if ((seen.get(group) ?? key) !== key) return true;
    seen.set(group, key);
  }
  return false;
}

export function shareValues(census: Census, first: number, second: number): boolean {
  return census.values(first).some((key) => census.counts(second).has(key));
}

/** Whether two columns agree beyond chance, by Cohen's kappa. */
export function follows({ table, census }: Evidence, first: number, second: number): boolean {
  const step = Math.ceil(table.rows.length / SAMPLE_ROWS);
  let [pairs, alike] = [0, 0];
  for (let index = 0; index < table.rows.length; index += step) {
    const [a, b] = [census.key(table.rows[index], first), census.key(table.rows[index], second)];
    if (a === null || b === null) continue;
    pairs++;
    if (sameMeaning(a, b)) alike++;
  }
  let [chance, all] = [0, 0];
  for (const [a, ofA] of census.counts(first))
    for (const [b, ofB] of census.counts(second)) {
      all += ofA * ofB;
      if (sameMeaning(a, b)) chance += ofA * ofB;
    }
  return (alike / pairs - chance / all) / (1 - chance / all) > LEAST_KAPPA;
}

/** Pearson's χ² for a share being the same in all groups, as a z-score. */
export function unevenness(hits: ArrayLike<number>, totals: ArrayLike<number>): number {
  const groups = Array.from(totals, (total, at) => ({ total, hit: hits[at] })).filter(
    ({ total }) => total > 0,
  );
  const sum = (term: (group: (typeof groups)[number]) => number): number =>
    groups.reduce((before, group) => before + term(group), 0);
  const share = sum(({ hit }) => hit) / sum(({ total }) => total);
  const chiSquare = sum(
    ({ hit, total }) => (hit - share * total) ** 2 / (total * share * (1 - share)),
  );
  const freedom = groups.length - 1;
  return (chiSquare - freedom) / Math.sqrt(2 * freedom) || 0;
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
