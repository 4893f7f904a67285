/** Finds the column of responses in a long table, among true answers, times and the like. */
import { isNumber } from '../numbers.js';
import { holdsNumbers } from '../options.js';
import { columnsFor, isAnswerKey, rankOf } from '../tables/names.js';
import { follows, recurs, shareValues, variesWithin } from './dependence.js';
import type { Pair } from './pairs.js';
import type { Evidence } from './reading.js';

/** With fewer second opinions than this, unanimity is nothing to wonder at. */
const FEWEST_SECOND_OPINIONS = 10;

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
  const isKey = (column: number): boolean => isAnswerKey(names[column]);
  const best = (columns: readonly number[]): number[] => {
    const yesNo =
      options.multipleChoice || holdsNumbers(options)
        ? []
        : columns.filter((column) => census.isYesNo(column));
    return (
      [columnsFor('response', names, columns), yesNo].find(({ length }) => length > 0) ?? [
        ...columns,
      ]
    );
  };
  const mayHold = (column: number): boolean =>
    holdsNumbers(options) ? census.values(column).every(isNumber) : census.isCategorical(column);
  const possible = rest.filter((column) => rank(column) < Infinity || mayHold(column));
  const secondOpinions = table.rows.length - table.distinct(item).length;
  const fixed = possible.filter(
    (column) => secondOpinions > 0 && !variesWithin(evidence, item, column),
  );
  const isTrait = (column: number): boolean =>
    rank(column) === Infinity &&
    recurs(table, respondent) &&
    !variesWithin(evidence, respondent, column);
  const varying = best(possible.filter((column) => !fixed.includes(column) && !isTrait(column)));
  const unanimous = best(fixed.filter((column) => !isKey(column)));
  if (varying.length === 0) return { candidates: unanimous, fixed };

  // Responses follow the truth, as a mark such as `correct` does not.
  const truths = fixed.filter(
    (column) => census.counts(column).size > 1 || rank(column) < Infinity,
  );
  const following = varying.filter((column) =>
    truths.some((truth) => follows(evidence, column, truth)),
  );
  if (following.length > 0) return { candidates: following, fixed };

  // Failing that, a fixed column with as good a name leaves a doubt.
  const rivals = truths.filter(
    (c) => rank(c) <= rank(varying[0]) && (rank(c) < Infinity || isKey(c)),
  );
  const named = rivals.filter((column) => unanimous.includes(column));
  const isUnremarkable =
    named.length > 0 &&
    secondOpinions < FEWEST_SECOND_OPINIONS &&
    !varying.some((column) => shareValues(census, column, named[0]));
  return { candidates: isUnremarkable ? named : [...varying, ...rivals], fixed };
}
