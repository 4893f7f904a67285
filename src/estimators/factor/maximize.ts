/** The maximum of the factor model's likelihood, from several starts, and what a point says of the items. */
import type { Responses } from '../../data/responses.js';
import { drawNormal, randomStream } from '../../math/random.js';
import { dot, rowsOf } from '../../math/vectors.js';
import { turnDraw, type FactorDraw } from '../../models/factor/align.js';
import type { ByFactor, FactorSpecification } from '../../models/factor/specification.js';
import { takeTurns } from '../../platform/threads.js';
import { ascend, type Summit } from '../climbing/ascent.js';
import type { EstimatorSetup, Search } from '../estimator.js';
import { POSTERIOR } from '../objective/surface.js';
import { FactorLikelihood } from './likelihood.js';

const STARTS = { most: 16, fewest: 2, cost: 1e6 };

/** Shares of the objective, for an ascent; and an angle, for a rotation. */
const TOLERANCES = { exact: 1e-13, start: 1e-10, pivot: 1e-7, rotation: 1e-10 };

/** Two starts within this of each other ended at one optimum. */
const SAME_HEIGHT = 0.005;

/** It keeps a pivot sound where items have few responses. */
const PIVOT_FLOOR = 0.05;

type Setup = Partial<
  Pick<EstimatorSetup, 'seed' | 'starts' | 'deadline' | 'signal' | 'onProgress'>
>;

export interface Maximum {
  readonly point: Float64Array;
  readonly search: Search & { objective: number };
}

export async function maximize(
  likelihood: FactorLikelihood,
  { seed = '', starts: asked, deadline = Infinity, signal, onProgress }: Setup,
  isRough = false,
): Promise<Maximum> {
  const { patterns, factors } = likelihood;
  const cells = patterns.reduce(
    (sum, own) => sum + own.items.length * (factors + own.deviations.length),
    0,
  );
  const starts =
    asked ??
    Math.max(STARTS.fewest, Math.min(STARTS.most, Math.floor(STARTS.cost / (factors * cells))));
  const isLate = async (): Promise<boolean> => (
    await takeTurns(signal),
    performance.now() >= deadline
  );
  const climb = async (
    point: Float64Array,
    tolerance: number,
    iterations = 0,
  ): Promise<Summit & { iterations: number }> => {
    const attempt = { surface: likelihood, iterations, isLate };
    return {
      ...(await ascend(attempt, point, POSTERIOR, tolerance)),
      iterations: attempt.iterations,
    };
  };

  const ends = [];
  while (ends.length < starts && (ends.length === 0 || !(await isLate()))) {
    ends.push(
      await climb(
        startOf(likelihood, seed, ends.length),
        isRough ? TOLERANCES.pivot : TOLERANCES.start,
      ),
    );
    onProgress?.(ends.length / (starts + 1));
  }
  ends.sort((first, second) => second.site.objective - first.site.objective);
  const optima: { starts: number; objective: number; keyDifferences: number }[] = [];
  for (const { objective } of ends.map(({ site }) => site)) {
    const last = optima.at(-1);
    const margin = SAME_HEIGHT + Math.abs(objective) * TOLERANCES.pivot;
    if (last && last.objective - objective < margin) last.starts++;
    else optima.push({ starts: 1, objective, keyDifferences: 0 });
  }
  const [best] = ends;
  const { site, iterations, converged } = isRough
    ? best
    : await climb(best.site.point, TOLERANCES.exact, best.iterations);
  const { point, objective } = site;
  optima[0].objective = objective;
  const search = { starts: ends.length, iterations, objective, optima };
  return {
    point,
    search: {
      ...search,
      converged: converged || best.converged,
      objectiveName: 'marginal log-likelihood',
    },
  };
}

/** Every other start leans to positive slopes, as most items have. */
function startOf(likelihood: FactorLikelihood, seed: string, number: number): Float64Array {
  const random = randomStream(seed, `start ${number}`);
  const point = new Float64Array(likelihood.isFree.length);
  const { residual, slopes } = likelihood.partsOf(point);
  residual.set(residual.map(() => 0.5 + 0.4 * random()));
  const lean = number % 2 === 0 ? 0.5 : 0;
  slopes.set(slopes.map(() => (lean + 0.3 * drawNormal(random)) / Math.sqrt(likelihood.factors)));
  return point.map((value, at) => value * likelihood.isFree[at]);
}

/** All that a draw would hold but the scores, rotated. @returns Beside that, its factors as weights on the point's. */
export function drawAt(
  likelihood: FactorLikelihood,
  point: Float64Array,
  pivot?: ByFactor,
): { draw: FactorDraw & Record<string, Float64Array>; axes: readonly Float64Array[] } {
  const { factors, spec } = likelihood;
  const { intercept, slopes } = likelihood.partsOf(point.slice());
  const populations = likelihood.populationsAt(point);
  const { root, weights, variance } = populations[0];
  const totals = variance.map((own, item) => own + dot(weights[item], weights[item]));
  const byGroup = (name: 'factorMean' | 'factorSd'): Float64Array =>
    Float64Array.from(populations.flatMap((own) => [...own[name]]));
  const pairs = new Float64Array((factors * (factors - 1)) / 2);
  const draw = {
    ...{ intercept, slopes, residualSd: variance.map(Math.sqrt) },
    loadings: slopes.map((slope, at) => slope / Math.sqrt(totals[at % totals.length])),
    uniqueness: variance.map((own, item) => own / totals[item]),
    ...{ factorMean: byGroup('factorMean'), factorSd: byGroup('factorSd') },
    ...{ partials: pairs, correlations: pairs.slice() },
  };
  return {
    draw,
    axes: turnDraw(draw, root, { rotation: spec.rotation, pivot, tolerance: TOLERANCES.rotation }),
  };
}

export function loadingsOf({ loadings }: FactorDraw, factors: number): ByFactor {
  return rowsOf(loadings, factors).map((own) => [...own]);
}

/** They depend on no seed, so that chains of any seed name the factors alike. */
export async function roughLoadings(
  data: Responses,
  spec: FactorSpecification,
  signal?: AbortSignal,
): Promise<ByFactor> {
  const likelihood = new FactorLikelihood(data, spec, PIVOT_FLOOR);
  const { point } = await maximize(likelihood, { signal }, true);
  return loadingsOf(drawAt(likelihood, point).draw, likelihood.factors);
}
