/** Finds the two columns that say whose response a row is, and to what. */
import { quote } from '../phrases.js';
import {
  columnsFor,
  isIndex,
  isNumberedItem,
  isPlainId,
  namesRespondent,
  rankOf,
} from '../tables/names.js';
import type { Table } from '../tables/table.js';
import { correspond, likeness, pairsByChance, recurs, repeats } from './dependence.js';
import type { Evidence } from './reading.js';

export type Pair = readonly [respondent: number, item: number];

/** No two rows alike is a design, and no chance, if this many were to be expected. */
const EXPECTED_BY_CHANCE = 10;
/** A table with more columns of few values than this is wide. */
const MOST_CATEGORICAL = 12;
const MOST_CANDIDATES = 24;

/** Real logs repeat a few responses. */
export function identifies({ table }: Evidence, pair: Pair): boolean {
  return tenthsRepeated(table, pair) === 0;
}

function tenthsRepeated(table: Table, pair: Pair): number {
  const { rows, repeated } = likeness(table, pair);
  return Math.floor((10 * repeated) / rows);
}

/** The pairs that have usual names and behave best: one, unless nothing tells them apart. */
export function namedPairs(evidence: Evidence, open: readonly number[]): Pair[] {
  const { table, census } = evidence;
  const { names } = table;
  const named = (part: 'respondent' | 'item'): number[] =>
    open.filter((column) => rankOf(part, names[column]) < Infinity);
  const [respondents, items] = [named('respondent'), named('item')];
  // Of just three columns, the item's name and the response's leave the respondent's.
  const three = open.filter((column) => !isIndex(names[column]));
  if (three.length === 3 && respondents.length === 0 && columnsFor('response', names).length === 1)
    respondents.push(
      ...three.filter((c) => !items.includes(c) && rankOf('response', names[c]) === Infinity),
    );
  // Beside annotators who recur, a plain id is the item's.
  const isFewLabels = open.filter((column) => census.isYesNo(column)).length <= 2;
  if (isFewLabels && respondents.some((c) => namesRespondent(names[c]) && recurs(table, c)))
    items.push(...open.filter((column) => isPlainId(names[column])));

  const pairs = respondents.flatMap((respondent) =>
    items.filter((item) => item !== respondent).map((item): Pair => [respondent, item]),
  );
  // A digit for each fault, the gravest first.
  const faults = pairs.map(([respondent, item]) =>
    [
      Number(!repeats(table, respondent)),
      pairs.length > 1 ? tenthsRepeated(table, [respondent, item]) : 0,
      Number(!repeats(table, item)),
      Math.min(rankOf('respondent', names[respondent]), 9),
      Math.min(rankOf('item', names[item]), 9),
    ].join(''),
  );
  const [least] = faults.toSorted();
  return withoutSynonyms(
    evidence,
    pairs.filter((_, index) => faults[index] === least),
  );
}

/** Two columns that recur, and together identify each row. The one with fewer values is first. */
export function identifyingPairs(evidence: Evidence, open: readonly number[]): Pair[] {
  const { table, census } = evidence;
  const categorical = open.filter((column) => census.isCategorical(column));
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
    const others = categorical.filter((column) => !pair.includes(column));
    if (!hasRoom || !identifies(evidence, pair)) return false;
    const expected = pairsByChance(table, pair);
    if (expected >= EXPECTED_BY_CHANCE) return likeness(table, pair).pairs < expected / 4;
    // A few rows of responses or of measurements are often all different.
    const areAlike = census.values(pair[0]).some((key) => census.counts(pair[1]).has(key));
    const areIds = !areAlike && !pair.some((column) => census.isYesNo(column));
    return (
      areIds && table.rows.length > 3 && others.length <= 1 && likeness(table, pair).repeated === 0
    );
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

export function describePair({ table }: Evidence, [respondent, item]: Pair): string {
  return `${quote(table.title(respondent))} names the respondent and ${quote(table.title(item))} the item`;
}
