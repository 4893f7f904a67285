/** The largest eigenvalues of a symmetric matrix, by Lanczos's method with full reorthogonalisation. */
import { dot } from './vectors.js';

/** A residual this short means that the basis spans an invariant subspace. */
const BREAKDOWN = 1e-8;
const BISECTIONS = 40;

/** Writes the matrix times `vector` to `product`. */
type Multiply = (vector: Float64Array, product: Float64Array) => void;

export class Lanczos {
  /** A vector to a row, and one more row for the last residual. */
  private readonly basis: Float64Array;
  private readonly diagonal: Float64Array;
  /** `beside[step]` joins that step to the one before. */
  private readonly beside: Float64Array;

  /** @param uniformAt For the starting vectors. Any will do that favour no direction. */
  constructor(
    private readonly size: number,
    private readonly uniformAt: (index: number) => number,
    mostSteps = size,
  ) {
    this.basis = new Float64Array((mostSteps + 1) * size);
    this.diagonal = new Float64Array(mostSteps);
    this.beside = new Float64Array(mostSteps + 1);
  }

  /** Largest first. With as many steps as the matrix has rows, they are exact. */
  largest(matrix: Float64Array, count: number, mostSteps: number): number[] {
    const { size } = this;
    const steps = Math.min(size, mostSteps);
    this.tridiagonalize(steps, (vector, product) => {
      for (let row = 0; row < size; row++) product[row] = dot(matrix, vector, size, row * size);
    });
    return Array.from({ length: Math.min(count, steps) }, (_, rank) => this.bisect(steps, rank));
  }

  /** A basis, and the tridiagonal form of a matrix in it. They last until the next call. */
  tridiagonalize(
    steps: number,
    multiply: Multiply,
  ): Record<'basis' | 'diagonal' | 'beside', Float64Array> {
    const { size, basis, diagonal, beside } = this;
    for (let step = 0; step < steps; step++) {
      if (beside[step] < BREAKDOWN) this.restart(step);
      const current = step * size;
      const next = current + size;
      multiply(basis.subarray(current, next), basis.subarray(next, next + size));
      diagonal[step] = dot(basis, basis, size, current, next);
      beside[step + 1] = this.orthonormalize(step + 1);
    }
    return { basis, diagonal, beside };
  }

  private restart(step: number): void {
    for (let index = step * this.size; index < (step + 1) * this.size; index++)
      this.basis[index] = this.uniformAt(index) - 0.5;
    this.orthonormalize(step);
  }

  /** Against the vectors before it, the latest and largest parts first. Returns the length left. */
  private orthonormalize(step: number): number {
    const { size, basis } = this;
    const start = step * size;
    for (let earlier = start - size; earlier >= 0; earlier -= size) {
      const overlap = dot(basis, basis, size, earlier, start);
      for (let index = 0; index < size; index++)
        basis[start + index] -= overlap * basis[earlier + index];
    }
    const length = Math.sqrt(dot(basis, basis, size, start, start));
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
