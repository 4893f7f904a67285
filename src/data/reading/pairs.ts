/** Pairs of columns that could say whose response a row is, and to what. */
import { groupBy } from '../../math/group-by.js';
import {
  columnsFor,
  isIndex,
  isNumberedItem,
  isPlainId,
  namesRespondent,
  rankOf,
} from '../tables/names.js';
import type { Table } from '../tables/table.js';
import { correspond, likeness, pairsByChance, recurs, repeats, shareValues } from './dependence.js';
import type { Evidence } from './reading.js';

export type Pair = readonly [respondent: number, item: number];

/** Real logs repeat a few responses. */
const MOST_REPEATED = 0.1;
/** No two rows alike is a design, and no chance, if this many were to be expected. */
const EXPECTED_BY_CHANCE = 10;
/** A table with more columns of few values than this is wide. */
const MOST_CATEGORICAL = 12;
const MOST_CANDIDATES = 24;

export function identifies(table: Table, columns: readonly number[]): boolean {
  return shareRepeated(table, columns) <= MOST_REPEATED;
}

function shareRepeated(table: Table, columns: readonly number[]): number {
  const { rows, repeated } = likeness(table, columns);
  return repeated / rows;
}

/** The pairs that have usual names and behave best: one, unless nothing tells them apart. */
export function namedPairs(evidence: Evidence, open: readonly number[]): Pair[] {
  const { table } = evidence;
  const { names } = table;
  const named = (part: 'respondent' | 'item'): number[] =>
    open.filter((column) => rankOf(part, names[column]) < Infinity);
  const [respondents, items] = [named('respondent'), named('item')];
  // Of just three columns, the item's name and the response's leave the respondent's.
  const three = open.filter((column) => !isIndex(names[column]));
  const responses = columnsFor('response', names);
  if (three.length === 3 && respondents.length === 0 && responses.length === 1)
    respondents.push(
      ...three.filter((column) => !items.includes(column) && column !== responses[0]),
    );
  // A plain id is the item's if it repeats beside annotators who do, or there is only one annotator.
  const annotators = respondents.filter((c) => namesRespondent(names[c]) && recurs(table, c));
  const isAlone = annotators.some(
    (c) => rankOf('respondent', names[c]) === 0 && table.distinct(c).length === 1,
  );
  if (annotators.length > 0)
    items.push(
      ...open.filter(
        (c) => isPlainId(names[c]) && (repeats(table, c) || (isAlone && responses.length > 0)),
      ),
    );

  let pairs = respondents.flatMap((respondent) =>
    items.filter((item) => item !== respondent).map((item): Pair => [respondent, item]),
  );
  const faults: ((pair: Pair) => number)[] = [
    ([respondent]) => Number(!repeats(table, respondent)),
    (pair) => Math.max(MOST_REPEATED, shareRepeated(table, pair)),
    ([, item]) => Number(!repeats(table, item)),
    ([respondent]) => rankOf('respondent', names[respondent]),
    ([, item]) => rankOf('item', names[item]),
  ];
  // The gravest first.
  for (const fault of faults) {
    if (pairs.length < 2) break;
    const bySize = groupBy(pairs, fault);
    pairs = bySize.get(Math.min(...bySize.keys())) ?? [];
  }
  return withoutSynonyms(evidence, pairs);
}

/** Two columns that recur, and together identify each row. The one with fewer values is first. */
export function identifyingPairs(evidence: Evidence, open: readonly number[]): Pair[] {
  const { table, census } = evidence;
  const categorical = open.filter(
    (column) => census.isCategorical(column) && census.counts(column).size > 1,
  );
  const hasItems = categorical.filter((column) => isNumberedItem(table.names[column])).length > 2;
  if (hasItems || categorical.length > MOST_CATEGORICAL) return [];

  const size = (column: number): number => table.distinct(column).length;
  const candidates = open
    .slice(0, MOST_CANDIDATES)
    .filter((column) => recurs(table, column) && size(column) > 1 && !census.isTime(column))
    .sort((a, b) => size(a) - size(b));
  const pairs = candidates.flatMap((first, at) =>
    candidates.slice(at + 1).map((second): Pair => [first, second]),
  );
  const found = pairs.filter((pair) => {
    const hasRoom = 2 * size(pair[0]) * size(pair[1]) > table.rows.length;
    if (!hasRoom || !identifies(table, pair)) return false;
    const { pairs: alike } = likeness(table, pair);
    const expected = pairsByChance(table, pair);
    if (expected >= EXPECTED_BY_CHANCE) return alike < expected / 4;
    // A few rows of responses or of measurements are often all different.
    const areIds = !shareValues(census, ...pair) && !pair.some((column) => census.isYesNo(column));
    const others = categorical.filter((column) => !pair.includes(column));
    return areIds && table.rows.length > 3 && others.length <= 1 && alike === 0;
  });
  return withoutSynonyms(evidence, found);
}

/** Of pairs that say the same, the one with ids rather than wordings. */
function withoutSynonyms(evidence: Evidence, pairs: readonly Pair[]): Pair[] {
  const { table } = evidence;
  const ids = (pair: Pair): number =>
    pair.filter((column) => /id$/i.test(table.names[column])).length;
  const isSame = (a: number, b: number): boolean => a === b || correspond(evidence, a, b);
  return pairs
    .toSorted((a, b) => ids(b) - ids(a))
    .filter((pair, index, all) =>
      all
        .slice(0, index)
        .every(([first, second]) => !isSame(first, pair[0]) || !isSame(second, pair[1])),
    );
}
