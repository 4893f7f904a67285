/** Whether items have more in common than the ability. */
import { randomStream } from '../../math/random.js';
import { dot, median } from '../../math/vectors.js';
import type { Column } from './residuals.js';

/** Yen's Q3 without its bias: the residuals' product is averaged over the ability's posterior, and so has a mean of 0. */
export interface Pair {
  readonly first: number;
  readonly second: number;
  readonly shared: number;
  readonly correlation: number;
  readonly z: number;
}

/** The residuals' first principal component. */
export interface Contrast {
  readonly eigenvalue: number;
  readonly loadings: Float64Array;
  /** About the most that chance alone adds to the eigenvalue. */
  readonly noise: number;
  readonly isBeyondChance: boolean;
}

const FEWEST_SHARED = 30;
/** Products of residuals. On a long test, it limits how far apart a pair may stand. */
const BUDGET = 5e7;

export function pairsOf(columns: readonly Column[], respondents: number): Pair[] {
  const reach = Math.max(1, BUDGET / columns.reduce((sum, { count }) => sum + count, 0));
  const places = new Int32Array(respondents).fill(-1);
  const pairs: Pair[] = [];
  columns.forEach((one, first) => {
    one.respondent.forEach((respondent, at) => (places[respondent] = at));
    for (let second = first + 1; second < Math.min(columns.length, first + 1 + reach); second++) {
      const pair = pairOf(one, columns[second], places);
      if (pair.shared >= FEWEST_SHARED && Number.isFinite(pair.z))
        pairs.push({ first, second, ...pair });
    }
    for (const respondent of one.respondent) places[respondent] = -1;
  });
  return pairs;
}

/** @param places Each respondent's in `one`. */
function pairOf(one: Column, other: Column, places: Int32Array): Omit<Pair, 'first' | 'second'> {
  let shared = 0,
    sum = 0,
    squares = 0,
    expected = 0;
  for (let at = 0; at < other.count; at++) {
    const own = places[other.respondent[at]];
    if (own < 0) continue;
    const product = one.leftOver[own] * other.leftOver[at] + one.drift[own] * other.drift[at];
    shared++;
    sum += product;
    squares += product * product;
    expected += one.variance[own] * other.variance[at];
  }
  const spread = Math.sqrt((one.sums.variances / one.count) * (other.sums.variances / other.count));
  // Between easy items the products are skewed, and either variance alone would raise false alarms.
  return {
    shared,
    correlation: sum / shared / spread,
    z: sum / Math.sqrt(Math.max(squares, expected)),
  };
}

/** One pair alone makes no dimension. */
const MOST_Z = 4;
/** The largest eigenvalue of a matrix of n × n standard normals is seldom this far over 2√n (Wigner 1958). */
const MARGIN = 1.5;
const POWER_STEPS = 60;

export function contrastOf(pairs: readonly Pair[], items: number): Contrast {
  const partners = new Float64Array(items);
  for (const { first, second } of pairs) for (const item of [first, second]) partners[item]++;
  const edge = 2 * Math.sqrt(partners.reduce((most, count) => Math.max(most, count), 0));
  const times = (
    vector: Float64Array,
    entryOf: (pair: Pair) => number,
    diagonal: number,
  ): Float64Array => {
    const product = vector.map((value) => diagonal * value);
    for (const pair of pairs) {
      product[pair.first] += entryOf(pair) * vector[pair.second];
      product[pair.second] += entryOf(pair) * vector[pair.first];
    }
    return product;
  };
  const clipped = ({ z }: Pair): number => Math.max(-MOST_Z, Math.min(MOST_Z, z));
  const random = randomStream('', 'contrast');
  let loadings: Float64Array = partners.map(() => random() - 0.5);
  for (let step = 0; step < POWER_STEPS; step++) {
    // The diagonal lifts the negative eigenvalues, so that the largest wins.
    const product = times(loadings, clipped, edge + 1);
    const length = Math.sqrt(dot(product, product));
    loadings = product.map((value) => value / length);
  }
  return {
    loadings,
    noise: edge / Math.sqrt(median(pairs.map(({ shared }) => shared))),
    eigenvalue: dot(
      loadings,
      times(loadings, ({ correlation }) => correlation, 1),
    ),
    isBeyondChance: dot(loadings, times(loadings, clipped, 0)) > edge + MARGIN,
  };
}
