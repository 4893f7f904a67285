/** Newton's method on the conditional likelihood, among difficulties whose linked items sum to 0. */
import { whitening } from '../../math/cholesky.js';
import { dot, step } from '../../math/vectors.js';
import { takeTurns } from '../../platform/threads.js';
import type { EstimatorSetup } from '../estimator.js';
import type { ConditionalLikelihood, Evaluation } from './likelihood.js';

export interface Maximum {
  readonly difficulty: Float64Array;
  /** A vector for each item. The dot product of two is the covariance of their estimates. */
  readonly errors: readonly Float64Array[];
  readonly logLikelihood: number;
  readonly iterations: number;
  readonly converged: boolean;
}

const MOST_ITERATIONS = 100;

/** Of a step's squared length, in standard errors. */
const TOLERANCE = 1e-8;

/** In logits. Far from the maximum, a whole step can overshoot. */
const LONGEST_STEP = 1;

/** @param priorSd Of a normal prior around 0, which keeps the items that are not linked finite. */
export async function maximize(
  likelihood: ConditionalLikelihood,
  isLinked: readonly boolean[],
  priorSd: number,
  { signal, deadline }: Pick<EstimatorSetup, 'signal' | 'deadline'>,
): Promise<Maximum> {
  const difficulty = new Float64Array(isLinked.length);
  for (let iterations = 0; ; iterations++) {
    const { logLikelihood, gradient, information } = likelihood.at(difficulty);
    isLinked.forEach((linked, item) => {
      if (linked) return;
      gradient[item] -= difficulty[item] / priorSd ** 2;
      information[item][item] += 1 / priorSd ** 2;
    });
    const errors = errorsOf(information, isLinked);
    const whitened = weightedSum(errors, gradient);
    const converged = dot(whitened, whitened) < TOLERANCE;
    if (converged || iterations === MOST_ITERATIONS || performance.now() >= deadline)
      return { difficulty, errors, logLikelihood, iterations, converged };

    const change = Float64Array.from(errors, (own) => dot(own, whitened));
    const longest = change.reduce((most, each) => Math.max(most, Math.abs(each)), LONGEST_STEP);
    step(difficulty, difficulty, LONGEST_STEP / longest, change);
    await takeTurns(signal);
  }
}

/** The likelihood cannot see the sum, so that is given some information, and then conditioned on. */
function errorsOf(rows: Evaluation['information'], isLinked: readonly boolean[]): Float64Array[] {
  const linked = Float64Array.from(isLinked, Number);
  const weight = rows.reduce((sum, row, item) => sum + row[item], 0) / rows.length ** 2;
  rows.forEach((row, item) => {
    step(row, row, weight * linked[item], linked);
  });
  const whiten = whitening(rows);
  if (whiten === null) throw new Error('The conditional information is not positive definite.');
  const columns = rows.map((_, item) =>
    whiten(new Float64Array(rows.length).fill(1, item, item + 1)),
  );
  const ofSum = weightedSum(columns, linked);
  for (const column of columns)
    step(column, column, -dot(column, ofSum) / dot(ofSum, ofSum), ofSum);
  return columns;
}

function weightedSum(vectors: readonly Float64Array[], weights: Float64Array): Float64Array {
  const sum = new Float64Array(weights.length);
  vectors.forEach((vector, at) => {
    step(sum, sum, weights[at], vector);
  });
  return sum;
}
