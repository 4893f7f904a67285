/** The posterior mode of the logits, with the key summed out, and Laplace's standard errors. */
import { sigmoid } from '../../math/special.js';
import { simdModule } from '../../platform/assets.js';
import type { Warning } from '../../platform/errors.js';
import { integratedProblemOf } from '../climbing/integration.js';
import { Kernel } from '../climbing/kernel.js';
import { pointTable } from '../climbing/marginals.js';
import { search, type ClimbingMethod } from '../climbing/search.js';
import { POSTERIOR, Site } from '../climbing/site.js';
import type { Estimator } from '../estimator.js';
import { EmClimber } from './climber.js';
import { laplaceVariances } from './laplace.js';

const EM: ClimbingMethod = {
  name: 'em',
  objectiveName: 'log posterior',
  problemOf: integratedProblemOf,
  service: { module: 'estimators/em/climber.js', type: EmClimber },
  mostStarts: 32,
};

/** The 97.5% point of a standard normal. */
const NORMAL_POINT = 1.959963984540054;

const NO_ERRORS: Warning = {
  code: 'no-standard-errors',
  message:
    'The posterior does not curve down in every direction at the estimate, so there are no standard errors. Use --method mcmc.',
};

export const estimateByEm: Estimator = async (model, setup) => {
  const { problem, point, estimation } = await search(EM, model, setup);
  const kernel = new Kernel(simdModule('climb'), problem, 'posterior');
  const table = pointTable(problem, point);
  table.setIntegrated(kernel.difficultyMomentsAt(new Site(point, POSTERIOR)));

  const variances = laplaceVariances(problem, point, kernel);
  variances?.forEach((variance, index) => {
    const [logit, error] = [point[index], Math.sqrt(variance)];
    const mode = sigmoid(logit);
    const [lower, upper] = [-1, 1].map((side) => sigmoid(logit + side * NORMAL_POINT * error));
    table.set(problem.free[index], [mode, mode * (1 - mode) * error, lower, mode, upper]);
  });
  // A search that stopped short has been warned of, and need not be where the posterior curves down.
  const isFlat = variances === null && estimation.search?.converged === true;
  const warnings = [...estimation.warnings, ...(isFlat ? [NO_ERRORS] : [])];
  return { ...estimation, reals: table.byKind(model), warnings };
};
