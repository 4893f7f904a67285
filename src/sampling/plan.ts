/** The size of a run. Defaults follow from the model, the engine and the options, never a clock. */
import { requireSummarizable } from '../diagnostics/summary/summarize.js';
import type { Model } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import { isPiloted, relativeCost, sweepCost } from './cost.js';
import { DEFAULT_MEMORY, requireMemory, roomAmong, roomForDraws } from './memory.js';
import type { ChainLayout } from './sampler.js';

export interface RunRequest {
  readonly chains?: number;
  readonly superchainSize?: number;
  readonly warmup?: number;
  readonly draws?: number;
  readonly thin?: number;
  /** In megabytes. */
  readonly memory?: number;
  readonly saveWarmup?: boolean;
  /** In seconds. */
  readonly timeLimit?: number;
  readonly threads?: number;
}

export interface Plan extends ChainLayout {
  readonly speed: number;
  readonly warmup: number;
  /** Of the first sample; of the only one, if `budget` is `null`. */
  readonly draws: number;
  readonly thin: number;
  readonly isThinFixed: boolean;
  readonly keepsWarmup: boolean;
  readonly isTimed: boolean;
  /** The most draws of each chain that fit in memory. */
  readonly room: number;
  /** The most sweeps that a chain may make in trying to converge. */
  readonly budget: number | null;
}

const DEFAULT_CHAINS = 256;
const FEWEST_DEFAULT_CHAINS = 16;
/** Partial memberships take a hundred sweeps or more to forget, so the same work goes into longer chains. */
const MOST_GRADED_CHAINS = 64;
const LARGEST_SUPERCHAIN = 16;
const DEFAULT_WARMUP = 300;

/** On a CPU, chains are halved while one sweep of them all costs more than this at a speed of 1. */
const CPU_SWEEP_COST = 2e7;

/** Summarising a draw costs about as much as a sweep, and neighbouring sweeps are much alike. */
const FIRST_THIN = 2;
/** On an engine this fast, reading a draw back costs as much as many sweeps. */
const FAST_ENGINE = { speed: 10, thin: 10 };
/** Draws of all chains together in the first sample: as many as are cheap to summarise. */
const FIRST_DRAWS = { most: 48_000, fewest: 4000, values: 3e7, fewestPerChain: 50 };

/** Past this many draws in all, they are further apart instead, which saves much disk and costs little ESS. */
const MOST_KEPT = 2 ** 14;

/** Running moments give so rough an ESS that the smallest of millions is a third of the truth. */
const STREAMED = { thin: 4, fewest: 1600 };

/**
 * A piloted run has fewer and longer chains, from at least as many starts. Its warm-up and first sample are short,
 * since the pilot can lengthen them; and its draws are few, since most scalars forget the last at once.
 */
const PILOTED = { slowness: 4, warmup: 100, thin: 4, fewest: 1024, budget: 2 };

/** With more responses than this, the posterior is so narrow that chains need the usual warm-up to reach it. */
const MOST_FOR_SHORT_WARMUP = 5e5;

/** The budget: about a minute of two cores at a speed of 1, within limits on a chain's length. */
const BUDGET = { cost: 1e11, mostSweepsInAll: 1.3e7, fewestSweeps: 3000 };

/** Fewer kept draws than this, over all chains, cannot show convergence; running moments can. */
const FEWEST_DRAWS_TO_KEEP = 1000;

/** The work that the engine's choice goes by: the first sample's, at the count a GPU would run. */
export function expectedWork(model: Model, request: RunRequest): number {
  const chains = request.chains ?? DEFAULT_CHAINS;
  const { draws, thin } = firstSample(model, request, chains, 1, 1);
  return chains * (warmupOf(model, request) + draws * thin) * sweepCost(model.data);
}

