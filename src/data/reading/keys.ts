/** An answer key, a gold standard or a majority vote among the respondents is none of them. */
import type { ReadOptions } from '../options.js';
import { quote } from '../phrases.js';
import { forEachInLine, labelCount, type Responses } from '../responses.js';
import { isAnswerKey } from '../tables/names.js';
import { AmbiguityError } from './ambiguity.js';
import { findRuns } from './families.js';

/** A key stands among the first or last this many. */
const EDGE = 2;
/** Never dissenting is no luck, when the next best respondent does so this often. */
const USUAL_DISSENT = 8;
const FEWEST_RESPONDENTS = 4;
/** Among more, one row more or less changes nothing. */
const MOST_RESPONDENTS = 10_000;

/** Whether a respondent's id names a key. "Gold" amid other surnames does not. */
export function namesKey(
  id: string,
  index: number,
  count: number,
  { include = [] }: ReadOptions,
): boolean {
  if (id.length > 30 || !/^\D+$/.test(id) || !isAnswerKey(id) || include.includes(id)) return false;
  return isAtEdge(index, count) || !/^\p{Lu}\p{Ll}+$/u.test(id);
}

function isAtEdge(index: number, count: number): boolean {
  return index < EDGE || index >= count - EDGE;
}

/**
 * Stops at a key under any other name: a line at the edge of a wide table that is not numbered as
 * the rest are, or that never dissents from them.
 * @param inColumns Whether the respondents were columns, among which anything odd is suspect.
 */
export function refuseUnnamedKey(
  responses: Responses,
  inColumns: boolean,
  file: string,
  options: ReadOptions,
): void {
  const { respondents } = responses;
  if (respondents.length < FEWEST_RESPONDENTS || respondents.length > MOST_RESPONDENTS) return;
  const run = findRuns(respondents);
  const odd = [...respondents.keys()].filter(
    (index) => !run.has(index) && !/\d/.test(respondents[index]),
  );
  const suspects = odd.filter(
    (index) =>
      isAtEdge(index, respondents.length) && !options.include?.includes(respondents[index]),
  );
  if (suspects.length === 0) return;

  const dissents = respondents.map((_, respondent) => dissent(responses, respondent));
  const sorted = dissents.toSorted((a, b) => a - b);
  const isOutsider = run.size > 0 && odd.length <= 2 * EDGE;
  const keys = suspects.filter((index) =>
    isOutsider
      ? inColumns || dissents[index] <= sorted[sorted.length >> 1]
      : dissents[index] === 0 &&
        sorted[1] >= USUAL_DISSENT &&
        responses.byRespondent.count * responses.byItem.count === responses.count,
  );
  if (keys.length === 0) return;
  const ids = keys.map((index) => respondents[index]);
  throw new AmbiguityError(
    `${file}: ${ids.map(quote).join(' and ')} may be an answer key or a majority vote, ` +
      (isOutsider ? 'being outside the numbered respondents' : 'never dissenting from the others'),
    [
      ['so', { exclude: [...(options.exclude ?? []), ...ids] }],
      ['not', { include: [...(options.include ?? []), ...ids] }],
    ],
  );
}

/** How often a respondent goes against a label that more of the others gave. */
function dissent({ byRespondent, byItem, labels }: Responses, respondent: number): number {
  let count = 0;
  forEachInLine(byRespondent, respondent, (item, own) => {
    const support = labelCount(byItem, item, own) - 1;
    if (labels.some((_, label) => label !== own && labelCount(byItem, item, label) > support))
      count++;
  });
  return count;
}
