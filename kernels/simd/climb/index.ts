/** The objectives that em, variational, jml and anneal climb, with their gradients. */
export { evaluateBound } from './bound';
export { evaluatePosterior, fix } from './posterior';
export {
  curvature,
  difficultyMoments,
  free,
  gradient,
  keyPriors,
  labelCounts,
  nodeRanges,
  nodes,
  objective,
  others,
  point,
  prepare,
  priors,
  priorWeight,
  probabilityYes,
  starts,
  temperature,
} from './state';
