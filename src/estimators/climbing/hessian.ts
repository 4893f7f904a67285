/** The observed information at a mode, from differences of the gradient, which is exact. */
import { dot, step } from '../../math/vectors.js';
import { POSTERIOR, Site, type Surface } from '../objective/surface.js';

/** The farthest that a coordinate is moved. Rounding and the third derivative then cost about the same. */
const NUDGE = 2e-7;

const MOST_ITERATIONS = 500;

export class Hessian {
  private readonly centre: Site;
  private readonly nudged: Site;

  /** @param held The rows and columns that are left out. */
  constructor(
    private readonly surface: Surface,
    mode: Float64Array,
    held: Uint8Array,
  ) {
    this.nudged = surface.evaluate(new Site(mode.slice()), POSTERIOR);
    this.centre = surface.evaluate(new Site(mode), { ...POSTERIOR, held }, true);
  }

  times(vector: Float64Array): Float64Array {
    const { centre, nudged } = this;
    let largest = 0;
    for (let index = 0; index < vector.length; index++)
      largest = Math.max(largest, Math.abs(vector[index]));
    const factor = NUDGE / largest;
    step(nudged.point, centre.point, factor, vector);
    const { gradient } = this.surface.evaluate(nudged, POSTERIOR, true);
    const image = new Float64Array(gradient.length);
    for (let index = 0; index < image.length; index++)
      image[index] = (centre.gradient[index] - gradient[index]) / factor;
    return image;
  }

  /**
   * Preconditioned conjugate gradients, until the squared residual has fallen to a share of the first.
   * `null` if the matrix is not clearly positive definite.
   */
  solve(target: Float64Array, share: number): Float64Array | null {
    const { reach } = this.centre;
    const solution = new Float64Array(target.length);
    const residual = target.slice();
    const precondition = (): Float64Array => residual.map((value, index) => value * reach[index]);
    const direction = precondition();
    let size = dot(residual, direction);
    if (size === 0) return solution;
    const enough = share * size;
    for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
      const image = this.times(direction);
      const curvature = dot(direction, image);
      if (!(curvature > 0)) return null;
      step(solution, solution, size / curvature, direction);
      step(residual, residual, -size / curvature, image);

      const preconditioned = precondition();
      const nextSize = dot(residual, preconditioned);
      if (nextSize <= enough) return solution;
      step(direction, preconditioned, nextSize / size, direction);
      size = nextSize;
    }
    return null;
  }
}
