/**
 * For each row of a square matrix, a column of its own, so that their scores add up to the most.
 * This is the Hungarian method, by shortest augmenting paths.
 */
export function bestAssignment(scores: readonly ArrayLike<number>[]): number[] {
  const size = scores.length;
  const filled = (value: number): number[] => new Array<number>(size + 1).fill(value);
  const [rowPrices, columnPrices, rowIn] = [filled(0), filled(0), filled(-1)];

  for (let row = 0; row < size; row++) {
    const [slack, cameFrom, isReached] = [filled(Infinity), filled(size), filled(0)];
    // The new row waits in a spare column, until a path from there reaches a free one.
    let column = size;
    rowIn[column] = row;
    while (rowIn[column] >= 0) {
      isReached[column] = 1;
      const from = rowIn[column];
      let nearest = -1;
      for (let other = 0; other < size; other++) {
        if (isReached[other]) continue;
        const cost = -scores[from][other] - rowPrices[from] - columnPrices[other];
        if (cost < slack[other]) [slack[other], cameFrom[other]] = [cost, column];
        if (nearest < 0 || slack[other] < slack[nearest]) nearest = other;
      }
      const step = slack[nearest];
      for (let other = 0; other <= size; other++) {
        if (isReached[other]) {
          rowPrices[rowIn[other]] += step;
          columnPrices[other] -= step;
        } else slack[other] -= step;
      }
      column = nearest;
    }
    for (; column !== size; column = cameFrom[column]) rowIn[column] = rowIn[cameFrom[column]];
  }
  return scores.map((_, row) => rowIn.indexOf(row));
}
