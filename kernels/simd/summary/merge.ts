/** Orders float64 distances that rise both ways from a centre, without branching on them. */

/** The size of a distance in bytes. */
export const DISTANCE: usize = 8;

/** Must stand before the first distance and after the last. */
export const BEYOND = i64.MAX_VALUE;

/**
 * Writes the distances' addresses to `target`, one every `DISTANCE` bytes, nearest first. The two
 * halves of the result are merged side by side, because each step has to wait for the one before.
 * @param size Of an even number of distances, in bytes.
 * @param centre The address of the first distance on the right.
 */
export function mergeOutwards(start: usize, size: usize, centre: usize, target: usize): void {
  const half = size / 2;
  let innerLeft = centre - DISTANCE;
  let outerLeft = innerHalfStart(start, half, centre) - DISTANCE;
  // What has been taken lies between left and right, so their gap grows by one distance a step.
  for (let gap = DISTANCE; gap <= half; gap += DISTANCE, target += DISTANCE) {
    innerLeft = takeNearer(innerLeft, innerLeft + gap, target);
    outerLeft = takeNearer(outerLeft, outerLeft + gap + half, target + half);
  }
}

/** The bits of floats that are not negative compare as the floats do. */
function isNearer(left: usize, right: usize): bool {
  return load<i64>(left) < load<i64>(right);
}

/** Returns the next address on the left. */
function takeNearer(left: usize, right: usize, target: usize): usize {
  const goesLeft = isNearer(left, right);
  store<usize>(target, select(left, right, goesLeft));
  return left - <usize>goesLeft * DISTANCE;
}

/** Where the nearer half of the distances begins, by bisection. */
function innerHalfStart(start: usize, half: usize, centre: usize): usize {
  let low = max(start + half, centre) - half;
  let high = min(start + half, centre);
  while (low < high) {
    const middle = low + ((high - low) / (2 * DISTANCE)) * DISTANCE;
    if (isNearer(middle, middle + half)) high = middle;
    else low = middle + DISTANCE;
  }
  return low;
}
