/** The free logits' variances under Laplace's approximation: the inverse information's diagonal. */
import { lineLength } from '../../data/responses.js';
import type { Kernel } from '../climbing/kernel.js';
import { allLogits, type Problem } from '../climbing/problem.js';
import { inverseForm } from './cholesky.js';
import { casesOf, gatherInformation } from './information.js';
import { approximateVariances } from './large-laplace.js';

/** Within both of these, the whole matrix takes a few tenths of a second to form and invert. */
const MOST_PARAMETERS = 600;
const MOST_PRODUCTS = 3e7;

/** `null` if the information is not positive definite, so that the point is no mode. */
export function laplaceVariances(
  problem: Problem,
  mode: Float64Array,
  kernel: Kernel,
): Float64Array | null {
  let products = 0;
  for (let item = 0; item < problem.items; item++)
    products += 2 * lineLength(problem.byItem, item) ** 2 * (4 + casesOf(problem, item));
  return mode.length <= MOST_PARAMETERS && products <= MOST_PRODUCTS
    ? exactVariances(problem, mode)
    : approximateVariances(problem, mode, kernel);
}

function exactVariances(problem: Problem, mode: Float64Array): Float64Array | null {
  const size = mode.length;
  // What is not free goes to a last row and column, which are dropped.
  const places = new Uint32Array(problem.priors.length).fill(size);
  problem.free.forEach((parameter, index) => (places[parameter] = index));
  const rows = Array.from({ length: size + 1 }, () => new Float64Array(size + 1));
  gatherInformation(problem, allLogits(problem, mode), {
    wantsEveryPair: true,
    addOwn(parameter, value) {
      rows[places[parameter]][places[parameter]] += value;
    },
    addPair(first, second, value) {
      rows[places[first]][places[second]] += value;
      rows[places[second]][places[first]] += value;
    },
  });

  const form = inverseForm(rows.slice(0, size));
  return form && mode.map((_, index) => form(new Float64Array(size).fill(1, index, index + 1)));
}
