/** Loadings can be compared only among respondents whom a chain of measured pairs joins. */
import type { PairMatrix } from './agreement.js';

/** The largest such set, in ascending order. */
export function largestLinkedSet({ size, values }: PairMatrix): number[] {
  const isSeen = new Uint8Array(size);
  let largest: number[] = [];
  for (let first = 0; first < size; first++) {
    if (isSeen[first]) continue;
    isSeen[first] = 1;
    const members = [first];
    for (const member of members) {
      for (let other = 0; other < size; other++) {
        if (isSeen[other] || Number.isNaN(values[member * size + other])) continue;
        isSeen[other] = 1;
        members.push(other);
      }
    }
    if (members.length > largest.length) largest = members;
  }
  return largest.sort((a, b) => a - b);
}

export function restrictTo(matrix: PairMatrix, members: readonly number[]): PairMatrix {
  const size = members.length;
  if (size === matrix.size) return matrix;
  const values = new Float64Array(size * size);
  for (let row = 0; row < size; row++) {
    for (let column = 0; column < size; column++)
      values[row * size + column] = matrix.values[members[row] * matrix.size + members[column]];
  }
  return { size, values };
}
