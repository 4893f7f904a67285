/** What fit indices set a factor model against: each group's own means and covariances, and no covariances. */
import { invert } from '../../math/cholesky.js';
import { dot, identity, step } from '../../math/vectors.js';
import { takeTurns } from '../../platform/threads.js';
import { itemMoments, type Pattern } from './patterns.js';

const MOST_ITERATIONS = 300;
const TOLERANCE = 1e-6;

/** Beyond this, an item as good as follows from the others. */
const MOST_PRECISION = 1e8;

/** Multiplications in one iteration. */
const MOST_COST = 2e8;

/** On the standard scales. */
export interface Reference {
  readonly logLikelihood: number;
  readonly parameters: number;
}

/** Of one group, with the items independent. */
export function independenceFit(patterns: readonly Pattern[], size: number): Reference {
  const { counts, variances } = itemMoments(patterns, size);
  const logLikelihood =
    -dot(
      counts,
      variances.map((variance) => 1 + Math.log(variance)),
    ) / 2;
  return { logLikelihood, parameters: 2 * size };
}

/** How many respondents answered each pair of items. */
function sharedCounts(patterns: readonly Pattern[], size: number): Float64Array {
  const counts = new Float64Array(size * size);
  for (const { items, respondents } of patterns)
    for (const first of items)
      for (const second of items) counts[first * size + second] += respondents.length;
  return counts;
}

/**
 * Of one group, by EM. A pair of items that nobody answered has no parameter.
 *
 * @returns `null` if it has no clear maximum, as with few responses, or would take too long.
 */
export async function saturatedFit(
  patterns: readonly Pattern[],
  size: number,
  signal?: AbortSignal,
): Promise<Reference | null> {
  const cost = patterns.reduce(
    (sum, { items, deviations }) =>
      sum + (size - items.length) ** 3 + size ** 2 * (2 + deviations.length),
    0,
  );
  if (cost > MOST_COST || patterns.some(({ items }) => new Set(items).size < items.length))
    return null;
  const shared = sharedCounts(patterns, size);
  if (shared.some((count, at) => count <= size && (count > 0 || at % (size + 1) === 0)))
    return null;
  const parameters = size + (shared.filter(Boolean).length + size) / 2;
  const count = patterns.reduce((sum, { respondents }) => sum + respondents.length, 0);

  let [mean, covariance, last] = [new Float64Array(size), identity(size), -Infinity];
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    await takeTurns(signal);
    const precision = covariance;
    let logLikelihood = (-count * invert(precision)) / 2;
    if (Number.isNaN(logLikelihood) || precision.some((row, item) => row[item] > MOST_PRECISION))
      return null;
    const sums = {
      first: new Float64Array(size),
      second: covariance.map((row) => row.map(() => 0)),
    };
    for (const pattern of patterns) logLikelihood += addExpected(pattern, mean, precision, sums);
    if (logLikelihood - last < TOLERANCE * size) return { logLikelihood, parameters };
    last = logLikelihood;
    const shift = sums.first.map((sum) => sum / count);
    mean = mean.map((value, item) => value + shift[item]);
    covariance = sums.second.map((row, item) =>
      row.map((sum, other) => sum / count - shift[item] * shift[other]),
    );
  }
  return null;
}

/** Adds the completed responses' moments about the mean. @returns The pattern's own part of the log-likelihood. */
function addExpected(
  { items, respondents: { length: count }, mean: own, deviations }: Pattern,
  mean: Float64Array,
  precision: readonly Float64Array[],
  { first, second }: { first: Float64Array; second: Float64Array[] },
): number {
  const absent = [...mean.keys()].filter((item) => !items.includes(item));
  const given = absent.map((item) => Float64Array.from(absent, (other) => precision[item][other]));
  const logDeterminant = invert(given);
  absent.forEach((item, row) => {
    absent.forEach((other, at) => (second[item][other] += count * given[row][at]));
  });
  const offset = own.map((value, place) => Math.sqrt(count) * (value - mean[items[place]]));
  let squares = 0;
  for (const row of [offset, ...deviations]) {
    const whole = new Float64Array(mean.length);
    items.forEach((item, place) => (whole[item] = row[place]));
    const pulls = Float64Array.from(absent, (item) => dot(precision[item], whole));
    absent.forEach((item, at) => (whole[item] = -dot(given[at], pulls)));
    whole.forEach((value, item) => {
      squares += value * dot(precision[item], whole);
      step(second[item], second[item], value, whole);
    });
    if (row === offset) step(first, first, Math.sqrt(count), whole);
  }
  return -(count * logDeterminant + squares) / 2;
}
