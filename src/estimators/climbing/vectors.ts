export function dot(left: Float64Array, right: Float64Array, length = left.length): number {
  // Two sums, so that neither addition waits for the other.
  let [even, odd] = [0, 0];
  let index = 0;
  for (; index + 1 < length; index += 2) {
    even += left[index] * right[index];
    odd += left[index + 1] * right[index + 1];
  }
  return even + odd + (index < length ? left[index] * right[index] : 0);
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
