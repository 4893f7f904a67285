/** Numbered runs of names, such as `q1`, `q2`, `q3a`, and what stands outside them. */
import { groupBy } from '../../math/group-by.js';
import { quote } from '../phrases.js';
import { AmbiguityError } from './ambiguity.js';
import { variesWithin } from './dependence.js';
import type { Evidence } from './reading.js';

const SHORTEST_RUN = 3;
/** A number after a stem this short is a code, as in `C1`, even if it is the only one. */
const LONGEST_CODE = 3;
const MOST_RUNS = 8;
/** Fewer could agree by chance. */
const FEWEST_MIRRORED_CELLS = 30;

interface Numbered {
  readonly index: number;
  readonly stem: string;
  readonly number: number;
  /** Whether a word follows the number, as in `Q20_Click Count`. */
  readonly hasWord: boolean;
}

/** The indices of the names that count up after a stem, and of those that are plainly not of their kind. */
export function findRuns(names: readonly string[]): { members: number[]; outsiders: number[] } {
  const numbered = names.flatMap((name, index) => {
    const match = /^(\D{0,40})(\d{1,9})(.{0,40})/.exec(name.toLowerCase());
    if (!match) return [];
    const [, stem, digits, tail] = match;
    return { index, stem, number: Number(digits), hasWord: /\p{L}{2}/u.test(tail) };
  });
  const byStem = groupBy(numbered, ({ stem }) => stem);
  const families = [...byStem.values()].map(withoutStrays);
  const members = families.filter((run) => run.length >= SHORTEST_RUN && countsUp(run)).flat();
  const kin = new Set(
    families.flatMap((run) =>
      run.length > 1 || run[0].stem.length <= LONGEST_CODE ? run.map(({ index }) => index) : [],
    ),
  );
  // Tools number only the repeats of a name.
  const isStem = (name: string): boolean => byStem.has(name) || byStem.has(`${name}.`);
  const isOutside = (index: number): boolean =>
    !kin.has(index) && !isStem(names[index].toLowerCase());
  return {
    members: members.map(({ index }) => index).sort((a, b) => a - b),
    outsiders: members.length > 0 ? [...names.keys()].filter(isOutside) : [],
  };
}

/** Where most are bare, one with a word is of the run only if it carries the count on, as `q3_rev` may. */
function withoutStrays(run: Numbered[]): Numbered[] {
  const bare = run.filter(({ hasWord }) => !hasWord);
  if (2 * bare.length <= run.length) return run;
  const [taken, all] = [bare, run].map((members) => new Set(members.map(({ number }) => number)));
  return run.filter(
    ({ number, hasWord }) =>
      !hasWord || (!taken.has(number) && (all.has(number - 1) || all.has(number + 1))),
  );
}

/** Unlike the numbers in "Is 2 prime?", "Is 9 prime?" and "Is 51 prime?". */
function countsUp(run: readonly Numbered[]): boolean {
  const numbers = new Set(run.map(({ number }) => number));
  const followers = [...numbers].filter((number) => numbers.has(number - 1));
  return 2 * followers.length >= numbers.size - 1;
}

/** Stops at two runs such as `q1_said` and `q1_ok`, if one follows from the other throughout. */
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
