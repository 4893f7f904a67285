/** Simulated annealing to the joint posterior mode of the discrete variables and the coordinates. */
import { describerOf, estimationOf } from './climbing/estimation.js';
import { Landscape } from './climbing/landscape.js';
import { search, type ClimbingMethod } from './climbing/search.js';
import type { Estimator } from './estimator.js';
import { objectiveOf } from './objective/objective.js';
import { requireSimd } from './simd-only.js';

const ANNEAL: ClimbingMethod = {
  objectiveName: 'joint log posterior',
  route: 'annealing',
  mostStarts: 64,
};

export const estimateByAnnealing: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('anneal', setup);
  const landscape = new Landscape(objectiveOf(posterior, { integrates: false, priors: 'all' }));
  const found = await search(ANNEAL, landscape, data, setup);
  const describe = describerOf(landscape);
  return estimationOf(engine, found, describe(found.optima[0]), describe);
};
