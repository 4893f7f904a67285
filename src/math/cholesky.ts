import { dot, step } from './vectors.js';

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

/**
 * Inverts a symmetric matrix in place, by Gauss and Jordan's method.
 *
 * @returns The logarithm of its determinant; NaN if it is not positive definite.
 */
export function invert(rows: readonly Float64Array[]): number {
  let logDeterminant = 0;
  for (let index = 0; index < rows.length; index++) {
    const own = rows[index];
    const pivot = own[index];
    logDeterminant += pivot > 0 ? Math.log(pivot) : NaN;
    own[index] = 1;
    for (let at = 0; at < own.length; at++) own[at] /= pivot;
    for (const row of rows) {
      if (row === own) continue;
      const share = row[index];
      row[index] = 0;
      step(row, row, -share, own);
    }
  }
  return logDeterminant;
}
