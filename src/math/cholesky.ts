import { dot, identity } from './vectors.js';

/** A pivot under this share of its diagonal entry is lost in the entries' own error. */
const LEAST_PIVOT = 1e-6;

/**
 * Factors a symmetric matrix A = LLᵀ, given by rows, in place.
 *
 * @returns The map from v to L⁻¹v, which overwrites v; `null` if A is not clearly positive definite.
 */
export function whitening(
  rows: readonly Float64Array[],
): ((vector: Float64Array) => Float64Array) | null {
  const solve = (vector: Float64Array, size = rows.length): Float64Array => {
    const from = vector.findIndex((value) => value !== 0);
    for (let index = from; from >= 0 && index < size; index++) {
      const row = rows[index];
      vector[index] = (vector[index] - dot(row, vector, index - from, from, from)) / row[index];
    }
    return vector;
  };
  for (const [index, row] of rows.entries()) {
    const pivot = row[index] - dot(solve(row, index), row, index);
    if (!(pivot > LEAST_PIVOT * Math.abs(row[index]))) return null;
    row[index] = Math.sqrt(pivot);
  }
  return solve;
}

/** Of a symmetric matrix, whose rows it overwrites; `null` if that is not clearly positive definite. */
export function inverseOf(
  rows: readonly Float64Array[],
): { inverse: Float64Array[]; logDeterminant: number } | null {
  const whiten = whitening(rows);
  if (whiten === null) return null;
  const columns = identity(rows.length).map((unit) => whiten(unit));
  return {
    inverse: columns.map((own) => own.map((_, at) => dot(own, columns[at]))),
    logDeterminant: rows.reduce((sum, row, at) => sum + 2 * Math.log(row[at]), 0),
  };
}
