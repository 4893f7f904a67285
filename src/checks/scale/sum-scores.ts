/** S-X² (Orlando & Thissen 2000; for levels, Kang & Chen 2008): an item's responses at each sum score. */
import { lineLength, type Lines } from '../../data/responses.js';
import { chiSquareTail } from '../../math/chi-square.js';
import { dot } from '../../math/vectors.js';
import { groupOf, type ItemCurves, type Scale } from './scale.js';

export interface SumScoreFit {
  statistic: number;
  df: number;
  pValue: number;
}

/** By level. */
type Row = Record<'observed' | 'expected', number[]>;

/** Beyond this top score, the table is too sparse to be worth its cost. */
const MOST_SCORE = 300;
const LEAST_EXPECTED = 1;

/**
 * Of the respondents who answered every item. There is none unless most did.
 *
 * @param parametersOf How many an item with so many levels has.
 */
export function sumScoreFits(
  scale: Scale,
  sumScores: ArrayLike<number>,
  parametersOf: (levels: number) => number,
): (SumScoreFit | null)[] {
  const { data, nodes, priors, items } = scale;
  const top = items.reduce((sum, { labels }) => sum + labels.length - 1, 0);
  const people = priors.map(() => new Float64Array(top + 1));
  const sums = new Int32Array(data.respondents.length).map((_, respondent) => {
    if (lineLength(data.byRespondent, respondent) < items.length) return -1;
    people[groupOf(data, respondent)][sumScores[respondent]]++;
    return sumScores[respondent];
  });
  const fits: (SumScoreFit | null)[] = items.map(() => null);
  if (top > MOST_SCORE || 2 * sums.filter((sum) => sum >= 0).length < sums.length) return fits;

  const fitOf = (item: number, others: readonly Float64Array[]): SumScoreFit | null => {
    const { labels, chances } = items[item];
    const empty = (): number[] => labels.map(() => 0);
    const rows = Array.from({ length: top + 1 }, (): Row => ({
      observed: empty(),
      expected: empty(),
    }));
    labels.forEach((label, level) => {
      const counts = countSums(data.byItem, item * data.byItem.labels + label, sums, top);
      rows.forEach(({ observed }, sum) => (observed[level] = counts[sum + 1]));
    });
    priors.forEach((prior, group) => {
      const weighted = chances.map((own) => own.map((chance, node) => chance * prior[node]));
      rows.forEach(({ expected }, sum) => {
        if (people[group][sum] === 0) return;
        const joint = weighted.map((own, level) =>
          others[sum - level] ? dot(own, others[sum - level]) : 0,
        );
        joint.forEach(
          (value, level) => (expected[level] += (people[group][sum] * value) / sumOf(joint)),
        );
      });
    });
    const cells = pooled(rows, labels.length - 1).map(pooledLevels);
    const df =
      sumOf(cells.map(({ expected }) => expected.length - 1)) - parametersOf(labels.length);
    const statistic = sumOf(
      cells.flatMap(({ observed, expected }) =>
        expected.map((own, at) => (observed[at] - own) ** 2 / own),
      ),
    );
    return df > 0 && statistic >= 0
      ? { statistic, df, pValue: chiSquareTail(statistic, df) }
      : null;
  };
  // Halving gives each item the distribution of the others' sum in n log n steps.
  const descend = (from: number, to: number, others: readonly Float64Array[]): void => {
    const middle = (from + to) >> 1;
    if (middle === from) fits[from] = fitOf(from, others);
    else {
      descend(from, middle, items.slice(middle, to).reduce(withItem, others));
      descend(middle, to, items.slice(from, middle).reduce(withItem, others));
    }
  };
  descend(0, items.length, [nodes.map(() => 1)]);
  return fits;
}

/** From −1, which stands for those who have no sum. */
function countSums(
  { starts, others }: Lines,
  group: number,
  sums: Int32Array,
  top: number,
): Uint32Array {
  const counts = new Uint32Array(top + 2);
  for (let at = starts[group]; at < starts[group + 1]; at++) counts[sums[others[at]] + 1]++;
  return counts;
}

/** Lord and Wingersky's (1984) step: each sum's chance at each node, with one more item. */
function withItem(sums: readonly Float64Array[], { chances }: ItemCurves): Float64Array[] {
  const { length } = chances[0];
  const all = new Float64Array((sums.length + chances.length - 1) * length);
  sums.forEach((before, sum) => {
    chances.forEach((own, level) => {
      const start = (sum + level) * length;
      for (let node = 0; node < length; node++) all[start + node] += before[node] * own[node];
    });
  });
  return Array.from({ length: all.length / length }, (_, sum) =>
    all.subarray(sum * length, (sum + 1) * length),
  );
}

/** The lowest and highest sums say nothing. Those that rule a level out, or expect too few, join a neighbour. */
function pooled(all: readonly Row[], highest: number): Row[] {
  const sizeOf = (row: Row | undefined): number => (row ? sumOf(row.observed) : Infinity);
  const top = all.length - 1;
  if (top < 2 * highest) return [];
  const rows = all.slice(highest, top - highest + 1);
  for (let sum = 1; sum < highest; sum++) {
    join(rows[0], all[sum]);
    join(rows[rows.length - 1], all[top - sum]);
  }
  const kept = rows.filter((row) => sizeOf(row) > 0);
  const absorb = (isThin: (row: Row) => boolean, goesUp: (at: number) => boolean): void => {
    for (let at = kept.findIndex(isThin); at >= 0 && kept.length > 1; at = kept.findIndex(isThin)) {
      join(kept[goesUp(at) ? at + 1 : at - 1], kept[at]);
      kept.splice(at, 1);
    }
  };
  absorb(
    (row) => sizeOf(row) === 1,
    (at) => at + 1 < kept.length,
  );
  absorb(
    (row) => Math.min(...pooledLevels(row).expected) < LEAST_EXPECTED,
    (at) => sizeOf(kept[at + 1]) < sizeOf(kept[at - 1]),
  );
  return kept;
}

/** The level that expects the fewest joins its smaller neighbour, until all expect enough or two are left. */
function pooledLevels(row: Row): Row {
  const [observed, expected] = [[...row.observed], [...row.expected]];
  while (expected.length > 2 && Math.min(...expected) < LEAST_EXPECTED) {
    const at = expected.lastIndexOf(Math.min(...expected));
    const goesUp = at === 0 || expected[at + 1] < expected[at - 1];
    for (const own of [observed, expected]) {
      own[goesUp ? at + 1 : at - 1] += own[at];
      own.splice(at, 1);
    }
  }
  return { observed, expected };
}

function join(target: Row, { observed, expected }: Row): void {
  observed.forEach((count, level) => (target.observed[level] += count));
  expected.forEach((count, level) => (target.expected[level] += count));
}

function sumOf(values: readonly number[]): number {
  return values.reduce((sum, value) => sum + value, 0);
}
