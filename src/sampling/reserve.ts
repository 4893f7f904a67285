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
  leastForChecks(): number;
  /** For a method other than MCMC. */
  afterSearch(): number;
}

export interface Tasks {
  readonly isChecked: boolean;
  readonly isSaved: boolean;
  readonly threads: number;
}

/** In nanoseconds at a pace of 1: once, and for each scalar of the model, response, and value that the sample holds. */
type Cost = Readonly<Partial<Record<'once' | 'scalars' | 'responses' | 'values', number>>>;

/** Printing is reckoned as for `--json`, which is the slowest. `bench/time-limit.ts` shows how near a limit they bring a run. */
const COSTS = {
  summaries: { once: 5e7, scalars: 2000, values: 40 },
  result: { once: 5e7, scalars: 10_000, responses: 200 },
  leastChecks: { once: 2e8, scalars: 3000, responses: 250 },
  checks: { once: 5e8, scalars: 20_000, responses: 4000 },
  printing: { once: 2e8, scalars: 5000 },
  saving: { once: 4.5e8, scalars: 15_000, responses: 250, values: 25 },
} satisfies Record<string, Cost>;

/** Sampling leaves the checks at most this share of the limit, if that is of any use. They also get whatever else is left over. */
const CHECKS_SHARE = 0.15;

/** Threads share memory and caches, so twice as many are not twice as fast. */
const THREADS_POWER = 0.7;

/** In milliseconds: how long a probe takes, and the wait for the next, since other jobs come and go. */
const PROBE = { length: 25, wait: 2500 };
/** A step of it takes this long on the machine that `COSTS` are of. */
const STEP = { rows: 256, milliseconds: 0.09 };

/** @param limit In milliseconds. */
export function reserveFor(model: Model, limit: number, tasks: Tasks): Reserve {
  const pace = new Pace();
  const { reals, categories, probabilities } = model.shape;
  const timeOf = (cost: Cost, state?: RunState): number => {
    const { once = 0, scalars = 0, responses = 0, values = 0 } = cost;
    const held = state ? valuesIn(state, reals, categories) : 0;
    const total = scalars * (reals + probabilities) + responses * model.data.count + values * held;
    return (pace.now() * (once + total)) / 1e6;
  };
  const crew = tasks.threads ** THREADS_POWER;
  const afterChecks = (state?: RunState): number =>
    timeOf(COSTS.printing) + (tasks.isSaved ? timeOf(COSTS.saving, state) : 0);
  const leastForChecks = (): number => timeOf(COSTS.leastChecks);
  const most = CHECKS_SHARE * limit;
  const checks = (): number =>
    leastForChecks() < most ? Math.min(most, leastForChecks() + timeOf(COSTS.checks) / crew) : 0;
  return {
    ...{ afterChecks, leastForChecks },
    afterSearch: () => timeOf(COSTS.result) + afterChecks(),
    afterSampling: (state) =>
      timeOf(COSTS.summaries, state) / crew +
      timeOf(COSTS.result) +
      (tasks.isChecked ? checks() : 0) +
      afterChecks(state),
  };
}

/** A chain's own state counts as a few draws, and a stretch of running moments as two. */
function valuesIn({ sample, warmupDraws }: RunState, reals: number, categories: number): number {
  const kept = drawCount(sample.blocks) + drawCount(warmupDraws?.blocks ?? []);
  const draws = 4 + kept + 2 * (sample.running?.stretches.length ?? 0);
  return draws * sample.chains * (reals + categories / 4);
}

/** How slow this machine is, by the clock, at the kind of work that results take: small objects, and numbers as text. */
class Pace {
  private spent = 0;
  private steps = 0;
  private dueAt = 0;

  /** Over all its probes. */
  now(): number {
    const began = performance.now();
    if (began >= this.dueAt) {
      for (; performance.now() - began < PROBE.length; this.steps++)
        JSON.stringify(
          Array.from({ length: STEP.rows }, (_, at) => ({ mean: began / (at + 1.5) })),
        );
      this.spent += performance.now() - began;
      this.dueAt = began + PROBE.wait;
    }
    return this.spent / (Math.max(1, this.steps) * STEP.milliseconds);
  }
}
