/**
 * Conditional maximum likelihood for the Rasch model. The abilities' distribution is then fitted to those
 * difficulties (Andersen & Madsen 1977), and gives the scores.
 */
import { counted, grouped, quoteSome } from '../../data/phrases.js';
import { dot } from '../../math/vectors.js';
import { ITEMS } from '../../model/expression.js';
import type { Real } from '../../model/graph.js';
import { InputError, type Warning } from '../../platform/errors.js';
import { covarianceAt, type Covariance } from '../climbing/covariance.js';
import { peakAt } from '../climbing/estimation.js';
import { Landscape } from '../climbing/landscape.js';
import { Pool } from '../climbing/pool.js';
import { Solution } from '../climbing/solution.js';
import type { Estimator } from '../estimator.js';
import { objectiveOf } from '../objective/objective.js';
import { requireSimd } from '../simd-only.js';
import { ConditionalLikelihood } from './likelihood.js';
import { linkedItems } from './linked.js';
import { maximize } from './maximize.js';

/** Each step inverts a matrix of items × items, which at this size takes some seconds. */
const MOST_ITEMS = 3000;

const PRIOR_SD = 3;

const NOT_CONVERGED: Warning = {
  code: 'not-converged',
  message:
    'The search stopped short of the maximum, so the estimates may be off. Raise --time-limit, or use --method em.',
};

export const estimateByCml: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('cml', setup);
  if (data.items.length > MOST_ITEMS)
    throw new InputError(
      `--method cml takes up to ${grouped(MOST_ITEMS)} items, and there are ${grouped(data.items.length)}. Use --method em.`,
    );
  const linked = linkedItems(data);
  if (linked.size < 2)
    throw new InputError(
      '--method cml needs items that some respondents pass in one order, and some in the other. No two of these are. Use --method mcmc.',
    );
  const isLinked = data.items.map((_, item) => linked.has(item));
  const found = await maximize(new ConditionalLikelihood(data), isLinked, PRIOR_SD, setup);

  const landscape = new Landscape(objectiveOf(posterior, { integrates: true, priors: 'needed' }));
  const { field } = posterior.graph.reals.find(({ axis }) => axis === ITEMS) as Real;
  const start = {
    ...{ seed: setup.seed, number: 0, held: landscape.mask((each) => each.field === field) },
    point: landscape.pointOf(landscape.fieldsAt().set(field, found.difficulty)),
  };
  const { ending, ofPopulation } = await Pool.for(landscape.surface.image, setup, async (pool) => {
    const [ending] = await pool.map(1, (climber) => climber.call('climb', 'direct', start));
    return {
      ending,
      ofPopulation: await covarianceAt(pool, peakAt(landscape, ending.point, [field])),
    };
  });

  const itemAt = landscape.byCoordinate((each, unit) => (each.field === field ? unit : -1));
  const covariance = joined(itemAt, found.errors, ofPopulation);
  const { logLikelihood, iterations } = found;
  const converged = found.converged && ending.converged;
  const loose = data.items.filter((_, item) => !isLinked[item]);
  return {
    engine,
    ...new Solution(landscape, ending.point).describe({
      covariance,
      reachesLatent: setup.scores === 'laplace',
    }),
    likelihood: { logLikelihood, parameters: linked.size - 1 },
    meanDeviance: null,
    search: {
      ...{ converged, starts: 1, iterations, objective: logLikelihood },
      objectiveName: 'conditional log-likelihood',
      optima: [{ starts: 1, objective: logLikelihood, keyDifferences: 0 }],
    },
    filter: null,
    warnings: [...(converged ? [] : [NOT_CONVERGED]), ...looseWarnings(loose)],
  };
};

/** The two stages' errors, taken as independent. @param itemAt For each coordinate; −1 if it is no item's. */
function joined(
  itemAt: Float64Array,
  errors: readonly Float64Array[],
  ofPopulation: Covariance | null,
): Covariance {
  return {
    between(first, second) {
      const [one, other] = [itemAt[first], itemAt[second]];
      if (one < 0 && other < 0) return ofPopulation?.between(first, second) ?? NaN;
      return one < 0 || other < 0 ? 0 : dot(errors[one], errors[other]);
    },
    factors: () => [
      ...errors.map((_, row) => itemAt.map((item) => (item < 0 ? 0 : errors[item][row]))),
      ...(ofPopulation?.factors?.() ?? []),
    ],
  };
}

function looseWarnings(items: readonly string[]): Warning[] {
  if (items.length === 0) return [];
  const message =
    `The responses do not place ${counted(items.length, 'item')} on the others’ scale, as when everyone gives the same response, or nobody who answered one answered the others: ${quoteSome(items)}. ` +
    'So a weak prior was kept there, and those estimates say little more than which way the responses point.';
  return [{ code: 'regularized-estimates', message }];
}
