/** Finds the column that names the rows of a wide table. */
import { holdsNumbers } from '../options.js';
import { columnsFor, isIndex, isPlainId, isSurelyId } from '../tables/names.js';
import type { Vocabulary } from '../tables/vocabulary.js';
import type { Evidence, Roles } from './reading.js';

/** A first column whose values each stand this often sorts the rows, and does not name them. */
const GROUP_SIZE = 3;

/** By its name; or else the first column, if that holds no responses. */
export function findIdColumn(
  { table, census, tool, filters, group, traits, options }: Evidence,
  open: readonly number[],
  vocabulary: Vocabulary,
  aside: Roles,
  transpose: boolean,
): { column: number; reason: string } | null {
  const { names, header, rows } = table;
  const own = open.find((column) => tool?.id?.test(names[column]) && !census.isEmpty(column));
  if (tool && own !== undefined) return { column: own, reason: `${tool.name} keeps its ids there` };
  const namesGroups = (column: number): boolean =>
    filters.includes(column) && census.hasRepeats(column) && options.duplicates === undefined;
  const usable = open.filter(
    (column) =>
      !census.isEmpty(column) &&
      (isSurelyId(names[column]) ||
        (!vocabulary.isOnlyLabels(column) && !namesGroups(column)) ||
        (holdsNumbers(options)
          ? !census.hasRepeats(column)
          : census.counts(column).size === rows.length)),
  );
  const ofItems = [
    ...columnsFor('item', names, usable),
    ...usable.filter((c) => isPlainId(names[c])),
  ];
  const named = transpose ? ofItems : columnsFor('respondent', names, usable);
  // Of several, one that tells the rows apart.
  const chosen =
    named.find((column) => !census.hasRepeats(column)) ??
    named.find((column) => !/^model/i.test(names[column]));
  if (chosen !== undefined) return { column: chosen, reason: 'it is named as an id' };

  const first = group === 0 || traits.some(({ column }) => column === 0) ? 1 : 0;
  const found = { column: first, reason: 'it comes first, and holds no responses' };
  if (names.length === first + 1 || !usable.includes(first)) return null;
  if (header.kind !== 'none' && isIndex(names[first])) return found;
  if (aside.has(first)) return null;
  if (census.hasRepeats(first)) {
    const isGrouping =
      header.kind !== 'none' && GROUP_SIZE * table.distinct(first).length <= rows.length;
    return options.items || isGrouping || vocabulary.isMostlyLabels(first) ? null : found;
  }
  if (vocabulary.isOnlyLabels(first) && !holdsNumbers(options)) return null;
  // Ids such as 0, 1, 2 are mostly labels too.
  const numbers = table.distinct(first).map((code) => Number(table.textOf(code)));
  const countsUp = numbers.every((number, index) => number === numbers[0] + index);
  return countsUp || !vocabulary.isMostlyLabels(first) ? found : null;
}
