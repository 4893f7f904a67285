/**
 * What a time limit must keep back for all that follows the sweeps or the search. It is reckoned from the
 * size of the data and of the sample, and from how fast this machine is just now.
 */
import { drawCount } from '../models/draws.js';
import type { Model } from '../models/model.js';
import type { RunState } from './run-state.js';

/** In milliseconds. Without a state, there are no draws. */
export interface Reserve {
  afterSampling(state: RunState): number;
  /** The verdict, the files, and the printing. */
  afterChecks(state: RunState): number;
  /** What the checks take before their first draw and after their last. */
  readonly leastForChecks: number;
  /** For a method other than MCMC. */
  readonly afterSearch: number;
}

export interface Tasks {
  readonly isChecked: boolean;
  readonly isSaved: boolean;
  readonly threads: number;
}

/** In nanoseconds at a pace of 1: once, and for each scalar of the model, response, and value that the sample holds. */
type Cost = Readonly<Partial<Record<'once' | 'scalars' | 'responses' | 'values', number>>>;

/** They are on the high side. `bench/time-limit.ts` shows how near a limit they bring a run. */
const COSTS = {
  summaries: { once: 5e7, scalars: 3000, values: 45 },
  result: { once: 5e7, scalars: 15_000, responses: 150 },
  leastChecks: { once: 2e8, scalars: 3000, responses: 250 },
  checks: { once: 5e8, scalars: 20_000, responses: 4000 },
  printing: { once: 2e8, scalars: 10_000 },
  saving: { once: 3e8, scalars: 15_000, responses: 50, values: 25 },
} satisfies Record<string, Cost>;

/** Sampling leaves the checks at most this share of the limit. They also get whatever else is left over. */
const CHECKS_SHARE = 0.15;

/** Threads share memory and caches, so twice as many are not twice as fast. */
const THREADS_POWER = 0.7;

/** A step of the probe takes this long on the machine that `COSTS` are of. */
const PROBE = { milliseconds: 40, steps: 256, nanosecondsPerStep: 350 };

/** @param limit In milliseconds. */
export function reserveFor(model: Model, limit: number, tasks: Tasks): Reserve {
  const pace = measurePace();
  const { reals, categories, probabilities } = model.shape;
  const timeOf = (cost: Cost, state?: RunState): number => {
    const { once = 0, scalars = 0, responses = 0, values = 0 } = cost;
    const held = state ? valuesIn(state, reals, categories) : 0;
    const total = scalars * (reals + probabilities) + responses * model.data.count + values * held;
    return (pace * (once + total)) / 1e6;
  };
  const crew = tasks.threads ** THREADS_POWER;
  const afterChecks = (state?: RunState): number =>
    timeOf(COSTS.printing) + (tasks.isSaved ? timeOf(COSTS.saving, state) : 0);
  const leastForChecks = timeOf(COSTS.leastChecks);
  const checks = Math.min(CHECKS_SHARE * limit, leastForChecks + timeOf(COSTS.checks) / crew);
  const afterSearch = timeOf(COSTS.result) + afterChecks();
  return {
    ...{ afterChecks, leastForChecks, afterSearch },
    afterSampling: (state) =>
      timeOf(COSTS.summaries, state) / crew +
      timeOf(COSTS.result) +
      (tasks.isChecked ? checks : 0) +
      afterChecks(state),
  };
}

/** A chain's own state counts as a few draws, and a stretch of running moments as two. */
function valuesIn({ sample, warmupDraws }: RunState, reals: number, categories: number): number {
  const kept = drawCount(sample.blocks) + drawCount(warmupDraws?.blocks ?? []);
  const draws = 4 + kept + 2 * (sample.running?.stretches.length ?? 0);
  return draws * sample.chains * (reals + categories / 4);
}

/** How slow it is, by the clock, at the kind of work that results take: small objects, and numbers as text. */
function measurePace(): number {
  const began = performance.now();
  let steps = 0;
  while (performance.now() - began < PROBE.milliseconds) {
    const first = steps;
    const rows = Array.from({ length: PROBE.steps }, (_, at) => ({ mean: 1 / (first + at + 0.5) }));
    steps += JSON.stringify(rows) ? PROBE.steps : 0;
  }
  return (1e6 * (performance.now() - began)) / (steps * PROBE.nanosecondsPerStep);
}
