/** Decides which columns name the respondent and the item, if the table is long. */
import { quote, quoteSome } from '../phrases.js';
import { namesRespondent, rankOf } from '../tables/names.js';
import { type Alternative, AmbiguityError } from './ambiguity.js';
import { repeats } from './dependence.js';
import { findResponses } from './long-response.js';
import { type Cell, oddsOfSecond, SAMPLE_ACROSS, SAMPLE_LINES } from './orientation.js';
import { identifies, identifyingPairs, namedPairs, type Pair } from './pairs.js';
import type { Evidence } from './reading.js';

export const MOST_ALTERNATIVES = 4;
export const AS_WIDE: Alternative = ['each row is a respondent', { layout: 'wide' }];

/** Log odds that need no name to bear them out. */
const DECISIVE = 20;

const BY_NAME = 'its columns are named for a respondent and an item';

export interface Ids {
  readonly pair: Pair;
  readonly why: string;
}

/** By their names, if the cells bear those out; or else by the cells; or else by names alone. */
export function findIds(evidence: Evidence, open: readonly number[]): Ids | null {
  const { table, options } = evidence;
  const named = namedPairs(evidence, open);
  const pair = named.at(0);
  if (pair && repeats(table, pair[0]) && (options.duplicates || identifies(table, pair))) {
    if (named.length > 1) throw doubt(evidence, open, 'several columns could hold the ids', named);
    return { pair, why: BY_NAME };
  }
  return byCells(evidence, open, pair) ?? (pair ? byNamesAlone(evidence, open, pair) : null);
}

function byCells(evidence: Evidence, open: readonly number[], named: Pair | undefined): Ids | null {
  const { table } = evidence;
  // A name such as "subject" may be either's, and so counts for half.
  const support = ([respondent, item]: Pair): number =>
    (namesRespondent(table.names[respondent])
      ? 1
      : rankOf('respondent', table.names[respondent]) === 2
        ? 0.5
        : 0) + Number(rankOf('item', table.names[item]) < Infinity);
  const either = identifyingPairs(evidence, open).flatMap(([a, b]): Pair[] => [
    [a, b],
    [b, a],
  ]);
  const most = Math.max(...either.map(support));
  const pairs = most < 1 ? either : either.filter((pair) => support(pair) === most);
  if (pairs.length === 0) return null;

  const why = `${quoteSome(pairs[0].map((column) => table.title(column)))} repeat, and together identify each row`;
  if (named && repeats(table, named[0]))
    throw doubt(
      evidence,
      open,
      `by their names, many rows would repeat a response; but ${why}`,
      pairs,
      [`${describePair(evidence, named)}, and repeats are to be dropped`, { duplicates: 'first' }],
    );
  if (pairs.length === 1) return { pair: pairs[0], why };

  const [pair, swapped] = pairs;
  const odds = either.length === 2 && most < 1 ? oddsOfEach(evidence, pair, open) : [0, 0];
  const chosen = [pair, swapped].find((one, at) => odds[at] > (support(one) > 0 ? 0 : DECISIVE));
  if (!chosen)
    throw doubt(evidence, open, `${why}, but do not show which is which`, pairs, AS_WIDE);
  return { pair: chosen, why: `${why}; responses to one item agree` };
}

/** A wide table may have items called "task" or "question", or a condition of that name. */
function byNamesAlone(evidence: Evidence, open: readonly number[], pair: Pair): Ids | null {
  const { table, census } = evidence;
  const [respondent, item] = pair;
  const isPoll = table.distinct(item).length === 1;
  const isRepeated = repeats(table, respondent);
  if (census.isYesNo(item) && !isPoll && (!isRepeated || census.isYesNo(respondent))) return null;
  if (isRepeated) return { pair, why: BY_NAME };

  const rest = open.filter((column) => !pair.includes(column));
  const unnamed = rest.filter((column) => rankOf('response', table.names[column]) === Infinity);
  if (
    rest.length > 1 &&
    (unnamed.length === rest.length || rest.filter((c) => census.isYesNo(c)).length > 2)
  )
    return null;
  const rivals =
    isPoll || rest.length === 1 ? [] : unnamed.filter((column) => repeats(table, column));
  if (rivals.length === 0) return { pair, why: BY_NAME };
  const pairs = [respondent, ...rivals].map((column): Pair => [column, item]);
  throw doubt(
    evidence,
    open,
    `no value of ${quote(table.title(respondent))} repeats, so it may only number the rows`,
    pairs,
    ['each row is an item', { layout: 'wide', transpose: true }],
  );
}

export function describePair({ table }: Evidence, [respondent, item]: Pair): string {
  return `${quote(table.title(respondent))} names the respondent and ${quote(table.title(item))} the item`;
}

function doubt(
  evidence: Evidence,
  open: readonly number[],
  problem: string,
  pairs: readonly Pair[],
  ...more: Alternative[]
): AmbiguityError {
  const { table } = evidence;
  const alternatives = pairs.slice(0, MOST_ALTERNATIVES).map((pair): Alternative => {
    const response = findResponses(evidence, pair, open).candidates.at(0);
    const ids = pair.map((column) => table.reference(column));
    return [
      describePair(evidence, pair),
      { columns: [...ids, response === undefined ? 'RESPONSE' : table.reference(response)] },
    ];
  });
  return new AmbiguityError(`${table.sheet.file.name}: ${problem}`, [...alternatives, ...more]);
}

/**
 * The log odds that each column of the pair is the respondents.
 * @param pair The column with fewer values first.
 */
function oddsOfEach(evidence: Evidence, pair: Pair, open: readonly number[]): number[] {
  const { table, census } = evidence;
  const response = findResponses(evidence, pair, open).candidates.at(0);
  if (response === undefined) return [0, 0];
  const lineLength = table.rows.length / table.distinct(pair[1]).length;
  const across = Math.min(1, SAMPLE_ACROSS / lineLength);
  const down = (SAMPLE_LINES * SAMPLE_ACROSS) / (across * table.rows.length);
  const [firsts, seconds] = [across, down].map((share, side) => {
    const codes = table.distinct(pair[side]);
    return new Set(codes.slice(0, Math.ceil(share * codes.length)));
  });
  const cells: Cell[] = [];
  for (const row of table.rows) {
    const [first, second] = [table.sheet.code(row, pair[0]), table.sheet.code(row, pair[1])];
    const key = firsts.has(first) && seconds.has(second) ? census.key(row, response) : null;
    if (key !== null) cells.push([first, second, key]);
  }
  return [cells.map(([first, second, key]): Cell => [second, first, key]), cells].map(oddsOfSecond);
}
