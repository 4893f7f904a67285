/** Times one engine on one data set with one number of chains. */
import type { ChosenEngine } from '../../engines/choice.js';
import { MAX_BLOCK_SWEEPS, type Chains } from '../../engines/engine.js';
import type { Model } from '../../models/model.js';
import { residentMemory } from '../../platform/machine.js';
import { createJob } from '../../sampling/job.js';
import { planRun, type Plan, type RunRequest } from '../../sampling/plan.js';
import { runChains, type RunContext } from '../../sampling/run.js';
import { walkPeriodFor } from '../../sampling/schedule.js';
import { initialProposals } from '../../sampling/tuning.js';
import { figure } from '../../findings/estimates.js';
import type { TimedFit, Timing } from './result.js';

export interface Trial {
  readonly chosen: ChosenEngine;
  readonly model: Model;
  readonly chains: number;
  readonly seed: string;
  readonly repeats: number;
  /** For all the repeats together. The fit gets a few times as much. */
  readonly seconds: number;
  readonly memory: number | undefined;
  readonly context: RunContext;
}

const FIT = { warmup: 200, fewestDraws: 50, mostDraws: 2000, timeAllowance: 4 };
/** About the block of a run with a thousand chains, whose draws must fit in memory. */
const MOST_KEPT_SWEEPS = 16;
/** About what one thread summarises in a second. */
const VALUES_PER_SECOND = 4e7;

export async function timeEngine(
  trial: Trial,
): Promise<Pick<Timing, 'startSeconds' | 'responseSweepsPerSecond' | 'peakMegabytes' | 'fit'>> {
  const { model, chains } = trial;
  const meter = new Meter();
  const { startSeconds, secondsPerSweep } = await timeSweeps(trial, false, meter);
  const fit = await timeFit(trial, secondsPerSweep, planOf(trial, { draws: 1 }).room, meter);
  return {
    startSeconds,
    responseSweepsPerSecond: (model.data.count * chains) / secondsPerSweep,
    peakMegabytes: meter.peakBytes / 2 ** 20,
    fit,
  };
}

function planOf({ chosen, model, chains, memory, context }: Trial, length: RunRequest): Plan {
  return planRun(model, { ...length, chains, memory, threads: context.threads.count }, chosen);
}

/** @param keepsDraws Whether every sweep hands back a draw, or none. */
export async function timeSweeps(
  trial: Trial,
  keepsDraws: boolean,
  meter = new Meter(),
): Promise<{ startSeconds: number; secondsPerSweep: number; hostShare: number }> {
  const { chosen, model, seed, repeats, seconds, context } = trial;
  const job = createJob(model, seed, planOf(trial, { draws: 1 }));
  const began = performance.now();
  const chains = meter.watch(await chosen.engine.start(job));
  try {
    let made = 0;
    const secondsFor = async (sweeps: number): Promise<number> => {
      context.signal?.throwIfAborted();
      const before = meter.engineSeconds;
      await chains.advance({
        firstSweep: made,
        sweeps,
        keep: keepsDraws ? { first: 0, every: 1 } : null,
        walkPeriod: walkPeriodFor(model.data),
        holdPopulation: false,
        gatherMoments: false,
      });
      made += sweeps;
      return meter.engineSeconds - before;
    };
    await chains.tune(model.groups.map((group) => initialProposals(group, job.starts.length)));
    await secondsFor(1);
    const startSeconds = (performance.now() - began) / 1000;

    // Doubling up to a repeat's length also gives compilers time to optimise.
    let sweeps = 1;
    const most = keepsDraws ? MOST_KEPT_SWEEPS : MAX_BLOCK_SWEEPS;
    while (sweeps < most && (await secondsFor(sweeps)) < seconds / repeats / 2) sweeps *= 2;
    meter.reset();
    const times = new Float64Array(repeats);
    for (const repeat of times.keys()) times[repeat] = await secondsFor(sweeps);
    return {
      startSeconds,
      secondsPerSweep: times.sort()[repeats >> 1] / sweeps,
      hostShare: meter.hostSeconds / meter.engineSeconds,
    };
  } finally {
    await chains.close();
  }
}

async function timeFit(
  trial: Trial,
  secondsPerSweep: number,
  room: number,
  meter: Meter,
): Promise<TimedFit | null> {
  const { chosen, model, seed, context } = trial;
  const { warmup } = FIT;
  const secondsPerDraw =
    secondsPerSweep +
    (trial.chains * model.shape.reals) / (VALUES_PER_SECOND * context.threads.count);
  const affordable = Math.floor(
    (FIT.timeAllowance * trial.seconds - warmup * secondsPerSweep) / secondsPerDraw,
  );
  const draws = Math.min(affordable, FIT.mostDraws, room);
  if (draws < FIT.fewestDraws) return null;

  const plan = planOf(trial, { warmup, draws });
  const began = performance.now();
  const chains = meter.watch(await chosen.engine.start(createJob(model, seed, plan)));
  const { assessment } = await runChains(model, chains, plan, context).finally(() =>
    chains.close(),
  );
  const total = (performance.now() - began) / 1000;
  meter.noteMemory();

  const { engineSeconds, hostSeconds } = meter;
  const sweeping = Math.min(engineSeconds, (warmup + draws) * secondsPerSweep);
  const sweepingOnHost = (sweeping * hostSeconds) / engineSeconds;
  const parameters = model.groups.reduce(
    (sum, { units, dimensions }) => sum + units * dimensions,
    0,
  );
  const leastEss = assessment.summaries.essBulk
    .subarray(0, parameters)
    .reduce((least, ess) => Math.min(least, ess));
  return {
    warmup,
    draws,
    essPerSecond: figure(leastEss / total),
    seconds: {
      kernels: sweeping - sweepingOnHost,
      transfers: engineSeconds - sweeping,
      host: total - engineSeconds + sweepingOnHost,
    },
  };
}

/** Adds up the time spent inside an engine's calls. */
class Meter {
  engineSeconds = 0;
  /** The part of that which the engine spent outside its kernels. */
  hostSeconds = 0;
  peakBytes = 0;

  /** Starts the clocks again, on these chains. */
  watch(chains: Chains): Chains {
    this.reset();
    return {
      version: chains.version,
      tune: (proposals) => this.time(() => chains.tune(proposals)),
      takeMoments: () => this.time(() => chains.takeMoments()),
      advance: async (block) => {
        const result = await this.time(() => chains.advance(block));
        this.hostSeconds += result.hostSeconds ?? 0;
        return result;
      },
      save: () => chains.save(),
      restore: (state) => chains.restore(state),
      close: () => chains.close(),
    };
  }

  reset(): void {
    this.engineSeconds = this.hostSeconds = 0;
  }

  noteMemory(): void {
    this.peakBytes = Math.max(this.peakBytes, residentMemory());
  }

  private async time<Result>(call: () => Promise<Result>): Promise<Result> {
    const began = performance.now();
    const result = await call();
    this.engineSeconds += (performance.now() - began) / 1000;
    this.noteMemory();
    return result;
  }
}
