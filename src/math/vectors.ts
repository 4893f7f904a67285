export function dot(
  left: Float64Array,
  right: Float64Array,
  length = left.length,
  leftStart = 0,
  rightStart = 0,
): number {
  // Two sums, since each addition must wait for the one before.
  let even = length % 2 ? left[leftStart] * right[rightStart] : 0;
  let odd = 0;
  for (let index = length % 2; index < length; index += 2) {
    even += left[leftStart + index] * right[rightStart + index];
    odd += left[leftStart + index + 1] * right[rightStart + index + 1];
  }
  return even + odd;
}

/** Σ weight × value² */
export function weightedSquare(values: Float64Array, weights: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++)
    sum += weights[index] * values[index] * values[index];
  return sum;
}

/** Sets `target` to base + factor × direction. */
export function step(
  target: Float64Array,
  base: Float64Array,
  factor: number,
  direction: Float64Array,
): void {
  for (let index = 0; index < target.length; index++)
    target[index] = base[index] + factor * direction[index];
}

export function sumOf(values: Float32Array | Float64Array | readonly number[]): number {
  let sum = 0;
  for (let index = 0; index < values.length; index++) sum += values[index];
  return sum;
}

export function mean(values: Float32Array | Float64Array | readonly number[]): number {
  return sumOf(values) / values.length;
}

/** About the mean, over the count. */
export function standardDeviation(values: Float64Array | readonly number[]): number {
  const centre = mean(values);
  return Math.sqrt(mean(values.map((value) => (value - centre) ** 2)));
}

/** NaN if either does not vary. */
export function correlation(first: readonly number[], second: readonly number[]): number {
  const [left, right] = [first, second].map((values) => {
    const centre = mean(values);
    return Float64Array.from(values, (value) => value - centre);
  });
  return Math.max(
    -1,
    Math.min(1, dot(left, right) / Math.sqrt(dot(left, left) * dot(right, right))),
  );
}

/** Leaves the part of `vector` that is across `direction`. */
export function removeAlong(vector: Float64Array, direction: Float64Array): void {
  step(vector, vector, -dot(vector, direction) / (dot(direction, direction) || 1), direction);
}

export function identity(size: number): Float64Array[] {
  return Array.from({ length: size }, (_, row) => new Float64Array(size).fill(1, row, row + 1));
}

/** Views of equal length. */
export function rowsOf(values: Float64Array, count: number): Float64Array[] {
  const length = values.length / count;
  return Array.from({ length: count }, (_, row) =>
    values.subarray(row * length, (row + 1) * length),
  );
}

/** Of those that are not NaN. */
export function median(values: Float64Array | readonly number[]): number {
  const sorted = Float64Array.from(values)
    .filter((value) => !Number.isNaN(value))
    .sort();
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** The place of the largest probability; of several, the first. */
export function likeliest(probabilities: ArrayLike<number>): number {
  let best = 0;
  for (let at = 1; at < probabilities.length; at++)
    if (probabilities[at] > probabilities[best]) best = at;
  return best;
}
