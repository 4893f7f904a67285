import { dot } from '../../math/vectors.js';

/**
 * Factors a symmetric matrix A, given by rows, in place.
 *
 * @returns The function vᵀA⁻¹v, which overwrites v; `null` if A is not positive definite.
 */
export function inverseForm(
  rows: readonly Float64Array[],
): ((vector: Float64Array) => number) | null {
  /** Forward substitution through the first `size` rows. */
  const solve = (vector: Float64Array, size: number): number => {
    let squares = 0;
    for (let index = 0; index < size; index++) {
      const row = rows[index];
      vector[index] = (vector[index] - dot(row, vector, index)) / row[index];
      squares += vector[index] ** 2;
    }
    return squares;
  };
  for (const [index, row] of rows.entries()) {
    const pivot = row[index] - solve(row, index);
    if (!(pivot > 0)) return null;
    row[index] = Math.sqrt(pivot);
  }
  return (vector) => solve(vector, rows.length);
}
