/** Tables of patterns, in which a column says how many respondents gave each row's responses. */
import { quote } from '../phrases.js';
import { isCount } from '../tables/names.js';
import type { Vocabulary } from '../tables/vocabulary.js';
import { AmbiguityError } from './ambiguity.js';
import { likeness, pairsByChance } from './dependence.js';
import type { Evidence } from './reading.js';

/** Some pattern is nearly always rare, where an age or a score is seldom so low. */
const RARE = 2;

/** The column of counts: whole numbers, beside responses that never repeat a row. */
export function findCount(
  evidence: Evidence,
  open: readonly number[],
  vocabulary: Vocabulary,
): number | null {
  const { table, census } = evidence;
  const counts = open.filter(
    (column) =>
      !vocabulary.isOnlyLabels(column) &&
      census.values(column).every((key) => /^\d{1,9}$/.test(key)),
  );
  const named = counts.find((column) => isCount(table.names[column]));
  const items = open.filter(
    (column) => column !== named && !counts.includes(column) && vocabulary.isMostlyLabels(column),
  );
  const column = named ?? counts.at(-1);
  if (column === undefined || items.length < 2) return null;

  const numbers = table.distinct(column).map((code) => Number(table.textOf(code)));
  const isId =
    numbers.length === table.rows.length &&
    (column === 0 || numbers.every((n, at) => n === numbers[0] + at));
  const hasOthers = open.filter((other) => !census.isEmpty(other)).length > items.length + 1;
  const mayBeCount =
    named !== undefined ||
    (!isId && !hasOthers && census.values(column).some((key) => !vocabulary.isLabel(key)));
  if (!mayBeCount) return null;
  const areDistinct = likeness(table, items).repeated === 0;
  if (named !== undefined && areDistinct && !hasOthers) return column;

  const isAtEdge = column < items[0] || column > items[items.length - 1];
  const isSuspect =
    named !== undefined ||
    (areDistinct &&
      isAtEdge &&
      (numbers.some((n) => n <= RARE) || pairsByChance(table, items) >= 1));
  if (!isSuspect) return null;
  const [first, last] = [items[0], items[items.length - 1]].map((item) => table.reference(item));
  const isBlock = items[items.length - 1] - items[0] === items.length - 1;
  throw new AmbiguityError(
    `${table.sheet.file.name}: the column ${quote(table.title(column))} may count the respondents who gave each row's responses`,
    [
      ['it does', { count: table.reference(column) }],
      [
        'each row is one respondent',
        { items: isBlock ? [`${first}:${last}`] : items.map((item) => table.reference(item)) },
      ],
    ],
  );
}
