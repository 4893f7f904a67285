/**
 * The mode of the parameters with the latent side summed out, and Laplace's errors. Where that side is the
 * respondents, it is marginal maximum likelihood.
 */
import { hasPopulation } from '../model/blocks.js';
import { GLOBAL, RESPONDENTS } from '../model/expression.js';
import type { Warning } from '../platform/errors.js';
import {
  boundaryWarnings,
  findRunaways,
  regularizedWarnings,
  unreached,
  type Runaway,
} from './climbing/boundary.js';
import { describerOf, errorsAt, estimationOf } from './climbing/estimation.js';
import { Landscape } from './climbing/landscape.js';
import { Pool } from './climbing/pool.js';
import { search } from './climbing/search.js';
import { Solution } from './climbing/solution.js';
import type { Estimation, Estimator } from './estimator.js';
import { canRunAway, latentSide, objectiveOf, type Formulation } from './objective/objective.js';
import { POSTERIOR, Site } from './objective/surface.js';
import { requireSimd } from './simd-only.js';

/** How often the objective is stated anew, for what its optimum has shown. */
const MOST_REVISIONS = 4;

/** The quadrature may cost the log-likelihood about this much. */
const QUADRATURE_ERROR = 0.005;
const FINER = 1.5;

const COARSE: Warning = {
  code: 'coarse-quadrature',
  message:
    'The responses pin some units down more closely than the quadrature’s nodes can follow, so the log-likelihood and their errors are rough. Use --method mcem or mcmc.',
};

export const estimateByEm: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('em', setup);
  const isMarginal = latentSide(posterior.graph) === RESPONDENTS;
  let formulation: Formulation = { integrates: true, priors: isMarginal ? 'needed' : 'all' };
  let landscape = new Landscape(objectiveOf(posterior, formulation));
  const isPenalised = landscape.objective.logPriors.slice(1).some((term) => term !== 0);
  const objectiveName = isMarginal && !isPenalised ? 'marginal log-likelihood' : 'log posterior';
  const method = { objectiveName, route: 'direct', mostStarts: 32 } as const;
  const found = await search(method, landscape, data, setup);
  const describeRival = describerOf(landscape);

  let { point } = found.optima[0];
  let solution = new Solution(landscape, point);
  const runaways = (): Runaway[] => (isMarginal ? findRunaways(landscape, point, POSTERIOR) : []);
  const regularized = new Set(posterior.graph.unbounded);
  for (let round = 0; round < MOST_REVISIONS && performance.now() < setup.deadline; round++) {
    const fresh = runaways().filter(
      ({ real, unit }) => real && canRunAway(real) && !regularized.has(unit),
    );
    for (const { unit } of fresh) regularized.add(unit);
    const changes: Partial<Formulation> = {
      ...(fresh.length > 0 && { regularized: new Set(regularized) }),
      ...(isCoarse(landscape, solution) && { fineness: FINER * (formulation.fineness ?? 1) }),
      ...populationInformation(landscape, point),
    };
    if (Object.keys(changes).length === 0) break;

    const [fields, centres] = [landscape.fieldsAt(point), landscape.fieldsAt()];
    for (const { field, real } of landscape.objective.parameters)
      for (const { unit } of real && canRunAway(real) ? fresh : [])
        (fields.get(field) as Float64Array)[unit] = (centres.get(field) as Float64Array)[unit];
    formulation = { ...formulation, ...changes, memberships: landscape.objective.memberships };
    landscape = new Landscape(objectiveOf(posterior, formulation));
    const held = landscape.mask(({ field }) => found.held.includes(field));
    const start = { seed: setup.seed, number: 0, point: landscape.pointOf(fields), held };
    const [ending] = await Pool.for(landscape.surface.image, setup, (pool) =>
      pool.map(1, (climber) => climber.call('climb', 'direct', start)),
    );
    found.search.converged = ending.converged;
    point = ending.point;
    solution = new Solution(landscape, point);
  }

  const onBoundary = runaways();
  const left = [...onBoundary.map(({ coordinate }) => coordinate), ...unreached(landscape, point)];
  const likelihood = isMarginal ? likelihoodAt(landscape, point) : {};
  const { covariance, warnings } = await errorsAt(landscape, found, point, setup, left);
  const best = solution.describe({ covariance, reachesLatent: setup.scores === 'laplace' });
  return {
    ...estimationOf(engine, found, best, describeRival),
    ...likelihood,
    warnings: [
      ...found.warnings,
      ...regularizedWarnings(regularized, data),
      ...boundaryWarnings(onBoundary, likelihood.likelihood?.parameters ?? point.length, data),
      ...(isCoarse(landscape, solution) ? [COARSE] : []),
      ...warnings,
    ],
  };
};

/** Each unit's error swings with its place between two nodes, so the errors add as squares. */
function isCoarse({ objective: { grids }, graph }: Landscape, solution: Solution): boolean {
  let squares = 0;
  for (const { field, axis, normal } of graph.reals) {
    for (const { units, spacings } of grids) {
      const spacing = spacings.get(field);
      if (spacing === undefined || normal === undefined) continue;
      const { variance } = solution.momentsOf(field, axis);
      const scales = solution.read(normal.scale, axis);
      for (const unit of units)
        squares +=
          2 * Math.exp((-4 * Math.PI ** 2 * variance[unit]) / (spacing * scales[unit]) ** 2);
    }
  }
  return squares > QUADRATURE_ERROR ** 2;
}

/** What the responses tell of each climbed unit whose prior is learned. */
function populationInformation(
  landscape: Landscape,
  point: Float64Array,
): Pick<Formulation, 'information'> {
  const { surface, objective } = landscape;
  const members = objective.parameters.filter(
    ({ real, axis, units }) => real && hasPopulation(real) && axis !== GLOBAL && units.length > 0,
  );
  if (members.length === 0) return {};
  surface.evaluate(new Site(point), POSTERIOR);
  const all = landscape.fieldsAt(surface.information());
  return {
    information: new Map(members.map(({ field }) => [field, all.get(field) as Float64Array])),
  };
}

/** There is none unless every respondent's variables were summed out. */
function likelihoodAt(landscape: Landscape, point: Float64Array): Pick<Estimation, 'likelihood'> {
  const { surface, objective, graph } = landscape;
  if (objective.parameters.some(({ axis, units }) => axis === RESPONDENTS && units.length > 0))
    return {};
  const informationAt = (at: Float64Array): Float64Array => {
    surface.evaluate(new Site(at), POSTERIOR);
    return surface.information();
  };
  const own = informationAt(point);
  const { logLikelihood } = surface;
  // On a boundary, the responses may not feel a parameter at all.
  const usual = own.every((value) => value > 0)
    ? own
    : informationAt(landscape.pointOf(landscape.fieldsAt()));
  const felt = own.filter((value, at) => value > 0 || usual[at] > 0).length;
  const commonFactors = graph.simplexes.filter(({ reals }) => reals.length > 1).length;
  return { likelihood: { logLikelihood, parameters: felt - commonFactors } };
}
