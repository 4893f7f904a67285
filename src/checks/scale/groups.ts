/** Differential item functioning: score tests (Glas 1998) of whether equally able respondents of each group fare alike. */
import type { Responses } from '../../data/responses.js';
import { chiSquareTail } from '../../math/chi-square.js';
import { median } from '../../math/vectors.js';
import { LEAST_VARIANCE, type Test } from './item-fit.js';
import type { Column } from './residuals.js';
import { groupOf } from './scale.js';

/** In log odds. NaN for a group whose responses tell too little. */
interface Gap {
  readonly size: number;
  readonly weight: number;
}

/** Each effect is the widest gap between two groups. */
export interface GroupFit {
  /** By group: how much easier the item is for it, than the median item is. */
  readonly shifts: number[];
  /** Of those, and of the slopes over a standard deviation of ability. */
  readonly tests: readonly Test[];
}

export function groupFits(data: Responses, columns: readonly Column[], groups: number): GroupFit[] {
  const all = columns.map((column) => gapsOf(data, column, groups));
  // Items that favour a group raise its mean, and so make all the others seem to work against it.
  const medians = Array.from({ length: groups }, (_, group) =>
    median(all.map(({ shifts }) => shifts[group].size)),
  );
  return all.map(({ shifts, slopes }) => {
    const centred = shifts.map((gap, group) => ({ ...gap, size: gap.size - medians[group] }));
    const [raw, uniform, crossing] = [shifts, centred, slopes].map(testOf);
    const tests =
      uniform && raw ? [{ ...uniform, pValue: Math.max(uniform.pValue, raw.pValue) }] : [];
    return {
      shifts: centred.map(({ size }) => size),
      tests: [...tests, ...(crossing ? [crossing] : [])],
    };
  });
}

function gapsOf(
  data: Responses,
  column: Column,
  groups: number,
): Record<'shifts' | 'slopes', Gap[]> {
  const { count, respondent, rest, chances, residual, variance } = column;
  const sums = Array.from({ length: groups }, () => ({
    r: 0,
    rx: 0,
    v: 0,
    vx: 0,
    vxx: 0,
    rise: 0,
  }));
  for (let at = 0; at < count; at++) {
    const own = sums[groupOf(data, respondent[at])];
    own.r += residual[at];
    own.rx += residual[at] * rest[at];
    own.v += variance[at];
    own.vx += variance[at] * rest[at];
    own.vxx += variance[at] * rest[at] ** 2;
    // How far the mean score moves with the log odds of passing each level.
    for (let level = 0, below = 0; level + 1 < chances.length; level++) {
      below += chances[level][at];
      own.rise += below * (1 - below);
    }
  }
  const gap = (size: number, weight: number, least: number): Gap => ({
    size: weight >= least ? size : NaN,
    weight,
  });
  return {
    shifts: sums.map(({ r, v, rise }) => gap(r / rise, rise ** 2 / v, LEAST_VARIANCE)),
    // A few responses far out decide a slope, so it needs more of them.
    slopes: sums.map(({ r, rx, v, vx, vxx }) =>
      gap((rx - (r * vx) / v) / Math.sqrt(v * vxx - vx * vx), v, 3 * LEAST_VARIANCE),
    ),
  };
}

function testOf(all: readonly Gap[]): Test | null {
  const gaps = all.filter(({ size }) => Number.isFinite(size));
  if (gaps.length < 2) return null;
  const sum = (valueOf: (size: number) => number): number =>
    gaps.reduce((total, { size, weight }) => total + weight * valueOf(size), 0);
  const mean = sum((size) => size) / sum(() => 1);
  const sizes = gaps.map(({ size }) => size);
  return {
    pValue: chiSquareTail(
      sum((size) => (size - mean) ** 2),
      gaps.length - 1,
    ),
    effect: Math.max(...sizes) - Math.min(...sizes),
  };
}
