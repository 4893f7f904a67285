/** Columns that belong to a question: named as it is, with a prefix or suffix that repeats. */
import { groupBy } from '../../math/group-by.js';
import { follows, shareValues, unevenness, variesWithin } from './dependence.js';
import type { Evidence } from './reading.js';

const LONGEST_AFFIX = 40;
/** Not `/`, after which KoboToolbox puts the choices of a question that has several. */
const SEPARATOR = /[\s_.:[(-]/;
/** These settle it, though most details show themselves by what they hold. */
const DETAIL_WORD =
  /(?<!\p{L})(points?|score|correct|feedback|time|timing|rt|clicks?|order|do|confiden(t|ce))(?!\p{L})/u;
/** Standard errors by which the shares of Yes differ among items. */
const UNEVEN = 3;
const FEWEST_TO_JUDGE = 5;

interface Affixed {
  readonly detail: number;
  readonly question: number;
}

/** @returns The question of each detail. */
export function findDetails(evidence: Evidence, columns: readonly number[]): Map<number, number> {
  const { table, census } = evidence;
  const cuts = columns.flatMap((column) => cutsOf(table.names[column].toLowerCase(), column));
  const byStem = groupBy(cuts, ({ stem }) => stem);
  const affixed = cuts.flatMap(({ column: detail, stem, affix }) => {
    // With no column of the bare name, `q1_correct` belongs to `q1_said`.
    const isNamed = DETAIL_WORD.test(affix);
    const kin = (byStem.get(stem) ?? []).slice(0, LONGEST_AFFIX);
    const question =
      kin.find((cut) => cut.affix === '') ??
      kin.find((cut) => isNamed && !DETAIL_WORD.test(cut.affix) && /\p{L}/u.test(cut.affix));
    return question && /\p{L}{2}/u.test(affix)
      ? [{ detail, question: question.column, affix }]
      : [];
  });
  const all = new Set(affixed.map(({ detail }) => detail));
  const questions = columns.filter((column) => !all.has(column) && census.isCategorical(column));

  const kinds = [...groupBy(affixed, ({ affix }) => affix.replace(/\d+/g, '#'))];
  const details = kinds.filter(([affix, members]) => {
    const pairs = members.filter(({ question }) => census.isCategorical(question));
    if (pairs.length < 2) return false;
    // Other values are no responses, and points are fixed by the response.
    const free = pairs.filter(
      ({ detail, question }) =>
        shareValues(census, detail, question) && variesWithin(evidence, question, detail),
    );
    if (free.length === 0) return true;
    const isSystematic = 2 * pairs.length >= questions.length;
    const isNoise = (): boolean =>
      pairs.length >= FEWEST_TO_JUDGE && !areResponses(evidence, pairs);
    return isSystematic && (DETAIL_WORD.test(affix) || isNoise());
  });
  return new Map(
    details.flatMap(([, members]) => members.map(({ detail, question }) => [detail, question])),
  );
}

/** Unlike an order of display, a second wave or model follows the first, and other items differ. */
function areResponses(evidence: Evidence, pairs: readonly Affixed[]): boolean {
  const following = pairs.filter(({ detail, question }) => follows(evidence, detail, question));
  const tallies = pairs.map(({ detail }) => evidence.census.counts(detail));
  const [key] = evidence.census.values(pairs[0].question);
  const totals = tallies.map((counts) =>
    [...counts.values()].reduce((sum, count) => sum + count, 0),
  );
  return (
    2 * following.length > pairs.length ||
    unevenness(
      tallies.map((counts) => counts.get(key) ?? 0),
      totals,
    ) > UNEVEN
  );
}

/** The whole name, and each way to cut a short affix off it. */
function cutsOf(name: string, column: number): { column: number; stem: string; affix: string }[] {
  const cuts = [{ column, stem: name, affix: '' }];
  for (let length = 2; length < Math.min(name.length, LONGEST_AFFIX); length++) {
    if (SEPARATOR.test(name[name.length - length]))
      cuts.push({ column, stem: name.slice(0, -length), affix: name.slice(-length) });
    if (SEPARATOR.test(name[length - 1]))
      cuts.push({ column, stem: name.slice(length), affix: name.slice(0, length) });
  }
  return cuts;
}
