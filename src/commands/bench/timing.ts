/** Times one engine on one data set with one number of chains. */
import type { ChosenEngine } from '../../engines/choice.js';
import type { Chains } from '../../engines/engine.js';
import type { Model } from '../../models/model.js';
import { residentMemory } from '../../platform/machine.js';
import { createJob } from '../../sampling/job.js';
import { planRun, type Plan, type RunRequest } from '../../sampling/plan.js';
import { runChains, type RunContext } from '../../sampling/run.js';
import { timeSweeps } from '../../sampling/timing.js';
import type { Timing } from './result.js';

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
/** About what one thread summarises in a second. */
const VALUES_PER_SECOND = 4e7;

type FitFigures = Pick<Timing, 'fit' | 'noFit'>;

export async function timeEngine(
  trial: Trial,
): Promise<
  Pick<Timing, 'startSeconds' | 'responseSweepsPerSecond' | 'peakMegabytes'> & FitFigures
> {
  const { chosen, model, chains, seed, repeats, seconds, context } = trial;
  const meter = new Meter();
  const plan = planOf(trial, { draws: 1 });
  const { startSeconds, secondsPerSweep } = await timeSweeps(
    chosen.engine,
    createJob(model, seed, plan),
    {
      repeats,
      seconds,
      signal: context.signal,
      onBlock: () => {
        meter.noteMemory();
      },
    },
  );
  const figures = await timeFit(trial, secondsPerSweep, plan.room, meter);
  return {
    startSeconds,
    responseSweepsPerSecond: (model.data.count * chains) / secondsPerSweep,
    peakMegabytes: meter.peakBytes / 2 ** 20,
    ...figures,
  };
}

function planOf({ chosen, model, chains, memory, context }: Trial, length: RunRequest): Plan {
  return planRun(model, { ...length, chains, memory, threads: context.threads.count }, chosen);
}

async function timeFit(
  trial: Trial,
  secondsPerSweep: number,
  room: number,
  meter: Meter,
): Promise<FitFigures> {
  const { chosen, model, seed, context } = trial;
  const { warmup } = FIT;
  const secondsPerDraw =
    secondsPerSweep +
    (trial.chains * model.shape.reals) / (VALUES_PER_SECOND * context.threads.count);
  const affordable = Math.floor(
    (FIT.timeAllowance * trial.seconds - warmup * secondsPerSweep) / secondsPerDraw,
  );
  const draws = Math.min(affordable, FIT.mostDraws, room);
  if (room < FIT.fewestDraws) return { fit: null, noFit: 'needs more --memory' };
  if (draws < FIT.fewestDraws) {
    const shortest = warmup * secondsPerSweep + FIT.fewestDraws * secondsPerDraw;
    // With room for the noise of the next timing.
    return { fit: null, noFit: `needs --time ${Math.ceil((1.25 * shortest) / FIT.timeAllowance)}` };
  }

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
  // A scalar that never varies has no ESS.
  const leastEss = assessment.summaries.essBulk.reduce(
    (least, ess) => (ess < least ? ess : least),
    Infinity,
  );
  const seconds = {
    kernels: sweeping - sweepingOnHost,
    transfers: engineSeconds - sweeping,
    host: total - engineSeconds + sweepingOnHost,
  };
  if (leastEss === Infinity) return { fit: null, noFit: 'none moved' };
  return { fit: { warmup, draws, essPerSecond: leastEss / total, seconds }, noFit: null };
}

/** Adds up the time spent inside an engine's calls. */
class Meter {
  engineSeconds = 0;
  /** The part of that which the engine spent outside its kernels. */
  hostSeconds = 0;
  peakBytes = 0;

  watch(chains: Chains): Chains {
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
