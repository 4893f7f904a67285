/** The grade of membership model by variational EM from many starts, whose best optima are then refined. */
import { bestAssignment } from '../../math/assignment.js';
import { randomStream } from '../../math/random.js';
import { dot, mean, step, sumOf } from '../../math/vectors.js';
import type { ClassSpecification } from '../../models/classes/parts.js';
import { takeTurns } from '../../platform/threads.js';
import { sweepCost } from '../../sampling/cost.js';
import type { Ending } from '../climbing/climber.js';
import { stoppingWarnings } from '../climbing/search.js';
import { joined } from '../climbing/solution.js';
import type { Estimation, Estimator, EstimatorSetup, Marginals } from '../estimator.js';
import { requireSimd } from '../simd-only.js';
import { CONCENTRATION, startOfBound, stepOnBound } from './bound.js';
import { Lattice } from './lattice.js';
import { Profiles } from './profiles.js';

/** Writes the next point, and gives the height of this one. */
type Step = (point: Float64Array, next: Float64Array) => number;

interface Optimum extends Ending {
  /** `[class]`, then `[label][item]`. */
  readonly chances: readonly Float64Array[];
  starts: number;
}

/** By default, as many as this work allows. */
const STARTS = { most: 32, fewest: 4, work: 1.3e5 };

/** Those that are refined: so many, of those whose bound is within this of the best. */
const RIVALS = { most: 3, depth: 10 };

const MOST_CYCLES = 1000;
/** A climb ends when a cycle changes the height by less than this share. The bound's only prepares the next. */
const TOLERANCE = { bound: 2e-5, lattice: 1e-6 };
/** The longest extrapolation grows by this while it is reached, and shrinks when it loses more than the slack. */
const [GROWTH, SLACK] = [4, 0.5];

/** Single respondents make many small optima. Two count as one if their profiles are this near, on average. */
const SAME_PROFILES = 0.02;

export function variationalEm(specification: ClassSpecification): Estimator {
  return async ({ data }, setup): Promise<Estimation> => {
    const engine = requireSimd('variational', setup);
    const profiles = new Profiles(data, specification);
    const affordable = Math.min(STARTS.most, Math.floor(STARTS.work / sweepCost(data)));
    const { starts = Math.max(STARTS.fewest, affordable) } = setup;
    const endings: Optimum[] = [];
    do {
      const start = endings.length;
      const point = startOfBound(profiles, randomStream(setup.seed, `start ${start}`));
      const ending = await climb(
        (...both) => stepOnBound(profiles, ...both),
        point,
        TOLERANCE.bound,
        setup,
      );
      endings.push({ ...ending, start, chances: byClass(profiles), starts: 1 });
      setup.onProgress?.(endings.length / (starts + 1));
    } while (endings.length < starts && performance.now() < setup.deadline);

    // The bound may rank near rivals wrongly.
    const all = distinct(endings);
    const rivals = all.filter((own) => own.objective > all[0].objective - RIVALS.depth);
    const refinements = [];
    for (const optimum of rivals.slice(0, RIVALS.most))
      refinements.push({ optimum, ...(await refine(profiles, optimum.point, setup)) });
    const [{ optimum, reals, ...refined }] = refinements.sort((a, b) => b.objective - a.objective);
    const optima = [optimum, ...all.filter((other) => other !== optimum)];
    const { objective } = optimum;
    const isCutShort = performance.now() >= setup.deadline;
    const others = endings.filter((ending) => ending !== optimum);
    const best = { ...optimum, converged: refined.converged };
    return {
      ...{ engine, reals, probabilities: new Float64Array(0), meanDeviance: null, filter: null },
      search: {
        ...{ converged: best.converged, starts: endings.length, objective },
        iterations: best.iterations + refined.iterations,
        objectiveName: 'variational bound',
        optima: optima.map((own) => ({
          starts: own.starts,
          objective: own.objective,
          keyDifferences: 0,
        })),
      },
      warnings: stoppingWarnings(best, [best, ...others], starts, isCutShort),
    };
  };
}

