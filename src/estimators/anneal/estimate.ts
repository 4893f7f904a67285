/** Simulated annealing to the joint posterior mode of the key and the logits. */
import { pointTable } from '../climbing/marginals.js';
import { problemOf } from '../climbing/problem.js';
import { search, type ClimbingMethod } from '../climbing/search.js';
import type { Estimator } from '../estimator.js';
import { AnnealClimber } from './climber.js';

const ANNEAL: ClimbingMethod = {
  name: 'anneal',
  objectiveName: 'joint log posterior',
  problemOf,
  service: { module: 'estimators/anneal/climber.js', type: AnnealClimber },
  mostStarts: 64,
};

export const estimateByAnnealing: Estimator = async (model, setup) => {
  const { problem, point, estimation } = await search(ANNEAL, model, setup);
  return { ...estimation, reals: pointTable(problem, point).byKind(model) };
};
