/** Finds the column of responses in a long table, among true answers, times and the like. */
import { isAnswerKey, columnsFor, rankOf } from '../tables/names.js';
import { sameMeaning } from '../values.js';
import { recurs, variesWithin } from './dependence.js';
import type { Pair } from './long-ids.js';
import type { Evidence } from './reading.js';

/** With fewer second opinions than this, unanimity is nothing to wonder at. */
const FEWEST_SECOND_OPINIONS = 10;
/** Cohen's kappa with the true answers, which a mark such as `correct` does not reach. */
const LEAST_KAPPA = 0.2;
const SAMPLE_ROWS = 5000;

export interface ResponseColumns {
  /** The columns that may hold the responses. Just one, if the table shows which. */
  readonly candidates: number[];
  /** Those that never vary within an item. */
  readonly fixed: number[];
}

export function findResponses(
  evidence: Evidence,
  [respondent, item]: Pair,
  open: readonly number[],
): ResponseColumns {
  const { table, census, options } = evidence;
  const { names } = table;
  const rest = open.filter((column) => column !== respondent && column !== item);
  if (rest.length <= 1) return { candidates: rest, fixed: [] };

  const rank = (column: number): number => rankOf('response', names[column]);
  const possible = rest.filter((column) => rank(column) < Infinity || census.isCategorical(column));
  const secondOpinions = table.rows.length - table.distinct(item).length;
  const fixed = possible.filter(
    (column) =>
      isAnswerKey(names[column]) || (secondOpinions > 0 && !variesWithin(evidence, item, column)),
  );
  const describesRespondent = (column: number): boolean =>
    rank(column) === Infinity &&
    recurs(table, respondent) &&
    !variesWithin(evidence, respondent, column);
  const best = (columns: readonly number[]): number[] => {
    const yesNo = options.multipleChoice ? [] : columns.filter((column) => census.isYesNo(column));
    return (
      [columnsFor('response', names, columns), yesNo].find(({ length }) => length > 0) ?? [
        ...columns,
      ]
    );
  };

  const varying = best(possible.filter((c) => !fixed.includes(c) && !describesRespondent(c)));
  const unanimous = best(fixed.filter((column) => !isAnswerKey(names[column])));
  if (varying.length === 0) return { candidates: unanimous, fixed };

  // A better name than the true answer's needs no more proof. Otherwise responses follow the truth.
  const truths = fixed.filter((c) => census.counts(c).size > 1 || rank(c) < Infinity);
  const rivals = truths.filter(
    (c) => rank(c) <= rank(varying[0]) && (rank(c) < Infinity || isAnswerKey(names[c])),
  );
  const following = varying.filter((column) =>
    truths.some((truth) => kappa(evidence, column, truth) > LEAST_KAPPA),
  );
  if (following.length > 0) return { candidates: following, fixed };
  const named = rivals.filter((column) => unanimous.includes(column));
  const isAlike = (column: number): boolean =>
    census.values(column).some((key) => named.some((other) => census.counts(other).has(key)));
  const isUnremarkable =
    named.length > 0 && secondOpinions < FEWEST_SECOND_OPINIONS && !varying.some(isAlike);
  return { candidates: isUnremarkable ? named : [...varying, ...rivals], fixed };
}

/** How far two columns agree, beyond chance. */
function kappa({ table, census }: Evidence, first: number, second: number): number {
  const step = Math.ceil(table.rows.length / SAMPLE_ROWS);
  const pairs: [string, string][] = [];
  for (let index = 0; index < table.rows.length; index += step) {
    const [a, b] = [first, second].map((column) => census.key(table.rows[index], column));
    if (a !== null && b !== null) pairs.push([a, b]);
  }
  const share = (column: number, key: string): number => {
    const counts = [...census.counts(column)];
    const total = (entries: typeof counts): number =>
      entries.reduce((sum, [, count]) => sum + count, 0);
    return total(counts.filter(([other]) => sameMeaning(other, key))) / total(counts);
  };
  const chance = census
    .values(first)
    .reduce((sum, key) => sum + share(first, key) * share(second, key), 0);
  const observed = pairs.filter(([a, b]) => sameMeaning(a, b)).length / pairs.length;
  return (observed - chance) / (1 - chance);
}
