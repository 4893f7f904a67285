/** The largest eigenvalues of a symmetric matrix, by Lanczos's method with full reorthogonalisation. */
import { uniformAt } from './uniform.js';

/** A residual this short means that the basis spans an invariant subspace. */
const BREAKDOWN = 1e-8;
const BISECTIONS = 40;
/** Any starting vectors will do that favour no direction. */
const START_KEYS = Int32Array.of(1, 2);

export class Lanczos {
  /** A vector to a row, and one more row for the last residual. */
  private readonly basis: Float64Array;
  private readonly diagonal: Float64Array;
  /** `beside[step]` joins that step to the one before. */
  private readonly beside: Float64Array;

  constructor(private readonly size: number) {
    this.basis = new Float64Array((size + 1) * size);
    this.diagonal = new Float64Array(size);
    this.beside = new Float64Array(size + 1);
  }

  /** Largest first. With as many steps as the matrix has rows, they are exact. */
  largest(matrix: Float64Array, count: number, mostSteps: number): number[] {
    const { size, basis, diagonal, beside } = this;
    const steps = Math.min(size, mostSteps);
    for (let step = 0; step < steps; step++) {
      if (beside[step] < BREAKDOWN) this.restart(step);
      const current = step * size;
      const next = current + size;
      for (let row = 0; row < size; row++)
        basis[next + row] = dot(matrix, row * size, basis, current, size);
      diagonal[step] = dot(basis, current, basis, next, size);
      beside[step + 1] = this.orthonormalize(step + 1);
    }
    return Array.from({ length: Math.min(count, steps) }, (_, rank) => this.bisect(steps, rank));
  }

  private restart(step: number): void {
    for (let index = step * this.size; index < (step + 1) * this.size; index++)
      this.basis[index] = uniformAt(START_KEYS, 0, index) - 0.5;
    this.orthonormalize(step);
  }

  /** Against the vectors before it, the latest and largest parts first. Returns the length left. */
  private orthonormalize(step: number): number {
    const { size, basis } = this;
    const start = step * size;
    for (let earlier = start - size; earlier >= 0; earlier -= size) {
      const overlap = dot(basis, earlier, basis, start, size);
      for (let index = 0; index < size; index++)
        basis[start + index] -= overlap * basis[earlier + index];
    }
    const length = Math.sqrt(dot(basis, start, basis, start, size));
    for (let index = 0; index < size; index++) basis[start + index] /= length;
    return length;
  }

  /** The entries are correlations, so every eigenvalue is within `size` of 0. */
  private bisect(steps: number, rank: number): number {
    let low = -this.size;
    let high = this.size + 1;
    for (let round = 0; round < BISECTIONS; round++) {
      const middle = (low + high) / 2;
      if (this.countAbove(steps, middle) > rank) low = middle;
      else high = middle;
    }
    return (low + high) / 2;
  }

  /** Sturm's count: the positive pivots of the shifted tridiagonal matrix. */
  private countAbove(steps: number, shift: number): number {
    const { diagonal, beside } = this;
    let count = 0;
    let pivot = 1;
    for (let step = 0; step < steps; step++) {
      pivot = diagonal[step] - shift - (beside[step] * beside[step]) / pivot || -Number.EPSILON;
      count += Number(pivot > 0);
    }
    return count;
  }
}

function dot(
  left: Float64Array,
  leftStart: number,
  right: Float64Array,
  rightStart: number,
  length: number,
): number {
  let sum = 0;
  for (let index = 0; index < length; index++)
    sum += left[leftStart + index] * right[rightStart + index];
  return sum;
}
