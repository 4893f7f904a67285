/** Variational EM: the factorised posterior with the highest lower bound on the log evidence. */
import { simdModule } from '../../platform/assets.js';
import type { Warning } from '../../platform/errors.js';
import { integratedProblemOf } from '../climbing/integration.js';
import { Kernel } from '../climbing/kernel.js';
import { MarginalTable } from '../climbing/marginals.js';
import { search, type ClimbingMethod } from '../climbing/search.js';
import { POSTERIOR, Site } from '../climbing/site.js';
import type { Estimator } from '../estimator.js';
import { VariationalClimber } from './climber.js';
import { factorsAt, requireFirmPriors } from './factors.js';

const VARIATIONAL: ClimbingMethod = {
  name: 'variational',
  objectiveName: 'evidence lower bound',
  problemOf: (model) => requireFirmPriors(integratedProblemOf(model)),
  service: { module: 'estimators/variational/climber.js', type: VariationalClimber },
  mostStarts: 32,
};

const NARROW: Warning = {
  code: 'narrow-intervals',
  message:
    'Variational intervals are approximate, and tend to be too narrow. Use --method mcmc for intervals to report.',
};

export const estimateVariationally: Estimator = async (model, setup) => {
  const { problem, point, estimation } = await search(VARIATIONAL, model, setup);
  const table = new MarginalTable(problem);
  factorsAt(point).forEach((factor, index) => {
    table.setBeta(problem.free[index], factor);
  });
  const kernel = new Kernel(simdModule('climb'), problem, 'bound');
  table.setIntegrated(kernel.difficultyMomentsAt(new Site(point, POSTERIOR)));
  return { ...estimation, reals: table.byKind(model), warnings: [...estimation.warnings, NARROW] };
};
