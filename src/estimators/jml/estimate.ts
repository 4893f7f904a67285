/** Joint maximum likelihood over the key and the parameters. */
import { counted, grouped } from '../../data/phrases.js';
import { isFixed, UNIFORM_PRIOR, type UnitPrior } from '../../models/beta-prior.js';
import { constraintsOf } from '../../models/gcm/constraints.js';
import type { GcmModel } from '../../models/gcm/model.js';
import type { Warning } from '../../platform/errors.js';
import { pointTable } from '../climbing/marginals.js';
import { allLogits, offsetsOf, problemOf, type Problem } from '../climbing/problem.js';
import { search, type ClimbingMethod } from '../climbing/search.js';
import type { Estimator, Marginals } from '../estimator.js';
import { pointMarginals } from '../figures.js';
import { centre, findBoundary } from './boundary.js';
import { JmlClimber } from './climber.js';

const JML: ClimbingMethod = {
  name: 'jml',
  objectiveName: 'log-likelihood',
  problemOf: withoutPriors,
  service: { module: 'estimators/jml/climber.js', type: JmlClimber },
  mostStarts: 512,
};

const INCONSISTENT: Warning = {
  code: 'jml-inconsistent',
  message:
    'Joint maximum likelihood is inconsistent: each new respondent or item brings parameters of its own, so more of either alone does not remove its bias. ' +
    'It often gives boundary estimates, and no standard errors. Prefer --method em or mcmc.',
};

const IGNORED_PRIORS: Warning = {
  code: 'priors-ignored',
  message:
    'Joint maximum likelihood uses no priors, and a base rate is one. It kept only fixed parameters and known answers. Use --method anneal for the joint mode with priors.',
};

export const estimateByJml: Estimator = async (model, setup) => {
  const { problem, point, estimation } = await search(JML, model, setup);
  const boundary = findBoundary(problem, allLogits(problem, point));
  centre(problem, point, boundary);
  return {
    ...estimation,
    reals: {
      ...pointTable(problem, point).byKind(model),
      baseRate:
        model.specification.fixedBaseRate === null ? shareOf(estimation.probabilities) : undefined,
    },
    warnings: [
      INCONSISTENT,
      ...boundaryWarnings(problem, boundary),
      ...(hasPriors(model) ? [IGNORED_PRIORS] : []),
      ...estimation.warnings,
    ],
  };
};

/** What is fixed or known stays so. The uniform priors are those that a start fades out. */
function withoutPriors(model: GcmModel): Problem {
  const problem = problemOf({
    ...model,
    specification: { ...model.specification, fixedBaseRate: 0.5 },
  });
  return {
    ...problem,
    priors: problem.priors.map((prior) => (isFixed(prior) ? prior : UNIFORM_PRIOR)),
    keyPriors: problem.keyPriors.map((logPrior) => (logPrior === -Infinity ? logPrior : 0)),
  };
}

function hasPriors(model: GcmModel): boolean {
  const { specification } = model;
  const isInformative = (prior: UnitPrior): boolean =>
    !isFixed(prior) && (prior.alpha !== 1 || prior.beta !== 1);
  return (
    problemOf(model).priors.some(isInformative) ||
    (specification.fixedBaseRate ?? 0.5) !== 0.5 ||
    Object.keys(constraintsOf(specification).keyPriors).length > 0
  );
}

function shareOf(key: Float64Array): Marginals {
  return pointMarginals(Float64Array.of(key.reduce((sum, yes) => sum + yes, 0) / key.length));
}

function boundaryWarnings(problem: Problem, boundary: Uint8Array): Warning[] {
  const stuck = problem.free.filter((parameter) => boundary[parameter] === 1);
  if (stuck.length === 0) return [];
  const { difficulty, bias } = offsetsOf(problem);
  const between = (from: number, to: number): string =>
    grouped(stuck.filter((parameter) => parameter >= from && parameter < to).length);
  const message =
    `${grouped(stuck.length)} of ${counted(problem.free.length, 'estimate')} ran to the boundary ` +
    `(abilities ${between(0, difficulty)}, biases ${between(bias, Infinity)}, difficulties ${between(difficulty, bias)}). ` +
    'The likelihood has no maximum short of 0 or 1 for these, so read only which way they point.';
  return [{ code: 'boundary-estimates', message }];
}
