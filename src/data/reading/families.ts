/** What names say together: details that belong to a question, and numbered runs. */
import { groupBy } from '../../math/group-by.js';
import { quote } from '../phrases.js';
import { isNumberedItem } from '../tables/names.js';
import { AmbiguityError } from './ambiguity.js';
import { variesWithin } from './dependence.js';
import type { Evidence } from './reading.js';

const LONGEST_AFFIX = 40;
/** Not `/`, after which KoboToolbox puts the choices of a question that has several. */
const SEPARATOR = /[\s_.:[(-]/;
const SHORTEST_RUN = 3;
const MOST_RUNS = 8;
/** Fewer could agree by chance. */
const FEWEST_MIRRORED_CELLS = 30;

/**
 * Columns named as another is, with a prefix or suffix that repeats: points, feedback, timing.
 * @returns The question of each.
 */
export function findDetails(evidence: Evidence, columns: readonly number[]): Map<number, number> {
  const { table, census } = evidence;
  const byName = new Map(columns.map((column) => [table.names[column], column]));
  const affixed = columns.flatMap((detail) =>
    [...splits(table.names[detail])].flatMap(([stem, affix]) => {
      const question = byName.get(stem);
      return question !== undefined && /\p{L}{2}/u.test(affix) ? [{ detail, question, affix }] : [];
    }),
  );
  const byAffix = groupBy(affixed, ({ affix }) => affix.replace(/\d+/g, '#'));

  const suffixed = new Set(affixed.map(({ detail }) => detail));
  const plain = columns.filter((column) => !suffixed.has(column) && census.isCategorical(column));
  const details = [...byAffix].filter(([affix, all]) => {
    const pairs = all.filter(({ question }) => census.isCategorical(question));
    if (pairs.length < 2) return false;
    // "Tea" and "iced tea" are two items: they have the same labels, and neither fixes the other.
    const isItem = ({ detail, question }: (typeof pairs)[number]): boolean =>
      census.values(detail).some((key) => census.counts(question).has(key)) &&
      variesWithin(evidence, question, detail);
    const isSystematic = /[^\p{L}\s]/u.test(affix) && 2 * pairs.length >= plain.length;
    return isSystematic || !pairs.some(isItem);
  });
  return new Map(
    details.flatMap(([, all]) => all.map(({ detail, question }) => [detail, question])),
  );
}

/** Each way to cut a short affix off a name. A prefix keeps its mark at its end. */
function* splits(name: string): Generator<[stem: string, affix: string]> {
  for (let length = 2; length < Math.min(name.length, LONGEST_AFFIX); length++) {
    if (SEPARATOR.test(name[name.length - length]))
      yield [name.slice(0, -length), name.slice(-length)];
    if (SEPARATOR.test(name[length - 1])) yield [name.slice(length), name.slice(0, length)];
  }
}

interface Numbered {
  readonly index: number;
  readonly number: number;
  /** Whether a word follows the number, as in `Q20_Click Count`. */
  readonly hasWord: boolean;
}

/**
 * The names that count up after one stem, as `q1`, `q2`, `q3a` do.
 * @returns Their indices; none, unless they are most of the names, or plainly items.
 */
export function findRuns(names: readonly string[]): Set<number> {
  const numbered = names.flatMap((name, index) => {
    const match = /^(\D{0,40})(\d{1,9})(.{0,40})/.exec(name);
    if (!match) return [];
    const [, stem, digits, tail] = match;
    return {
      index,
      stem: stem.toLowerCase(),
      number: Number(digits),
      hasWord: /\p{L}{2}/u.test(tail),
    };
  });
  const byStem = groupBy(numbered, ({ stem }) => stem);
  const runs = [...byStem.values()].map(withoutStrays).filter((run) => run.length > 1);
  const members = runs.flat().map(({ index }) => index);
  const isItems = runs.some(
    (run) => run.length >= SHORTEST_RUN && isNumberedItem(names[run[0].index]),
  );
  const isMost =
    2 * members.length > names.length &&
    runs.some((run) => run.length >= SHORTEST_RUN && countsUp(run));
  return new Set(isItems || isMost ? members : []);
}

/** Stops at two runs such as `q1_said` and `q1_correct`, if one follows from the other throughout. */
export function refuseMirroredRuns(evidence: Evidence, columns: readonly number[]): void {
  const { table, census } = evidence;
  const byPattern = groupBy(columns, (column) => table.names[column].replace(/\d+/, '*'));
  const runs = [...byPattern].filter(([, run]) => run.length >= SHORTEST_RUN).slice(0, MOST_RUNS);
  for (const [pattern, run] of runs)
    for (const [other, mirror] of runs) {
      if (other === pattern || mirror.length !== run.length) continue;
      const varied = mirror.filter((column) => census.counts(column).size > 1).length;
      const isFixed = (column: number, at: number): boolean =>
        !variesWithin(evidence, run[at], column);
      if (varied * table.rows.length >= FEWEST_MIRRORED_CELLS && mirror.every(isFixed))
        throw new AmbiguityError(
          `${table.sheet.file.name}: the columns ${quote(other)} follow from the columns ${quote(pattern)}, as marks do from responses`,
          [pattern, other].map((glob) => [
            `the responses are in ${quote(glob)}`,
            { items: [glob] },
          ]),
        );
    }
}

/** Where most are bare, one with a word is of the run only if it fills a gap, as `q3_rev` may. */
function withoutStrays(run: Numbered[]): Numbered[] {
  const bare = run.filter(({ hasWord }) => !hasWord);
  if (2 * bare.length <= run.length) return run;
  const taken = new Set(bare.map(({ number }) => number));
  return run.filter(
    ({ number, hasWord }) =>
      !hasWord || (!taken.has(number) && (taken.has(number - 1) || taken.has(number + 1))),
  );
}

/** Unlike the numbers in "Is 2 prime?", "Is 9 prime?" and "Is 51 prime?". */
function countsUp(run: readonly Numbered[]): boolean {
  const numbers = new Set(run.map(({ number }) => number));
  const followers = [...numbers].filter((number) => numbers.has(number - 1));
  return 2 * followers.length >= numbers.size - 1;
}
