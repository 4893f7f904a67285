/** How each method gets from a start to an optimum. */
import { randomStream } from '../../math/random.js';
import { POSTERIOR, Site, type Conditions } from '../objective/surface.js';
import { ascend, FINE, ROUGH, type Attempt, type Summit } from './ascent.js';
import { HamiltonianChain } from './hamiltonian.js';

/** Each mask has 1 for the coordinates that it holds. */
export interface Start {
  readonly seed: string;
  /** From 0. */
  readonly number: number;
  readonly point: Float64Array;
  /** Throughout. */
  readonly held?: Uint8Array | undefined;
  /** Until the rest has settled. A base rate that is free from the first can run away to a constant key. */
  readonly heldAtFirst?: Uint8Array | undefined;
  /** Mean fields, which only an ascent can move. */
  readonly memberships?: Uint8Array | undefined;
}

export type Route = (attempt: Attempt, start: Start) => Promise<Summit>;

export function eitherOf(...masks: (Uint8Array | undefined)[]): Uint8Array | undefined {
  return masks.reduce((all, mask) => all?.map((bit, at) => bit | (mask?.[at] ?? 0)) ?? mask);
}

/** Enough to tell which starts have met. */
const SCOUTING_TOLERANCE = 1e-8;

const POWERS = [1e-12, 1e-10, 1e-8, 1e-6, 1e-5, 1e-4, 1e-3, 1e-2, 1e-1];

/**
 * Far from the numbers, their densities round to 0 and there is nothing to climb. Such a start is
 * brought near by rising powers of the likelihood.
 */
export async function approach(attempt: Attempt, start: Start): Promise<Start> {
  let { point } = start;
  if (attempt.surface.evaluate(new Site(point), POSTERIOR).objective > -Infinity) return start;
  for (const power of POWERS)
    ({ point } = (
      await ascend(attempt, point, { ...POSTERIOR, power, held: start.held }, ROUGH)
    ).site);
  return { ...start, point };
}

const direct: Route = async (attempt, { point, held, heldAtFirst }) => {
  const conditions = { ...POSTERIOR, held: eitherOf(held, heldAtFirst) };
  const first = heldAtFirst && (await ascend(attempt, point, conditions, ROUGH));
  return ascend(attempt, first?.site.point ?? point, { ...POSTERIOR, held }, FINE);
};

/** The first part of `direct`, on a sample. */
const scouting: Route = (attempt, { point, held, heldAtFirst }) =>
  ascend(
    attempt,
    point,
    { ...POSTERIOR, isSampled: true, held: eitherOf(held, heldAtFirst) },
    SCOUTING_TOLERANCE,
  );

const FADING_WEIGHTS = [0.1, 1e-3];
const WILD_SPREAD = 2.5;

/** It keeps logits finite, at a cost to the log-likelihood of about this for each parameter. */
const LAST_WEIGHT = 1e-5;

/** Finer than this, only that remnant of the priors is being fitted. */
const FADED_TOLERANCE = 1e-8;

/**
 * A likelihood's maximum is often at infinite logits, where no slope leads back. So a start
 * approaches it through priors that fade, and its key can change until late.
 */
const fading: Route = async (attempt, { number, point: start, held }) => {
  const climb = async (conditions: Conditions, tolerance: number): Promise<Summit> =>
    (summit = await ascend(
      attempt,
      summit?.site.point ?? point,
      { ...conditions, held },
      tolerance,
    ));
  let summit: Summit | undefined;
  // Priors funnel starts into the broad optima. A narrow one needs wild starts, and little prior.
  const isWild = number % 4 >= 2 && attempt.surface.image.orders.length === 0;
  const point = isWild ? start.map((logit) => WILD_SPREAD * logit) : start;
  if (number % 4 === 0) await climb(POSTERIOR, ROUGH);
  for (const priorWeight of FADING_WEIGHTS.slice(Number(isWild)))
    await climb({ temperature: 0, priorWeight }, ROUGH);
  const last = await climb({ temperature: 0, priorWeight: LAST_WEIGHT }, FADED_TOLERANCE);
  attempt.surface.evaluate(last.site, { temperature: 0, priorWeight: 0 });
  return last;
};

/** The temperature falls geometrically between these. At 1, a chain draws from the posterior. */
const HOTTEST = 1.5;
const COLDEST = 0.05;
const LEVELS = 30;
const HELD_LEVELS = 4;
const MOVES_PER_LEVEL = 3;
const LEAPFROG_STEPS = 5;

const annealing: Route = async (attempt, { seed, number, point, held, ...masks }) => {
  // On large data, a chain that began far from every optimum would have all its moves rejected.
  const hot = { ...POSTERIOR, temperature: HOTTEST, held: eitherOf(held, masks.heldAtFirst) };
  const { site } = await ascend(attempt, point, hot, ROUGH);

  const random = randomStream(seed, `annealing ${number}`);
  const chain = new HamiltonianChain(attempt.surface, site.point, hot, random);
  const [early, late] = [hot.held, held].map((own) => eitherOf(own, masks.memberships));
  for (let level = 0; level < LEVELS && !(await attempt.isLate()); level++) {
    const temperature = HOTTEST * (COLDEST / HOTTEST) ** (level / (LEVELS - 1));
    chain.enter({ ...POSTERIOR, temperature, held: level < HELD_LEVELS ? early : late });
    for (let move = 0; move < MOVES_PER_LEVEL; move++) chain.move(LEAPFROG_STEPS);
    attempt.iterations += MOVES_PER_LEVEL;
  }
  return ascend(attempt, chain.here.point, { ...POSTERIOR, temperature: 0, held }, FINE);
};

export const ROUTES = { direct, scouting, fading, annealing };
