/** From a search to an `Estimation`. */
import type { Node } from '../../model/expression.js';
import type { Warning } from '../../platform/errors.js';
import type { Estimation, Mode } from '../estimator.js';
import { POSTERIOR, Site } from '../objective/surface.js';
import { covarianceAt, type Covariance, type Peak } from './covariance.js';
import type { Landscape } from './landscape.js';
import { countKeyDifferences, type Optimum } from './optima.js';
import { Pool, type PoolSetup } from './pool.js';
import type { Found } from './search.js';
import { Solution } from './solution.js';

/** Of the optima, these many are described, if each has a key that differs on this share of the items. */
const MOST_MODES = 4;
const RIVAL_SHARE = 0.25;

const NO_ERRORS: Warning = {
  code: 'no-standard-errors',
  message:
    'The objective does not curve down in every direction at the estimate, so there are no standard errors. Use --method mcmc.',
};

type Described = Pick<Estimation, 'reals' | 'probabilities'>;

/** @param describe Gives the estimates at a rival's point. */
export function estimationOf<Own extends Pick<Optimum, 'keys'>>(
  engine: Estimation['engine'],
  { optima, search, warnings }: Pick<Found, 'search' | 'warnings'> & { optima: readonly Own[] },
  best: Described,
  describe: (optimum: Own) => Described,
): Estimation {
  const rivals = [0];
  const least = Math.max(1, RIVAL_SHARE * (optima[0].keys.at(0)?.[0].length ?? 0));
  optima.forEach(({ keys }, at) => {
    const differs = (other: number): boolean =>
      countKeyDifferences(keys, optima[other].keys) >= least;
    if (rivals.length < MOST_MODES && rivals.every(differs)) rivals.push(at);
  });
  const modes = (rivals.length > 1 ? rivals : []).map((optimum): Mode => {
    const { reals, probabilities } = optimum === 0 ? best : describe(optima[optimum]);
    const points = Object.entries(reals).map(([name, own]) => [name, own?.estimate] as const);
    return { optimum, reals: Object.fromEntries(points), probabilities };
  });
  return { engine, ...best, modes, meanDeviance: null, search, filter: null, warnings };
}

/** Without errors. */
export function describerOf(landscape: Landscape): (optimum: Pick<Optimum, 'point'>) => Described {
  return ({ point }) => new Solution(landscape, point).describe();
}

/** @param left Coordinates that have no error, since they are on a boundary. */
export function peakAt(
  landscape: Landscape,
  point: Float64Array,
  fixed: readonly Node[] = [],
  left: readonly number[] = [],
): Peak {
  const { surface, objective } = landscape;
  const fields = [...fixed, ...[...objective.memberships.values()].flat()];
  surface.evaluate(new Site(point), POSTERIOR);
  const curvature = surface.curvature();
  const held = Uint8Array.from(landscape.byCoordinate(({ field }) => +fields.includes(field)));
  curvature.forEach((value, index) => (held[index] |= Number(value === 0)));
  for (const index of left) held[index] = 1;
  return { point, held, curvature, parameters: objective.parameters };
}

/** Laplace's errors, or the warning that there are none. */
export async function errorsAt(
  landscape: Landscape,
  { search, held }: Found,
  point: Float64Array,
  setup: PoolSetup,
  left?: readonly number[],
): Promise<{ covariance: Covariance | null; warnings: Warning[] }> {
  // A search that stopped short has been warned of, and need not be where the objective curves down.
  if (!search.converged) return { covariance: null, warnings: [] };
  const peak = peakAt(landscape, point, held, left);
  const found = await Pool.for(landscape.surface.image, setup, (pool) => covarianceAt(pool, peak));
  if (found === null) return { covariance: null, warnings: [NO_ERRORS] };
  // One that had to be held is reported like any fixed parameter.
  const fixed = held.map((field) => landscape.coordinateOf(field, 0));
  const between = (first: number, second: number): number =>
    fixed.includes(first) || fixed.includes(second) ? 0 : found.between(first, second);
  return { covariance: { ...found, between }, warnings: [] };
}
