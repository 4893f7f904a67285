/** An answer key, a gold standard or a majority vote among the respondents is none of them. */
import type { ReadOptions } from '../options.js';
import { quote } from '../phrases.js';
import { forEachInLine, labelCount, lineLength, type Responses } from '../responses.js';
import { namesAnswers } from '../tables/names.js';
import { AmbiguityError } from './ambiguity.js';
import { findRuns } from './runs.js';

/** A key stands among the first or last this many. */
const EDGE = 2;
/** Never dissenting is no luck, when the next best respondent does so this often. */
const USUAL_DISSENT = 8;
const FEWEST_RESPONDENTS = 4;
/** Among more, one row more or less changes nothing. */
const MOST_RESPONDENTS = 10_000;

/** Whether a respondent's id names a key, and cannot be a surname. */
export function namesKey(id: string, { include = [] }: ReadOptions): boolean {
  return (
    /^\D{2}/.test(id) &&
    namesAnswers(id) &&
    !/^(Gold(en)?|Keys?)$/.test(id) &&
    !include.includes(id)
  );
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
  const { members, outsiders } = findRuns(respondents);
  const isOutside = outsiders.length > 0 && 2 * outsiders.length <= members.length;
  const suspects = (members.length > 0 ? outsiders : [...respondents.keys()]).filter(
    (index) =>
      isAtEdge(index, respondents.length) && !options.include?.includes(respondents[index]),
  );
  if (suspects.length === 0) return;

  const dissents = respondents.map((_, respondent) => dissent(responses, respondent));
  const [, second] = dissents.toSorted((a, b) => a - b);
  const reasonFor = (index: number): string | null => {
    if (namesAnswers(respondents[index])) return 'by its name';
    if (isOutside && (inColumns || dissents[index] <= second))
      return 'being outside the numbered respondents';
    const isComplete = lineLength(responses.byRespondent, index) === responses.items.length;
    const isUnnumbered = !/\d/.test(respondents[index]);
    return isUnnumbered && isComplete && dissents[index] === 0 && second >= USUAL_DISSENT
      ? 'never dissenting from the others'
      : null;
  };
  const keys = suspects.filter(reasonFor);
  if (keys.length === 0) return;
  const ids = keys.map((index) => respondents[index]);
  throw new AmbiguityError(
    `${file}: ${ids.map(quote).join(' and ')} may be an answer key or a majority vote, ${reasonFor(keys[0])}`,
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
