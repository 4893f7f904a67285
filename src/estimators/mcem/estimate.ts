/** Monte Carlo EM, as docs/internals/estimators.md describes it. */
import { momentsOfEvents } from '../../diagnostics/chain-moments.js';
import { findModes } from '../../diagnostics/modes.js';
import { summarize } from '../../diagnostics/summary/summarize.js';
import { dependsOn } from '../../model/algebra.js';
import { RESPONDENTS } from '../../model/expression.js';
import type { Graph, Quantity } from '../../model/graph.js';
import { createDrawBlock, runStart } from '../../models/draws.js';
import type { Warning } from '../../platform/errors.js';
import { takeTurns } from '../../platform/threads.js';
import { sweepCost } from '../../sampling/cost.js';
import { regularizedWarnings } from '../climbing/boundary.js';
import { estimationOf } from '../climbing/estimation.js';
import { Landscape, type Chances } from '../climbing/landscape.js';
import { countKeyDifferences, keysOf } from '../climbing/optima.js';
import { attemptOn } from '../climbing/ascent.js';
import { Pool } from '../climbing/pool.js';
import { approach } from '../climbing/routes.js';
import { joined, Solution } from '../climbing/solution.js';
import { startsOf } from '../climbing/starts.js';
import type { Estimation, Estimator, EstimatorSetup, Marginals } from '../estimator.js';
import { latentSide, objectiveOf } from '../objective/objective.js';
import { meanOf } from '../particles/marginals.js';
import { requireSimd } from '../simd-only.js';
import { Climb } from './climb.js';
import { Drawer } from './drawer.js';

const DRAWER = { module: 'estimators/mcem/drawer.js', type: Drawer };

/** Large data has the fewer chains, because each must warm up, and their noise matters less. */
const [FEWEST_CHAINS, MOST_CHAINS] = [4, 16];
const COST_OF_LARGE_DATA = 20_000;

/** Draws of the respondents at the estimate: as many as fit, between these bounds. */
const [FEWEST_DRAWS, MOST_DRAWS] = [256, 2048];
const DRAWN_RESPONSES = 4e6;
const FEWEST_ROUNDS = 16;

const NOISE_WARNING: Warning = {
  code: 'not-converged',
  message:
    'The estimates were still moving after the last iteration, so they may be off. Raise --starts, which gives each iteration more chains, or use --method mcmc.',
};

const LATE_WARNING: Warning = {
  code: 'not-converged',
  message:
    'The time limit came before the estimates had settled, so they may be off. Raise --time-limit.',
};

const RUNAWAY_WARNING: Warning = {
  code: 'base-rate-held',
  message:
    'With a difficulty estimated for each item, the base rate ran toward a key with one answer for every item. ' +
    'So it was held where it stood before the difficulties were estimated, and this is not the overall maximum. ' +
    'The items have too few responses for this method: use --method mcmc or --model gcm2d, or fix the rate, as with --base-rate 0.5.',
};

/** One chain at the estimate: its mean point and chances, and each draw's `drawnQuantities`. */
interface Sample {
  readonly point: Float64Array;
  readonly draws: readonly Float64Array[][];
  readonly chances: Chances;
}

export const estimateByMcem: Estimator = async ({ posterior, data }, setup) => {
  const engine = requireSimd('mcem', setup);
  const priors = latentSide(posterior.graph) === RESPONDENTS ? 'needed' : 'all';
  const landscape = new Landscape(
    objectiveOf(posterior, { integrates: false, priors, drawsRespondents: true }),
  );
  const drawn = Uint8Array.from(
    landscape.byCoordinate(({ axis, real }) => Number(axis === RESPONDENTS && real !== undefined)),
  );
  const cost = sweepCost(data);
  const chains = setup.starts ?? (cost > COST_OF_LARGE_DATA ? FEWEST_CHAINS : MOST_CHAINS);
  const draws = Math.max(FEWEST_DRAWS, Math.min(MOST_DRAWS, DRAWN_RESPONSES / cost));

  // The chains share their parameters. Those of a model with classes must begin apart, and so must an order.
  const { classes, reals } = posterior.graph;
  const startAt = startsOf(landscape, data, setup.seed);
  const first = startAt(0, classes !== null || reals.some(({ order }) => order));
  const near = await approach(attemptOn(landscape.surface), first);
  const common = near.point;
  const starts = Array.from({ length: chains }, (_, number) => {
    const start = near === first ? startAt(number, true) : { ...near, number };
    return { ...start, point: start.point.map((own, at) => (drawn[at] ? own : common[at])) };
  });
  const pool = new Pool(DRAWER, landscape.surface.image, setup);
  try {
    const held = drawn.map((bit) => 1 - bit);
    await pool.split(chains, (own, first, end) =>
      own.call('begin', starts.slice(first, end), held),
    );
    const climb = new Climb(landscape, pool, chains, drawn, common, setup);
    const { point, converged, ranAway } = await climb.run();

    const isLate = performance.now() > setup.deadline;
    const rounds = Math.max(FEWEST_ROUNDS, isLate ? 0 : Math.ceil(draws / chains));
    const change = climb.changeTo(point);
    const samples: Sample[] = [];
    for (const points of await pool.split(chains, (own) => own.call('sample', change, rounds))) {
      samples.push(sampleOf(landscape, points));
      await takeTurns(setup.signal);
    }
    const groups = groupByKey(landscape, samples);
    const described = await Promise.all(
      groups.map((group, at) => describe(landscape, group, at === 0 ? setup : null)),
    );
    const keys = groups.map((group) => keysOf(landscape.graph, meanChances(group)));
    const search = {
      ...{ converged, starts: chains, iterations: climb.iterations },
      objectiveName: priors === 'all' ? 'marginal log posterior' : 'marginal log-likelihood',
      // EM climbs it without ever finding its value.
      objective: null,
      optima: groups.map(({ length }, at) => ({
        starts: length,
        objective: null,
        keyDifferences: countKeyDifferences(keys[at], keys[0]),
      })),
    };
    const warnings = [
      ...(converged ? [] : [isLate ? LATE_WARNING : NOISE_WARNING]),
      ...(ranAway ? [RUNAWAY_WARNING] : []),
      ...modeWarnings(groups),
      ...regularizedWarnings(posterior.graph.unbounded, data),
    ];
    const optima = keys.map((own, at) => ({ keys: own, described: described[at] }));
    return estimationOf(engine, { optima, search, warnings }, described[0], (own) => own.described);
  } finally {
    await pool.close();
  }
};

