/** Whether an item's responses rise with ability as its curve says. */
import { chiSquareTail } from '../../math/chi-square.js';
import type { Column } from './residuals.js';

/** Respondents of about the same ability, as their other responses have it. */
export interface Band {
  readonly ability: number;
  readonly responses: number;
  /** By level. */
  readonly shares: number[];
  readonly expected: number[];
}

/** A statistic's chance under the model, and the size of the flaw in a unit of its own. */
export interface Test {
  readonly pValue: number;
  readonly effect: number;
}

const BANDS = { most: 10, fewest: 3, responses: 100 };
/** Abilities that should be equal differ by less. Their last digits depend on the response itself. */
const ROUNDING = 1e-4;

/** Under this, a sum of residuals is too far from normal to be tested. */
export const LEAST_VARIANCE = 5;

/** The effect is Cohen's w. */
export function fitByBand(column: Column): { bands: Band[]; test: Test | null } {
  const { count, rest, score, chances, residual, variance } = column;
  const wanted = Math.min(BANDS.most, Math.max(BANDS.fewest, Math.floor(count / BANDS.responses)));
  const sorted = rest.toSorted();
  // A cut is a value, so that respondents with the same other responses stay together.
  const cuts = Array.from(
    { length: wanted - 1 },
    (_, at) => sorted[Math.floor(((at + 1) * count) / wanted)],
  );
  const sums = Array.from({ length: wanted }, () => ({
    ...{ ability: 0, responses: 0, residual: 0, variance: 0 },
    ...{ shares: chances.map(() => 0), expected: chances.map(() => 0) },
  }));
  for (let at = 0; at < count; at++) {
    let band = 0;
    while (band < cuts.length && rest[at] > cuts[band] - ROUNDING) band++;
    const own = sums[band];
    own.responses++;
    own.ability += rest[at];
    own.residual += residual[at];
    own.variance += variance[at];
    own.shares[score[at]]++;
    for (let level = 0; level < chances.length; level++) own.expected[level] += chances[level][at];
  }

  const pooled = [{ residual: 0, variance: 0 }];
  let remaining = sums.reduce((sum, band) => sum + band.variance, 0);
  for (const band of sums) {
    if (Math.min(pooled[0].variance, remaining) >= LEAST_VARIANCE)
      pooled.unshift({ residual: 0, variance: 0 });
    pooled[0].residual += band.residual;
    pooled[0].variance += band.variance;
    remaining -= band.variance;
  }
  const statistic = pooled.reduce((sum, band) => sum + band.residual ** 2 / band.variance, 0);
  // The estimates have used up at least one degree of freedom.
  const degrees = pooled.length - 1;
  const effect = Math.sqrt(Math.max(0, statistic - degrees) / count);
  const bands = sums
    .filter(({ responses }) => responses > 0)
    .map(({ ability, responses, shares, expected }) => ({
      ability: ability / responses,
      responses,
      shares: shares.map((sum) => sum / responses),
      expected: expected.map((sum) => sum / responses),
    }));
  return {
    bands,
    test: degrees > 0 ? { pValue: chiSquareTail(statistic, degrees), effect } : null,
  };
}

/** How a value goes with the ability that the other responses give. It needs no model of this item. */
export interface Trend {
  readonly correlation: number;
  /** About that of a logistic regression on the ability. */
  readonly slope: number;
  readonly error: number;
}

export function trendOf({ count, rest }: Column, values: ArrayLike<number>): Trend {
  let x = 0,
    y = 0,
    xx = 0,
    yy = 0,
    xy = 0;
  for (let at = 0; at < count; at++) {
    x += rest[at];
    y += values[at];
    xx += rest[at] * rest[at];
    yy += values[at] * values[at];
    xy += rest[at] * values[at];
  }
  const spread = Math.sqrt((xx - (x * x) / count) * (yy - (y * y) / count)) / count;
  const correlation = spread > 1e-6 ? (xy - (x * y) / count) / count / spread : NaN;
  return { correlation, slope: correlation / spread, error: 1 / (spread * Math.sqrt(count)) };
}

/** The chance of a standard normal over `z`. */
export function normalTail(z: number): number {
  const beyond = chiSquareTail(z * z, 1) / 2;
  return z > 0 ? beyond : 1 - beyond;
}
