/** Loadings can be compared only among respondents whom a chain of measured pairs joins. */
import type { PairMatrix } from './agreement.js';

/** The largest such set, in ascending order. */
export function largestLinkedSet({ size, starts, others }: PairMatrix): number[] {
  const isSeen = new Uint8Array(size);
  let largest: number[] = [];
  for (let first = 0; first < size; first++) {
    if (isSeen[first]) continue;
    isSeen[first] = 1;
    const members = [first];
    for (const member of members) {
      for (const other of others.subarray(starts[member], starts[member + 1])) {
        if (isSeen[other]) continue;
        isSeen[other] = 1;
        members.push(other);
      }
    }
    if (members.length > largest.length) largest = members;
  }
  return largest.sort((a, b) => a - b);
}

/** @param members Such a set, so their rows stay whole. */
export function restrictTo(matrix: PairMatrix, members: readonly number[]): PairMatrix {
  const size = members.length;
  if (size === matrix.size) return matrix;
  const [starts, placeOf] = [new Uint32Array(size + 1), new Uint16Array(matrix.size)];
  const [others, values] = [matrix.others.slice(), matrix.values.slice()];
  members.forEach((member, place) => {
    const [first, end] = matrix.starts.subarray(member, member + 2);
    for (const list of [others, values]) list.copyWithin(starts[place], first, end);
    starts[place + 1] = starts[place] + end - first;
    placeOf[member] = place;
  });
  return { size, starts, others: others.map((other) => placeOf[other]), values };
}