/** Two steps of EM show a direction, and the point goes on along it (SQUAREM: Varadhan & Roland 2008). */
async function climb(
  stepFrom: Step,
  point: Float64Array,
  tolerance: number,
  setup: EstimatorSetup,
): Promise<Omit<Ending, 'start'>> {
  const [first, second, move, turn] = [0, 1, 2, 3].map(() => point.slice());
  let [objective, longest, converged, cycles] = [stepFrom(point, first), 1, false, 0];
  for (; !converged && cycles < MOST_CYCLES && performance.now() < setup.deadline; cycles++) {
    stepFrom(first, second);
    step(move, first, -1, point);
    step(turn, second, -1, first);
    step(turn, turn, -1, move);
    const length = Math.max(
      1,
      Math.min(longest, Math.sqrt(dot(move, move) / dot(turn, turn)) || 1),
    );
    step(first, point, 2 * length, move);
    step(first, first, length ** 2, turn);
    const isTaken = stepFrom(first, point) > objective - SLACK;
    if (!isTaken) point.set(second);
    if (!isTaken || length === longest)
      longest = isTaken ? GROWTH * longest : Math.max(1, length / GROWTH);
    const before = objective;
    objective = stepFrom(point, first);
    converged = isTaken && Math.abs(objective - before) < tolerance * Math.abs(objective);
    await takeTurns(setup.signal);
  }
  return { point, objective, iterations: 3 * cycles, converged };
}

/** The best first. */
function distinct(endings: readonly Optimum[]): Optimum[] {
  const isSame = ({ chances: first }: Optimum, { chances: second }: Optimum): boolean => {
    const nearness = first.map((own) =>
      second.map(
        (other) =>
          -mean(own.map((chance, at) => Math.abs(chance - other[at])).filter(Boolean)) || 0,
      ),
    );
    return (
      -mean(bestAssignment(nearness).map((other, own) => nearness[own][other])) < SAME_PROFILES
    );
  };
  const optima: Optimum[] = [];
  for (const ending of endings.toSorted((first, second) => second.objective - first.objective)) {
    const same = optima.find((other) => isSame(other, ending));
    if (same) same.starts++;
    else optima.push(ending);
  }
  return optima;
}

async function refine(
  profiles: Profiles,
  start: Float64Array,
  setup: EstimatorSetup,
): Promise<Pick<Estimation, 'reals'> & Omit<Ending, 'start'>> {
  const [{ classes }, { length }] = [profiles.specification, profiles.chances];
  const lattice = new Lattice(profiles);
  const point = start.slice(0, length + classes).fill(Math.log(CONCENTRATION), length);
  const ending = await climb((...both) => lattice.step(...both), point, TOLERANCE.lattice, setup);

  const [shapes, chances] = [point.subarray(length).map(Math.exp), byClass(profiles)];
  const largestFirst = [...shapes.keys()].sort((first, second) => shapes[second] - shapes[first]);
  const inOrder = (valuesOf: (each: number) => Float64Array): Marginals => ({
    estimate: joined(largestFirst.map(valuesOf)),
    ...{ sd: null, lower: null, median: null, upper: null, mcse: null },
  });
  const reals = {
    profile: inOrder((each) => chances[each]),
    membership: inOrder((each) => lattice.memberships[each]),
    concentration: inOrder((each) => Float64Array.of(shapes[each])),
    share: inOrder((each) => Float64Array.of(shapes[each] / sumOf(shapes))),
  };
  return { reals, ...ending };
}

/** The chances at the last point, as a draw lays them out. */
function byClass({ data, chances, specification: { classes } }: Profiles): Float64Array[] {
  const [items, { labels }] = [data.items.length, data.byItem];
  return Array.from({ length: classes }, (_, each) =>
    new Float64Array(labels * items).map(
      (_own, at) => chances[((at % items) * labels + Math.floor(at / items)) * classes + each],
    ),
  );
}
