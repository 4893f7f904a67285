/**
 * Minimum-residual factoring: the loadings whose products best give the measured pairs, in least
 * squares. One respondent's are solved for at a time, so neither the diagonal nor a missing pair
 * needs a stand-in, and a communality can be held to 1.
 */
import type { PairMatrix } from './agreement.js';
import { paceBetween, type Pace } from './pace.js';
import { principalAxis } from './principal-axis.js';

type Loadings = readonly [first: Float64Array, second: Float64Array];

export interface Factors {
  /** Of the one-factor fit. */
  readonly first: Float64Array;
  /** The lesser principal axis of the two-factor fit; `null` for too few respondents. */
  readonly second: Float64Array | null;
  readonly converged: boolean;
}

/** With fewer, two factors have more loadings than there are pairs to fix them. */
const FEWEST_FOR_TWO_FACTORS = 5;

/** On the largest step of a sweep. */
const TOLERANCE = 1e-6;
/** A fit may visit this many entries of the matrix, within limits on its sweeps. */
const BUDGET = { entries: 5e9, fewestSweeps: 500, mostSweeps: 50_000 };
/** Any factor under 2 still lowers the residual. It speeds the second factor, which is often flat. */
const OVERSHOOT = 1.6;
/** Keeps a loading where it is if the pairs say nothing of it. */
const DAMPING = 1e-12;
/** On a length that is to be 1. */
const NEAR_ENOUGH = 1e-13;
const MOST_RIDGES = 50;

export async function factor(matrix: PairMatrix, pace: Pace): Promise<Factors> {
  const zeros = (): Float64Array => new Float64Array(matrix.size);
  const first = principalAxis(matrix, zeros());
  // A second factor of zeros stays so.
  const converged = await descend(matrix, [first, zeros()], 1, paceBetween(pace, 0, 0.3));
  orient(
    first,
    first.reduce((sum, loading) => sum + loading),
  );
  if (matrix.size < FEWEST_FOR_TWO_FACTORS) return { first, second: null, converged };

  const both = [first.slice(), principalAxis(matrix, first)] as const;
  const bothConverged = await descend(matrix, both, OVERSHOOT, paceBetween(pace, 0.3, 1));
  const second = lesserAxis(both);
  orient(
    second,
    second.reduce((most, next) => (Math.abs(next) > Math.abs(most) ? next : most)),
  );
  return { first, second, converged: converged && bothConverged };
}

/** @returns Whether it converged. */
async function descend(
  matrix: PairMatrix,
  loadings: Loadings,
  overshoot: number,
  pace: Pace,
): Promise<boolean> {
  const { entries, fewestSweeps, mostSweeps } = BUDGET;
  const sweeps = Math.min(mostSweeps, Math.max(fewestSweeps, entries / matrix.size ** 2));
  let done = 0;
  for (let sweep = 0; sweep < sweeps; sweep++) {
    const step = sweepRows(matrix, loadings, overshoot);
    if (step < TOLERANCE) return true;
    done = Math.max(done, sweep / sweeps, Math.log(step) / Math.log(TOLERANCE));
    await pace(done);
  }
  return false;
}

/** Regresses each row in turn on the others' loadings. Returns the length of the largest step. */
function sweepRows(
  { size, starts, others, values }: PairMatrix,
  [xs, ys]: Loadings,
  overshoot: number,
): number {
  const best = new Float64Array(2);
  let largest = 0;
  for (let row = 0; row < size; row++) {
    const x = xs[row];
    const y = ys[row];
    let xx = 0;
    let xy = 0;
    let yy = 0;
    let xValue = DAMPING * x;
    let yValue = DAMPING * y;
    for (let at = starts[row], end = starts[row + 1]; at < end; at++) {
      const otherX = xs[others[at]];
      const otherY = ys[others[at]];
      xx += otherX * otherX;
      xy += otherX * otherY;
      yy += otherY * otherY;
      xValue += otherX * values[at];
      yValue += otherY * values[at];
    }
    solveInDisc(xx, xy, yy, xValue, yValue, best);
    const xStep = best[0] - x;
    const yStep = best[1] - y;
    const factor = (x + overshoot * xStep) ** 2 + (y + overshoot * yStep) ** 2 <= 1 ? overshoot : 1;
    xs[row] = x + factor * xStep;
    ys[row] = y + factor * yStep;
    largest = Math.max(largest, xStep * xStep + yStep * yStep);
  }
  return Math.sqrt(largest);
}

/**
 * Solves the normal equations for a communality of at most 1. Where that binds (a Heywood case),
 * the answer is that of the ridge regression whose loadings have length 1. Newton's method on the
 * reciprocal of their length rises to that ridge (Moré & Sorensen 1983).
 */
function solveInDisc(
  xx: number,
  xy: number,
  yy: number,
  xValue: number,
  yValue: number,
  best: Float64Array,
): void {
  for (let round = 0, ridge = DAMPING; round < MOST_RIDGES; round++) {
    const determinant = Math.max(0, xx * yy - xy * xy) + ridge * (xx + yy + ridge);
    const x = ((yy + ridge) * xValue - xy * yValue) / determinant;
    const y = ((xx + ridge) * yValue - xy * xValue) / determinant;
    const length = Math.sqrt(x * x + y * y);
    best[0] = x / Math.max(1, length);
    best[1] = y / Math.max(1, length);
    if (length <= 1 + NEAR_ENOUGH) return;
    const curve =
      (Math.max(0, yy * x * x - 2 * xy * x * y + xx * y * y) + ridge * length * length) /
      determinant;
    ridge += ((length - 1) * length * length) / curve;
  }
}

/** Any rotation of two factors fits alike. This is the one that leaves the second the least. */
function lesserAxis([xs, ys]: Loadings): Float64Array {
  const cross = xs.reduce((sum, x, row) => sum + x * ys[row], 0);
  const angle = Math.atan2(2 * cross, sumOfSquares(xs) - sumOfSquares(ys)) / 2;
  return ys.map((y, row) => y * Math.cos(angle) - xs[row] * Math.sin(angle));
}

/** A factor's sign is arbitrary. Adding 0 turns −0 into 0. */
function orient(loadings: Float64Array, positive: number): void {
  const sign = positive < 0 ? -1 : 1;
  loadings.forEach((loading, row) => (loadings[row] = sign * loading + 0));
}

/** Of a factor's loadings, this is its eigenvalue. */
export function sumOfSquares(loadings: Float64Array): number {
  return loadings.reduce((sum, loading) => sum + loading * loading, 0);
}
