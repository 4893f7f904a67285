/**
 * Variances where the information matrix is too large to invert. Its blocks, one for each unit, miss
 * what all the units have in common, and above all the shift, which only the priors resist. So a
 * variance is split, by the law of total variance, at the level of each kind of parameter: the part
 * that the levels explain is exact, and only the rest comes from the blocks.
 */
import { dot, step } from '../../math/vectors.js';
import type { Kernel } from '../climbing/kernel.js';
import { allLogits, offsetsOf, type Problem } from '../climbing/problem.js';
import { POSTERIOR, Site } from '../climbing/site.js';
import { inverseForm } from './cholesky.js';
import { gatherInformation } from './information.js';

type LinearMap = (vector: Float64Array) => Float64Array;

/** Conjugate gradients stop when the squared residual has fallen to this share. */
const RESIDUAL_SHARE = 1e-7;
const MOST_ITERATIONS = 200;

/** Half the length of a central difference. */
const NUDGE = 1e-4;

export function approximateVariances(
  problem: Problem,
  mode: Float64Array,
  kernel: Kernel,
): Float64Array | null {
  const blocks = invertBlocks(problem, mode);
  if (!blocks.variances.every((variance) => variance > 0)) return null;

  // A level is the sum of one kind's logits, each weighted by how well it is known.
  const { difficulty, bias, baseRate } = offsetsOf(problem);
  const edges = [0, difficulty, bias, baseRate, Infinity];
  const levels = edges
    .slice(1)
    .map((end, kind) =>
      blocks.variances.map((variance, index) =>
        problem.free[index] >= edges[kind] && problem.free[index] < end ? 1 / variance : 0,
      ),
    )
    .filter((level) => level.some((weight) => weight > 0));

  const multiply = informationTimes(kernel, mode);
  const covariances = levels.map((level) => solve(multiply, blocks.solve, level));
  if (!covariances.every((covariance) => covariance !== null)) return null;
  const exact = explainedBy(levels, covariances);
  const byBlocks = explainedBy(levels, levels.map(blocks.solve));
  if (exact === null || byBlocks === null) return null;
  return blocks.variances.map((variance, index) => variance - byBlocks[index] + exact[index]);
}

/** The inverse of the information's 1 × 1 and 2 × 2 diagonal blocks. */
function invertBlocks(
  problem: Problem,
  mode: Float64Array,
): { variances: Float64Array; solve: LinearMap } {
  const { free, priors, respondents } = problem;
  const own = new Float64Array(priors.length);
  const shared = new Float64Array(respondents);
  gatherInformation(problem, allLogits(problem, mode), {
    wantsEveryPair: false,
    addOwn: (parameter, value) => (own[parameter] += value),
    addPair: (respondent, _bias, value) => (shared[respondent] += value),
  });

  const places = new Int32Array(priors.length).fill(-1);
  free.forEach((parameter, index) => (places[parameter] = index));
  const variances = mode.map((_, index) => 1 / own[free[index]]);
  const covariances = new Float64Array(mode.length);
  const partners = Uint32Array.from(mode.keys());
  for (let respondent = 0; respondent < respondents; respondent++) {
    const bias = offsetsOf(problem).bias + respondent;
    const [first, second] = [places[respondent], places[bias]];
    if (first < 0 || second < 0) continue;
    const determinant = own[respondent] * own[bias] - shared[respondent] ** 2;
    variances[first] = own[bias] / determinant;
    variances[second] = own[respondent] / determinant;
    covariances[first] = covariances[second] = -shared[respondent] / determinant;
    [partners[first], partners[second]] = [second, first];
  }
  return {
    variances,
    solve: (vector) =>
      vector.map(
        (value, index) => variances[index] * value + covariances[index] * vector[partners[index]],
      ),
  };
}

/** By a central difference of the gradient, whose two sides are the kernel's two lanes. */
function informationTimes(kernel: Kernel, mode: Float64Array): LinearMap {
  const [behind, ahead] = [0, 1].map(() => new Site(mode.slice(), POSTERIOR));
  return (vector) => {
    const factor = NUDGE / vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
    step(behind.point, mode, -factor, vector);
    step(ahead.point, mode, factor, vector);
    kernel.evaluate([behind, ahead]);
    return behind.gradient.map((slope, index) => (slope - ahead.gradient[index]) / (2 * factor));
  };
}

/** Preconditioned conjugate gradients. `null` if the matrix is not clearly positive definite. */
function solve(
  multiply: LinearMap,
  precondition: LinearMap,
  target: Float64Array,
): Float64Array | null {
  const solution = new Float64Array(target.length);
  const residual = target.slice();
  const direction = precondition(residual);
  let size = dot(residual, direction);
  const enough = RESIDUAL_SHARE * size;
  for (let iteration = 0; iteration < MOST_ITERATIONS; iteration++) {
    const image = multiply(direction);
    const bend = dot(direction, image);
    if (!(bend > 0)) return null;
    step(solution, solution, size / bend, direction);
    step(residual, residual, -size / bend, image);

    const preconditioned = precondition(residual);
    const nextSize = dot(residual, preconditioned);
    if (nextSize <= enough) return solution;
    step(direction, preconditioned, nextSize / size, direction);
    size = nextSize;
  }
  return null;
}

/** Each logit's Var E(logit | levels), from its covariance with each level. */
function explainedBy(
  levels: readonly Float64Array[],
  covariances: readonly Float64Array[],
): Float64Array | null {
  const form = inverseForm(
    levels.map((level) => Float64Array.from(covariances, (covariance) => dot(level, covariance))),
  );
  const own = new Float64Array(levels.length);
  return (
    form &&
    levels[0].map((_, index) => {
      covariances.forEach((covariance, level) => (own[level] = covariance[index]));
      return form(own);
    })
  );
}
