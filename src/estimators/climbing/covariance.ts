/** Laplace's approximation: the coordinates' covariance is the inverse of the information at the mode. */
import { whitening } from '../../math/cholesky.js';
import { randomStream } from '../../math/random.js';
import { dot, step } from '../../math/vectors.js';
import { GLOBAL } from '../../model/expression.js';
import type { Parameter } from '../objective/objective.js';
import type { Pool } from './pool.js';

export interface Covariance {
  /** Of two coordinates of one unit, or of any and a global one. NaN if either was held. */
  between(first: number, second: number): number;
  /** Vectors whose outer products add up to the whole matrix, if that was formed. */
  readonly factors?: () => Float64Array[];
}

export interface Peak {
  readonly point: Float64Array;
  readonly held: Uint8Array;
  /** Roughly each coordinate's information. */
  readonly curvature: Float64Array;
  readonly parameters: readonly Parameter[];
}

/** So many take about half a second to invert. */
const MOST_FOR_WHOLE_MATRIX = 1000;
const COLUMNS_PER_TASK = 26;
const SOLVES_PER_TASK = 4;

const FEWEST_PROBES = 32;

/** Of the squared residual in conjugate gradients. */
const [LEVEL_TOLERANCE, PROBE_TOLERANCE] = [1e-8, 1e-4];

/** `null` if the information is not positive definite, so that the point is no mode. */
export function covarianceAt(pool: Pool, peak: Peak): Promise<Covariance | null> {
  const free = peak.held.length - peak.held.reduce((sum, bit) => sum + bit, 0);
  return (free <= MOST_FOR_WHOLE_MATRIX ? inverted : probed)(pool, peak);
}

export async function inverted(pool: Pool, { point, held }: Peak): Promise<Covariance | null> {
  const free = [...point.keys()].filter((index) => held[index] === 0);
  const columns = await pool.map(Math.ceil(free.length / COLUMNS_PER_TASK), (climber, task) => {
    const own = free.slice(task * COLUMNS_PER_TASK, (task + 1) * COLUMNS_PER_TASK);
    return climber.call('columns', point, held, own);
  });
  const rows = columns.flat().map((own, row, all) => {
    const entries = new Float64Array(row + 1);
    for (let column = 0; column <= row; column++)
      entries[column] = (own[free[column]] + all[column][free[row]]) / 2;
    return entries;
  });
  const whiten = whitening(rows);
  if (whiten === null) return null;
  // The columns of L⁻¹, by coordinate.
  const whitened = new Array<Float64Array | undefined>(point.length);
  free.forEach((index, at) => {
    whitened[index] = whiten(new Float64Array(free.length).fill(1, at, at + 1));
  });
  return {
    between(first, second) {
      const [left, right] = [whitened[first], whitened[second]];
      return left && right ? dot(left, right) : NaN;
    },
    factors: () => free.map((_, row) => point.map((_own, index) => whitened[index]?.[row] ?? 0)),
  };
}

/**
 * Where the matrix is too large to invert. What each parameter's level explains is found exactly, since
 * directions such as the shift move every unit. The rest is probed (Bekas, Kokiopoulou & Saad 2007):
 * each probe has random signs on some coordinates, and in its image each finds its own covariances.
 */
export async function probed(pool: Pool, peak: Peak): Promise<Covariance | null> {
  const { point, held, curvature, parameters } = peak;
  const owners = parameters.flatMap(({ axis, units }, own) =>
    units.map((unit) => ({ own, unit, axis })),
  );
  const where = (holds: (index: number) => boolean, values: Float64Array): Float64Array =>
    values.map((value, index) => (held[index] === 0 && holds(index) ? value : 0));
  const isUsed = (vector: Float64Array): boolean => vector.some((value) => value !== 0);
  const solveAll = async (
    vectors: Float64Array[],
    tolerance: number,
  ): Promise<(Float64Array | null)[]> => {
    const images = await pool.map(Math.ceil(vectors.length / SOLVES_PER_TASK), (climber, task) => {
      const own = vectors.slice(task * SOLVES_PER_TASK, (task + 1) * SOLVES_PER_TASK);
      return climber.call('solve', point, held, own, tolerance);
    });
    return images.flat();
  };

  const levels = parameters
    .map((_, own) => where((index) => owners[index].own === own, curvature))
    .filter(isUsed);
  const ofLevels = await solveAll(levels, LEVEL_TOLERANCE);
  if (!ofLevels.every((image) => image !== null)) return null;
  const whiten = whitening(
    levels.map((level) => Float64Array.from(ofLevels, (image) => dot(level, image))),
  );
  if (whiten === null) return null;
  const explained = Array.from(point, (_, index) =>
    whiten(Float64Array.from(ofLevels, (image) => image[index])),
  );

  // No two coordinates of a unit are in one probe.
  const count = Math.max(FEWEST_PROBES, parameters.length);
  const probeOf = owners.map(({ own, unit }) => (own + unit * (parameters.length | 1)) % count);
  const random = randomStream('', 'probes');
  const signs = curvature.map((value) => Math.sign(random() - 0.5) * Math.sqrt(value));
  const probes = Array.from({ length: count }, (_, probe) =>
    where((index) => probeOf[index] === probe && owners[index].axis !== GLOBAL, signs),
  );
  // Less what the levels explain, which conjugate gradients would be slow to find.
  const rests = probes.map((probe) => {
    const seen = whiten(Float64Array.from(ofLevels, (image) => dot(image, probe)));
    const rest = probe.slice();
    levels.forEach((level, at) => {
      const weight = dot(whiten(new Float64Array(levels.length).fill(1, at, at + 1)), seen);
      step(rest, rest, -weight, level);
    });
    return rest;
  });
  const images = await solveAll(rests, PROBE_TOLERANCE);
  if (!images.every((image) => image !== null)) return null;
  return {
    between(first, second) {
      if (held[first] === 1 || held[second] === 1) return NaN;
      const isGlobal = owners[first].axis === GLOBAL || owners[second].axis === GLOBAL;
      const rest = isGlobal ? 0 : images[probeOf[first]][second] / signs[first];
      return dot(explained[first], explained[second]) + rest;
    },
  };
}
