/** Where the search for a factor starts. The start decides which local minimum it finds. */
import { EigenvalueDecomposition, Matrix } from 'ml-matrix';
import { Lanczos } from '../../math/lanczos.js';
import { randomStream } from '../../math/random.js';
import type { PairMatrix } from './agreement.js';

const MOST_STEPS = 30;

/** The loadings on the first principal axis of what `explained` leaves, with 0 for unknown entries. */
export function principalAxis(
  { size, starts, others, values }: PairMatrix,
  explained: Float64Array,
): Float64Array {
  const steps = Math.min(size, MOST_STEPS);
  const lanczos = new Lanczos(size, randomStream('principal axis', 'start'), steps);
  const { basis, diagonal, beside } = lanczos.tridiagonalize(steps, (vector, product) => {
    for (let row = 0; row < size; row++) {
      let sum = 0;
      for (let at = starts[row]; at < starts[row + 1]; at++)
        sum += (values[at] - explained[row] * explained[others[at]]) * vector[others[at]];
      product[row] = sum;
    }
  });

  const reduced = Matrix.diag(Array.from(diagonal));
  for (let step = 1; step < steps; step++)
    reduced.set(step, step - 1, beside[step]).set(step - 1, step, beside[step]);
  // The eigenvalues ascend. The diagonal is 0, so only rounding could make the last negative.
  const { realEigenvalues, eigenvectorMatrix } = new EigenvalueDecomposition(reduced);
  const length = Math.sqrt(Math.max(0, realEigenvalues[steps - 1]));
  const weights = eigenvectorMatrix.getColumn(steps - 1);
  return Float64Array.from({ length: size }, (_, row) =>
    weights.reduce((sum, weight, step) => sum + length * weight * basis[step * size + row], 0),
  );
}