function drawnQuantities({ reals, kept }: Graph): Quantity[] {
  const fields = reals.flatMap(({ axis, field }) => (axis === RESPONDENTS ? [field] : []));
  return kept.reals.filter(({ values }) => values.some((value) => dependsOn(value, fields)));
}

function sampleOf(landscape: Landscape, unarranged: readonly Float64Array[]): Sample {
  const quantities = drawnQuantities(landscape.graph);
  const points = unarranged.map((point) => landscape.arranged(point));
  const each = points.map((point) => ({ chances: landscape.chancesAt(point) }));
  const draws = points.map((point, at) => {
    const { read } = new Solution(landscape, point, each[at].chances);
    return quantities.map(({ axis, values }) => joined(values.map((value) => read(value, axis))));
  });
  return { point: meanOf(points), draws, chances: meanChances(each) };
}

function meanChances(all: readonly Pick<Sample, 'chances'>[]): Chances {
  return new Map(
    [...all[0].chances].map(([discrete, rows]) => [
      discrete,
      rows.map((_, value) =>
        meanOf(all.map(({ chances }) => chances.get(discrete)?.[value] ?? [])).map((chance) =>
          Math.min(1, chance),
        ),
      ),
    ]),
  );
}

/** Points for the parameters, and with a `setup`, the posterior of all that reads what was drawn. */
async function describe(
  landscape: Landscape,
  group: readonly Sample[],
  setup: EstimatorSetup | null,
): Promise<Pick<Estimation, 'reals' | 'probabilities'>> {
  const point = meanOf(group.map((sample) => sample.point));
  const { reals, probabilities } = new Solution(landscape, point, meanChances(group)).describe();
  if (setup === null) return { reals, probabilities };

  const posteriors: Record<string, Marginals> = {};
  for (const [at, { name }] of drawnQuantities(landscape.graph).entries()) {
    const size = group[0].draws[0][at].length;
    const own = { reals: size, categories: 0, probabilities: 0 };
    const block = createDrawBlock(own, group.length, 1, group[0].draws.length);
    group.forEach(({ draws }, chain) => {
      for (let scalar = 0; scalar < size; scalar++) {
        const start = runStart(block, 'reals', chain, scalar);
        draws.forEach((all, draw) => (block.reals[start + draw] = all[at][scalar]));
      }
    });
    const { threads, signal } = setup;
    const { mean, ...rest } = await summarize([block], { superchainSize: 1, threads, signal });
    posteriors[name] = { ...rest, estimate: mean };
  }
  return { reals: { ...reals, ...posteriors }, probabilities };
}

/** The largest group first. */
function groupByKey({ graph }: Landscape, samples: readonly Sample[]): Sample[][] {
  const chains = samples.length;
  const keys = samples.map(({ chances }) =>
    keysOf(graph, chances).flatMap((rows) => rows.flatMap((row) => [...row])),
  );
  const events = Float32Array.from(
    { length: chains * keys[0].length },
    (_, slot) => keys[slot % chains][Math.floor(slot / chains)],
  );
  const modes = findModes([momentsOfEvents(events, chains)], [...samples.keys()]);
  return modes.map((mode) => mode.map((chain) => samples[chain]));
}

function modeWarnings(modes: readonly Sample[][]): Warning[] {
  if (modes.length === 1) return [];
  const message =
    `The chains settled on ${modes.length} different keys. The key and the respondents are those of the ${modes[0].length} chains in the largest group, ` +
    'but any difficulties and base rate were fitted to all. The respondents may fall into camps: try --cultures 2.';
  return [{ code: 'multiple-modes', message }];
}
