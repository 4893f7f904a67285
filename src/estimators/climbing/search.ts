/** Runs a method from many starts, over threads. */
import type { Responses } from '../../data/responses.js';
import { counted } from '../../data/phrases.js';
import { dependsOn } from '../../model/algebra.js';
import { GLOBAL, ITEMS, type Node } from '../../model/expression.js';
import type { Warning } from '../../platform/errors.js';
import { sweepCost } from '../../sampling/cost.js';
import type { EstimatorSetup, Search } from '../estimator.js';
import type { Ending } from './climber.js';
import type { Landscape } from './landscape.js';
import { countKeyDifferences, distinctOptima, keysOf, type Keys, type Optimum } from './optima.js';
import { Pool } from './pool.js';
import type { ROUTES, Start } from './routes.js';
import { startsOf } from './starts.js';

export interface ClimbingMethod {
  readonly objectiveName: string;
  readonly route: keyof typeof ROUTES;
  /** The default number of starts on small data, for a model with discrete variables. */
  readonly mostStarts: number;
}

export interface Found {
  /** The one to report is first. */
  readonly optima: readonly Optimum[];
  /** Global fields that had to stay at their starts. */
  readonly held: readonly Node[];
  readonly search: Search;
  readonly warnings: readonly Warning[];
}

/** The default is halved, down to the fewest, while starts × a sweep's cost is over this. */
const MOST_WORK = 2e6;
const FEWEST_STARTS = 8;

/** A model with nothing discrete seldom has a second optimum. On large data it gets one start. */
const MOST_SMOOTH_STARTS = 4;

/** Scouts have met if no coordinate differs by this much. */
const SAME_PLACE = 0.25;

const BASE_RATE_HELD: Warning = {
  code: 'base-rate-held',
  message:
    'With the base rate learned, every start ran away to a key with one answer for nearly every item, though the responses are mixed. ' +
    'So this fit holds it at even chances, as --base-rate 0.5 does for two labels. Use --method mcmc to learn it.',
};

export async function search(
  method: ClimbingMethod,
  landscape: Landscape,
  data: Responses,
  setup: EstimatorSetup,
  held: readonly Node[] = [],
): Promise<Found> {
  const { graph } = landscape;
  const starts = setup.starts ?? defaultStarts(method, landscape, data);
  const startAt = startsOf(landscape, data, setup.seed);
  const mask = landscape.mask(({ field }) => held.includes(field));
  const isLate = (): boolean => performance.now() >= setup.deadline;
  const hasKeys = landscape.objective.side === ITEMS;
  const withKeys = (ending: Ending): Ending & { keys: Keys } => {
    if (!hasKeys) return { ...ending, keys: [] };
    const point = landscape.arranged(ending.point);
    return { ...ending, point, keys: keysOf(graph, landscape.chancesAt(point)) };
  };
  let ended = 0;
  const all = await Pool.for(landscape.surface.image, setup, async (pool) => {
    const startOf = (number: number): Start => ({ ...startAt(number), held: mask });
    const isScouted = landscape.surface.image.hasSample && method.route === 'direct';
    const leaders = isScouted ? await scout(pool, starts, startOf) : [];
    const climbs = new Map<Start, Promise<Ending & { keys: Keys }>>();
    return pool.map(starts, async (climber, number) => {
      if (number > 0 && isLate()) return [];
      const start = leaders.at(number) ?? startOf(number);
      const climb = climbs.get(start) ?? climber.call('climb', method.route, start).then(withKeys);
      climbs.set(start, climb);
      const ending = await climb;
      ended++;
      setup.onProgress?.(ended / starts);
      return [{ ...ending, start: number }];
    });
  });
  const endings = all.flat();
  // Without keys to match, only the distinct optima need their classes in order.
  const optima = distinctOptima(endings, data).map((each) =>
    hasKeys ? each : { ...each, point: landscape.arranged(each.point) },
  );
  const [best] = optima;
  const wasCutShort = isLate() && (ended < starts || endings.some((each) => !each.converged));

  const rates = baseRatesOf(landscape).filter((field) => !held.includes(field));
  if (best.isConstant && rates.length > 0 && !wasCutShort) {
    const again = await search(method, landscape, data, setup, rates);
    return { ...again, warnings: [BASE_RATE_HELD, ...again.warnings] };
  }

  const { objectiveName } = method;
  const { converged, iterations, objective } = best;
  const warnings = stoppingWarnings(best, endings, starts, wasCutShort);
  const passedOver = optima
    .filter((other) => other.objective > objective)
    .reduce((sum, other) => sum + other.starts, 0);
  if (passedOver > 0) {
    warnings.push({
      code: 'constant-key-set-aside',
      message: `${passedOver} of ${counted(starts, 'start')} reached a higher ${objectiveName} with one answer for nearly every item. Such a key can fit well without being the consensus, so it was set aside.`,
    });
  }
  const listed = optima.map((each) => ({
    starts: each.starts,
    objective: each.objective,
    keyDifferences: countKeyDifferences(each.keys, best.keys),
  }));
  return {
    ...{ optima, held, warnings },
    search: { converged, starts: ended, iterations, objectiveName, objective, optima: listed },
  };
}

