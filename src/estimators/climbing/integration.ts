/**
 * Each item brings its own difficulty, so with few responses to an item their joint mode stays far
 * from the posterior however many items there are (Neyman & Scott 1948): on three responses an item,
 * it is at a constant key. Such difficulties are summed out with the key, by quadrature.
 */
import { lineLength } from '../../data/responses.js';
import { betaQuadrature } from '../../math/beta-quadrature.js';
import { isFixed } from '../../models/beta-prior.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { offsetsOf, problemOf, type Problem } from './problem.js';

/** With more, an item's responses pin its difficulty down, and would need many nodes. */
const MOST_RESPONSES = 50;

/** A difficulty's posterior narrows as the root of its responses. The kernel takes up to 32. */
function nodesFor(responses: number): number {
  return Math.ceil(6 + 1.7 * Math.sqrt(responses));
}

export function integratedProblemOf(model: GcmModel): Problem {
  const problem = problemOf(model);
  const { items, byItem, priors } = problem;
  const { difficulty } = offsetsOf(problem);
  const nodeRanges = new Uint32Array(2 * items);
  const nodes: number[] = [];
  const firstNodes = new Map<string, number>();
  const integrated = new Uint8Array(priors.length);

  for (let item = 0; item < items; item++) {
    const [prior, responses] = [priors[difficulty + item], lineLength(byItem, item)];
    if (isFixed(prior) || responses > MOST_RESPONSES) continue;
    const count = nodesFor(responses);
    const rule = `${prior.alpha} ${prior.beta} ${count}`;
    const first = firstNodes.get(rule) ?? nodes.length / 2;
    if (first === nodes.length / 2) {
      firstNodes.set(rule, first);
      for (const { value, weight } of betaQuadrature(prior.alpha, prior.beta, count))
        nodes.push(value / (1 - value), weight);
    }
    nodeRanges[2 * item] = first;
    nodeRanges[2 * item + 1] = count;
    integrated[difficulty + item] = 1;
  }
  const free = problem.free.filter((parameter) => integrated[parameter] === 0);
  return { ...problem, free, nodeRanges, nodes: new Float64Array(nodes) };
}

export function isIntegrated({ nodeRanges }: Problem, item: number): boolean {
  return nodeRanges[2 * item + 1] > 0;
}
