/** Variational EM for the grade of membership model, from many starts. */
import type { Responses } from '../../data/responses.js';
import { bestAssignment } from '../../math/assignment.js';
import { randomStream } from '../../math/random.js';
import { dot, mean, step } from '../../math/vectors.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import { takeTurns } from '../../platform/threads.js';
import { sweepCost } from '../../sampling/cost.js';
import type { Ending } from '../climbing/climber.js';
import { joined } from '../climbing/solution.js';
import { sumOf } from '../climbing/landscape.js';
import { stoppingWarnings } from '../climbing/search.js';
import type { Estimation, Estimator, EstimatorSetup, Marginals } from '../estimator.js';
import { requireSimd } from '../simd-only.js';
import { Bound } from './bound.js';

type Setup = Pick<EstimatorSetup, 'seed' | 'starts' | 'deadline' | 'signal' | 'onProgress'>;

/** Each is by class, the largest first. */
interface Optimum extends Ending {
  readonly concentration: Float64Array;
  /** `[label][item]` */
  readonly profiles: readonly Float64Array[];
  readonly memberships: readonly Float64Array[];
  starts: number;
}

/** By default, as many as this work allows. */
const STARTS = { most: 32, fewest: 4, work: 2e5 };

const MOST_CYCLES = 2000;
/** A climb ends when a cycle gains less than this share of the bound. */
const TOLERANCE = 1e-7;
/** The longest extrapolation grows by this while it is reached, and shrinks when it fails. */
const GROWTH = 4;

/** Single respondents make many small optima. Two count as one if their profiles are this near, on average. */
const SAME_PROFILES = 0.01;

export function variationalEm(specification: ClassSpecification): Estimator {
  return async ({ data }, setup): Promise<Estimation> => {
    const engine = requireSimd('variational', setup);
    const { optima, endings, starts } = await searchBound(data, specification, setup);
    const [best] = optima;
    const { converged, iterations, objective, concentration } = best;
    const isCutShort = endings.length < starts || performance.now() >= setup.deadline;
    return {
      engine,
      reals: {
        profile: withoutErrors(joined(best.profiles)),
        membership: withoutErrors(joined(best.memberships)),
        concentration: withoutErrors(concentration),
        share: withoutErrors(concentration.map((shape) => shape / sumOf(concentration))),
      },
      ...{ probabilities: new Float64Array(0), meanDeviance: null, filter: null },
      search: {
        ...{ converged, starts: endings.length, iterations, objective },
        objectiveName: 'variational bound',
        optima: optima.map((own) => ({
          starts: own.starts,
          objective: own.objective,
          keyDifferences: 0,
        })),
      },
      warnings: stoppingWarnings(best, endings, starts, isCutShort),
    };
  };
}

/** The distinct optima, the best first. */
export async function searchBound(
  data: Responses,
  specification: ClassSpecification,
  setup: Setup,
): Promise<{ optima: Optimum[]; endings: Optimum[]; starts: number }> {
  const bound = new Bound(data, specification);
  const affordable = Math.min(STARTS.most, Math.floor(STARTS.work / sweepCost(data)));
  const { starts = Math.max(STARTS.fewest, affordable) } = setup;
  const endings: Optimum[] = [];
  do {
    const ending = await climb(bound, endings.length, setup);
    endings.push({ ...ending, ...estimatesAt(bound, data, ending.point), starts: 1 });
    setup.onProgress?.(endings.length / starts);
  } while (endings.length < starts && performance.now() < setup.deadline);

  const optima: Optimum[] = [];
  for (const ending of endings.toSorted((first, second) => second.objective - first.objective)) {
    const same = optima.find((other) => distance(other, ending) < SAME_PROFILES);
    if (same) same.starts++;
    else optima.push(ending);
  }
  return { optima, endings, starts };
}

/** Two steps of EM show a direction, and the point goes on along it (SQUAREM: Varadhan & Roland 2008). */
async function climb(bound: Bound, start: number, setup: Setup): Promise<Ending> {
  const point = bound.start(randomStream(setup.seed, `start ${start}`));
  const [first, second, move, turn] = [0, 1, 2, 3].map(() => point.slice());
  let [objective, longest, converged, cycles] = [-Infinity, 1, false, 0];
  for (; !converged && cycles < MOST_CYCLES; cycles++) {
    const [before, here] = [objective, bound.step(point, first)];
    objective = bound.step(first, second);
    step(move, first, -1, point);
    step(turn, second, -1, first);
    step(turn, turn, -1, move);
    const length = Math.max(1, Math.min(longest, Math.sqrt(dot(move, move) / dot(turn, turn))));
    step(first, point, 2 * length, move);
    step(first, first, length ** 2, turn);
    const isGain = bound.step(first, point) >= here;
    if (!isGain) point.set(second);
    if (length === longest) longest = isGain ? GROWTH * longest : Math.max(1, longest / GROWTH);
    converged = Math.abs(objective - before) < TOLERANCE * Math.abs(objective);
    await takeTurns(setup.signal);
    if (performance.now() >= setup.deadline) break;
  }
  return { start, point, objective, iterations: 3 * cycles, converged };
}

function estimatesAt(
  bound: Bound,
  { items, respondents, byItem: { labels } }: Responses,
  point: Float64Array,
): Pick<Optimum, 'concentration' | 'profiles' | 'memberships'> {
  const [{ concentration, factors }, chances] = [bound.partsOf(point), bound.chancesAt(point)];
  const [classes, shapes] = [concentration.length, factors.map(Math.exp)];
  const order = [...concentration.keys()].sort((a, b) => concentration[b] - concentration[a]);
  const totals = respondents.map((_, at) =>
    sumOf(shapes.subarray(at * classes, (at + 1) * classes)),
  );
  return {
    concentration: Float64Array.from(order, (each) => Math.exp(concentration[each])),
    profiles: order.map((each) =>
      new Float64Array(labels * items.length).map((_, at) => {
        const cell = (at % items.length) * labels + Math.floor(at / items.length);
        return chances[cell * classes + each];
      }),
    ),
    memberships: order.map((each) =>
      Float64Array.from(totals, (total, member) => shapes[member * classes + each] / total),
    ),
  };
}

/** Under the naming that brings them nearest. */
function distance({ profiles: first }: Optimum, { profiles: second }: Optimum): number {
  const nearness = first.map((own) =>
    second.map((other) => -mean(own.map((chance, at) => Math.abs(chance - other[at])))),
  );
  return -mean(bestAssignment(nearness).map((other, own) => nearness[own][other]));
}

function withoutErrors(estimate: Float64Array): Marginals {
  return { estimate, sd: null, lower: null, median: null, upper: null, mcse: null };
}