export function planRun(
  model: Model,
  request: RunRequest,
  engine: { readonly isLargeGpu: boolean; readonly speed: number; readonly isGeneral?: boolean },
): Plan {
  const cost = relativeCost(model) * sweepCost(model.data);
  const slowness = engine.isGeneral && !engine.isLargeGpu ? 1 / engine.speed : 1;
  const memory = request.memory ?? DEFAULT_MEMORY;
  const most = model.posterior.graph.grades && !engine.isLargeGpu ? MOST_GRADED_CHAINS : Infinity;
  const layout = layOutChains(
    request,
    LARGEST_SUPERCHAIN / mixingOf(model),
    (chains) =>
      chains > most ||
      (!engine.isLargeGpu && chains * cost * slowness * mixingOf(model) > CPU_SWEEP_COST) ||
      roomForDraws(model, chains, memory) < FIRST_DRAWS.fewestPerChain,
  );
  const { chains } = layout;
  const room = roomForDraws(model, chains, memory);
  // Where the choice is ours, fewer draws that are further apart beat not keeping them.
  const canKeep = room >= Math.max(FIRST_DRAWS.fewestPerChain, FEWEST_DRAWS_TO_KEEP / chains);
  const first = firstSample(model, request, chains, engine.speed, slowness, canKeep);
  const enough = request.thin ? room : Math.max(FIRST_DRAWS.fewestPerChain, MOST_KEPT / chains);
  const isOurs = request.draws === undefined && canKeep;
  const draws = isOurs ? Math.min(first.draws, room, Math.floor(enough)) : first.draws;
  const thin = request.thin ?? Math.ceil((first.draws * first.thin) / draws);
  requireMemory(model, chains, draws, memory, request.threads);
  if (request.timeLimit === undefined) requireSummarizable(chains, Math.min(draws, room));

  const warmup = warmupOf(model, request);
  if (request.saveWarmup && warmup / thin > room) {
    throw new InputError(
      `--save-warmup would keep ${Math.floor(warmup / thin)} draws of each chain, and ${room} fit in --memory. Raise it, or --thin.`,
    );
  }
  const affordable = Math.min((engine.speed * BUDGET.cost) / cost, BUDGET.mostSweepsInAll) / chains;
  const fewestSweeps = BUDGET.fewestSweeps * (isPiloted(model) ? PILOTED.budget : 1);
  return {
    ...layout,
    speed: engine.speed,
    warmup,
    draws,
    thin,
    isThinFixed: request.thin !== undefined,
    isTimed: request.timeLimit !== undefined,
    keepsWarmup: request.saveWarmup ?? false,
    room: roomAmong(model, chains, draws, memory),
    budget:
      request.draws === undefined ? warmup + Math.floor(Math.max(fewestSweeps, affordable)) : null,
  };
}

function firstSample(
  model: Model,
  request: RunRequest,
  chains: number,
  speed: number,
  slowness: number,
  isKept = true,
): { draws: number; thin: number } {
  if (request.draws !== undefined) return { draws: request.draws, thin: request.thin ?? 1 };
  const { most, fewest, values, fewestPerChain } = FIRST_DRAWS;
  const least = !isKept ? STREAMED : isPiloted(model) ? PILOTED : { thin: FIRST_THIN, fewest };
  // Where sweeps are dear, it is cheaper to extend a short sample than to overshoot with a long one.
  const affordable = values / (model.shape.reals * relativeCost(model) * slowness);
  const inAll = Math.max(least.fewest, Math.min(most, affordable) / mixingOf(model));
  return {
    draws: Math.max(fewestPerChain, Math.min(fewest, Math.round(inAll / chains))),
    thin: request.thin ?? (speed >= FAST_ENGINE.speed ? FAST_ENGINE.thin : least.thin),
  };
}

export function warmupOf(model: Model, { warmup, draws }: RunRequest = {}): number {
  const isShort =
    isPiloted(model) && draws === undefined && model.data.count <= MOST_FOR_SHORT_WARMUP;
  return warmup ?? (isShort ? PILOTED.warmup : DEFAULT_WARMUP);
}

/** How many times as slowly as dense data it mixes, roughly. */
function mixingOf(model: Model): number {
  return isPiloted(model) ? PILOTED.slowness : 1;
}

/** @param largest Of a superchain, at a default count of chains. */
function layOutChains(
  request: RunRequest,
  largest: number,
  isTooMany: (chains: number) => boolean,
): ChainLayout {
  const { superchainSize } = request;
  if (request.chains !== undefined) {
    const { chains } = request;
    if (superchainSize !== undefined && chains % superchainSize !== 0) {
      throw new InputError(
        `--superchain-size ${superchainSize} does not divide --chains ${chains}. Use a divisor, such as ${defaultSuperchainSize(chains, 2)}.`,
      );
    }
    return { chains, superchainSize: superchainSize ?? defaultSuperchainSize(chains, 2) };
  }
  let chains = DEFAULT_CHAINS;
  while (chains > FEWEST_DEFAULT_CHAINS && isTooMany(chains)) chains /= 2;
  if (superchainSize === undefined)
    return { chains, superchainSize: Math.min(largest, defaultSuperchainSize(chains, 4)) };
  return { chains: superchainSize * Math.ceil(chains / superchainSize), superchainSize };
}

/** The largest divisor of `chains`, up to 16, that leaves enough superchains; or else 1. */
function defaultSuperchainSize(chains: number, fewestSuperchains: number): number {
  let size = Math.max(1, Math.min(LARGEST_SUPERCHAIN, Math.floor(chains / fewestSuperchains)));
  while (chains % size !== 0) size--;
  return size;
}