/** Climbs every start on a sample. @returns Where each is to go on from: those that met have one and the same. */
async function scout(
  pool: Pool,
  starts: number,
  startOf: (number: number) => Start,
): Promise<Start[]> {
  const all = await pool.map(starts, async (climber, number) => {
    const start = startOf(number);
    return { ...start, point: (await climber.call('climb', 'scouting', start)).point };
  });
  const isNear = ({ point }: Start, other: Start): boolean =>
    point.every((own, at) => Math.abs(own - other.point[at]) < SAME_PLACE);
  return all.map((start) => all.find((other) => isNear(start, other)) ?? start);
}

/** The global fields that the grids' priors read, where the items hold a key. */
export function baseRatesOf({ objective: { parameters, grids, side } }: Landscape): Node[] {
  return parameters
    .filter(({ axis }) => axis === GLOBAL && side === ITEMS)
    .map(({ field }) => field)
    .filter((field) => grids.some(({ prior }) => dependsOn(prior, [field])));
}

function defaultStarts(
  { mostStarts }: ClimbingMethod,
  { graph }: Landscape,
  data: Responses,
): number {
  const [most, fewest] =
    graph.discretes.length > 0 ? [mostStarts, FEWEST_STARTS] : [MOST_SMOOTH_STARTS, 1];
  let starts = most;
  while (starts > fewest && starts * sweepCost(data) > MOST_WORK) starts /= 2;
  return starts;
}

/** At most one. It is `not-converged` only if the start that is reported stopped short. */
export function stoppingWarnings(
  best: Pick<Ending, 'converged'>,
  endings: readonly Pick<Ending, 'converged'>[],
  starts: number,
  wasCutShort: boolean,
): Warning[] {
  const unconverged = endings.filter(({ converged }) => !converged).length;
  const ofAll = `of ${counted(starts, 'start')}`;
  if (wasCutShort) {
    const state = `The time limit came when ${endings.length - unconverged} ${ofAll} had converged`;
    const [code, doubt] = best.converged
      ? ['time-limit', ', so a better optimum may be unseen']
      : ['not-converged', '. The best had not, so the estimates may be off'];
    return [{ code, message: `${state}${doubt}. Raise --time-limit.` }];
  }
  if (unconverged === 0) return [];
  const state = `${unconverged} ${ofAll} stopped short of an optimum`;
  const [code, doubt] = best.converged
    ? [
        'unconverged-starts',
        '. They are counted where they stopped, so there may be fewer distinct optima than are listed.',
      ]
    : ['not-converged', ', the best included, so the estimates may be off. Use --method mcmc.'];
  return [{ code, message: state + doubt }];
}
