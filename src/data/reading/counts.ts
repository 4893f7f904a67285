/** Tables of patterns, in which a column says how many respondents gave each row's responses. */
import { quote } from '../phrases.js';
import { isCount, rankOf } from '../tables/names.js';
import type { Vocabulary } from '../tables/vocabulary.js';
import { AmbiguityError } from './ambiguity.js';
import { likeness, pairsByChance } from './dependence.js';
import type { Evidence } from './reading.js';

/** Some pattern is nearly always rare, where an age or a score is seldom so low. */
const RARE = 2;
/** No two rows alike is no chance, if this many pairs were to be expected. */
const BY_DESIGN = 4;

/** The column of counts: whole numbers, beside responses that never repeat a row. */
export function findCount(
  evidence: Evidence,
  open: readonly number[],
  vocabulary: Vocabulary,
): number | null {
  const { table, census } = evidence;
  const filled = open.filter((column) => !census.isEmpty(column));
  const isCounts = (column: number): boolean => {
    const values = census.values(column);
    const isWhole = 2 * values.filter((key) => /^\d{1,9}$/.test(key)).length > values.length;
    if (!isWhole || vocabulary.isOnlyLabels(column)) return false;

    const numbers = table.distinct(column).map((code) => Number(table.textOf(code)));
    const isId =
      numbers.length === table.rows.length &&
      numbers.every((number, at) => number === numbers[0] + at);
    return !isId && rankOf('respondent', table.names[column]) === Infinity;
  };
  const edges = filled.filter(
    (column, at) => at === 0 || at === filled.length - 1 || !vocabulary.isMostlyLabels(column),
  );
  const named = edges.find((column) => isCount(table.names[column]) && isCounts(column));
  const column = named ?? edges.findLast(isCounts);
  const items = filled.filter((other) => other !== column && vocabulary.isMostlyLabels(other));
  if (column === undefined || items.length < 2) return null;

  const isAlone = filled.length === items.length + 1;
  const areDistinct = likeness(table, items).repeated === 0;
  // Rows of many items are all different in any table.
  const expected = areDistinct ? pairsByChance(table, items) : 0;
  if (named !== undefined && areDistinct && (isAlone || expected >= 1)) return column;
  const hasRare = census.values(column).some((key) => Number(key) <= RARE);
  const mayBeAlone =
    isAlone &&
    areDistinct &&
    table.header.kind !== 'none' &&
    (expected >= 1 || (hasRare && column > items[0]));
  const isItem = vocabulary.isMostlyLabels(column) && evidence.options.multipleChoice === true;
  if (named === undefined && (isItem || (!mayBeAlone && expected < BY_DESIGN))) return null;
  throw new AmbiguityError(
    `${table.sheet.file.name}: the column ${quote(table.title(column))} may count the respondents who gave each row's responses`,
    [
      ['it does', { count: table.reference(column) }],
      ['each row is one respondent', { items: table.references(items) }],
    ],
  );
}
