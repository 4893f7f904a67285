/** Horn's parallel analysis: the correlations' eigenvalues, beside those of noise with the same gaps. */
import { Lanczos } from '../../math/lanczos.js';
import { drawLogGamma, drawNormal, randomStream, type Random } from '../../math/random.js';
import { takeTurns } from '../../platform/threads.js';
import { itemMoments, type Pattern } from './patterns.js';

export interface ParallelAnalysis {
  /** Of the items' correlations, each over the respondents who answered both. The largest 20. */
  eigenvalues: number[];
  /** For each rank, the 95% point of the eigenvalues of noise. */
  noise: number[];
  /** How many of the first stand above that. */
  factors: number;
}

const [MOST_RANKS, MOST_STEPS] = [20, 80];
const REPLICATES = { most: 200, fewest: 20, cost: 1e8 };
/** In multiplications. */
const COST_OF_NORMAL = 30;

/** Vectors whose outer products add up to a pattern's scatter about the items' means. */
type RowsOf = (pattern: Pattern) => readonly Float64Array[];

/** Within the groups. `null` if it would take too long. */
export async function parallelAnalysis(
  groups: readonly Pattern[][],
  size: number,
  signal?: AbortSignal,
): Promise<ParallelAnalysis | null> {
  const patterns = groups.flat();
  const cost = patterns.reduce(
    (sum, { items, deviations }) =>
      sum + items.length * (items.length / 2 + COST_OF_NORMAL) * (1 + deviations.length),
    3 * Math.min(size, MOST_STEPS) * size ** 2,
  );
  if (cost > REPLICATES.cost) return null;
  const random = randomStream('', 'parallel analysis');
  const lanczos = new Lanczos(size, random, Math.min(size, MOST_STEPS));
  const eigenvaluesOf = (rowsOf: RowsOf): number[] =>
    lanczos.largest(correlationsOf(patterns, size, rowsOf), MOST_RANKS, MOST_STEPS);

  const centres = new Map(groups.map((own) => [own[0].group, itemMoments(own, size).means]));
  const eigenvalues = eigenvaluesOf(({ group, items, mean, respondents, deviations }) => [
    mean.map(
      (value, at) =>
        Math.sqrt(respondents.length) * (value - (centres.get(group)?.[items[at]] ?? 0)),
    ),
    ...deviations,
  ]);
  const replicates: number[][] = [];
  const count = Math.max(REPLICATES.fewest, Math.min(REPLICATES.most, REPLICATES.cost / cost));
  while (replicates.length < count) {
    await takeTurns(signal);
    // In a complete group, one respondent's worth goes to the means.
    replicates.push(
      eigenvaluesOf((own) =>
        drawRows(
          random,
          own.respondents.length - Number(patterns.length === groups.length),
          own.items.length,
        ),
      ),
    );
  }
  const noise = eigenvalues.map(
    (_, rank) =>
      Float64Array.from(replicates, (own) => own[rank]).sort()[
        Math.floor(0.95 * replicates.length)
      ],
  );
  const first = eigenvalues.findIndex((value, rank) => value <= noise[rank]);
  return { eigenvalues, noise, factors: first < 0 ? eigenvalues.length : first };
}

/** Bartlett's triangle, which has the scatter of `count` rows of noise. */
function drawRows(random: Random, count: number, length: number): Float64Array[] {
  return Array.from({ length: Math.min(count, length) }, (_, first) => {
    const row = new Float64Array(length);
    row[first] = Math.sqrt(2 * Math.exp(drawLogGamma(random, (count - first) / 2)));
    for (let at = first + 1; at < length; at++) row[at] = drawNormal(random);
    return row;
  });
}

function correlationsOf(patterns: readonly Pattern[], size: number, rowsOf: RowsOf): Float64Array {
  // Of a pair: the sum of its products, and that of its first item's squares.
  const [products, squares] = [0, 1].map(() => new Float64Array(size * size));
  for (const pattern of patterns) {
    const { items } = pattern;
    for (const row of rowsOf(pattern)) {
      for (let first = 0; first < row.length; first++) {
        const [value, start] = [row[first], items[first] * size];
        for (let second = 0; second < row.length && value !== 0; second++) {
          products[start + items[second]] += value * row[second];
          squares[start + items[second]] += value * value;
        }
      }
    }
  }
  return products.map(
    (sum, at) =>
      sum / (Math.sqrt(squares[at] * squares[(at % size) * size + Math.floor(at / size)]) || 1),
  );
}
