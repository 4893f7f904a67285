/** How many classes some responses can tell apart at all, whatever their number. */
import { forEachInLine, lineLength, type Responses } from '../../data/responses.js';
import { randomStream, type Random } from '../../math/random.js';
import { labelCounts } from '../../models/classes/parts.js';

/** A product of two residues is exact in float64. */
const PRIME = 67_108_859;

/** Elimination takes the cube of this. Beyond it, three responses together are taken as enough. */
const MOST_PARAMETERS = 250;
const PATTERNS_PER_PARAMETER = 20;

/** How many different patterns of responses there are, counted no further than `most`. */
export function countPatterns({ byRespondent }: Responses, most: number): number {
  const patterns = new Set<string>();
  for (let line = 0; line < byRespondent.count && patterns.size < most; line++) {
    let pattern = '';
    forEachInLine(byRespondent, line, (item, label) => (pattern += ` ${item}:${label}`));
    if (pattern) patterns.add(pattern);
  }
  return patterns.size;
}

/**
 * Whether the chances of all patterns of responses would fix the classes' shares, at almost every value
 * of the parameters. Counting is not enough: 4 binary items have 15 free chances for the 14 parameters of
 * 3 classes, and yet fix only 13 (Goodman 1974).
 *
 * @param further Parameters beyond those of latent classes. They are only counted.
 */
export function isIdentified(data: Responses, classes: number, further = 0): boolean {
  if (classes === 1) return true;
  const counts = labelCounts(data);
  const parameters = classes - 1 + classes * counts.reduce((sum, count) => sum + count - 1, 0);
  if (parameters + further >= counts.reduce((cells, count) => cells * count)) return false;

  const lengths = data.respondents.map((_, line) => lineLength(data.byRespondent, line));
  const longest = lengths.reduce((most, length) => Math.max(most, length));
  const busiest = itemsOf(data, lengths.indexOf(longest)).map((item) => counts[item]);
  if (meetsKruskal(busiest, classes)) return true;
  return parameters > MOST_PARAMETERS ? longest > 2 : fixesShares(data, counts, classes);
}

function itemsOf({ byRespondent }: Responses, respondent: number): number[] {
  const items = new Set<number>();
  forEachInLine(byRespondent, respondent, (item) => items.add(item));
  return [...items];
}

/** It is enough that the items fall into three sets with this many patterns (Allman et al. 2009, Theorem 4). */
function meetsKruskal(counts: readonly number[], classes: number): boolean {
  const sets = [1, 1, 1];
  for (const count of counts.toSorted((first, second) => second - first))
    sets[sets.indexOf(Math.min(...sets))] *= count;
  return sets.reduce((sum, patterns) => sum + Math.min(classes, patterns), 0) >= 2 * classes + 2;
}

/**
 * The chances are polynomials, so their Jacobian has its usual rank at a random point modulo a prime,
 * where no rounding can blur it. The shares' columns come last, and each must get a pivot.
 */
function fixesShares(data: Responses, counts: readonly number[], classes: number): boolean {
  const random = randomStream('', 'identification');
  const shares = residuesOfOne(classes, random);
  const profiles = counts.map((count) => shares.map(() => residuesOfOne(count, random)));
  let columns = 0;
  const firsts = counts.map((count) => (columns += classes * (count - 1)) - classes * (count - 1));

  const pivots = new Map<number, number[]>();
  const isDone = (): boolean => shares.slice(1).every((_, each) => pivots.has(columns + each));
  for (let left = PATTERNS_PER_PARAMETER * (columns + classes); left > 0 && !isDone(); left--) {
    const items = itemsOf(data, Math.floor(random() * data.respondents.length));
    const levels = items.map((item) => Math.floor(random() * counts[item]));
    const row = new Array<number>(columns + classes - 1).fill(0);
    // The last of a set of chances is 1 less the others, so it counts against each of them.
    const addSlope = (first: number, count: number, level: number, slope: number): void => {
      for (let at = 0; at < count - 1; at++)
        row[first + at] += at === level ? slope : level === count - 1 ? PRIME - slope : 0;
    };
    shares.forEach((share, each) => {
      const factors = items.map((item, at) => profiles[item][each][levels[at]]);
      addSlope(columns, classes, each, factors.reduce(times, 1));
      items.forEach((item, at) => {
        const slope = factors.with(at, share).reduce(times);
        addSlope(firsts[item] + each * (counts[item] - 1), counts[item], levels[at], slope);
      });
    });
    eliminate(
      pivots,
      row.map((entry) => entry % PRIME),
    );
  }
  return isDone();
}

/** Adds a row to an echelon form, in which each is kept by its first column that is not 0. */
function eliminate(pivots: Map<number, number[]>, row: number[]): void {
  for (let column = 0; column < row.length; column++) {
    const [lead, pivot] = [row[column], pivots.get(column)];
    if (lead === 0) continue;
    if (pivot === undefined) return void pivots.set(column, row);
    for (let at = column; at < row.length; at++)
      row[at] = (row[at] * pivot[column] + (PRIME - lead) * pivot[at]) % PRIME;
  }
}

function times(left: number, right: number): number {
  return (left * right) % PRIME;
}

/** Random, but for their sum. */
function residuesOfOne(length: number, random: Random): number[] {
  const free = Array.from({ length: length - 1 }, () => Math.floor(random() * PRIME));
  return [...free, free.reduce((rest, residue) => (rest + PRIME - residue) % PRIME, 1)];
}
