/** The run loop: warm up, sample, assess, and go on until there is a reason to stop. */
import { assess, type Assessment } from '../diagnostics/assess.js';
import type { Census } from '../diagnostics/census.js';
import type { Chains } from '../engines/engine.js';
import type { Model } from '../models/model.js';
import type { Threads } from '../platform/threads.js';
import { nextStep, type StopReason } from './next-step.js';
import type { Plan } from './plan.js';
import type { Sample } from './sample.js';
import { Sampler } from './sampler.js';
import { warmupWindows } from './schedule.js';

export interface Progress {
  readonly phase: 'reading' | 'warmup' | 'sampling' | 'summarizing' | 'checking';
  /** Sweeps that each chain has made. */
  readonly sweeps: number;
  /** Sweeps planned so far. It grows when the chains have not converged by then. */
  readonly plannedSweeps: number;
  /** How far summarising or checking has come, from 0 to 1; otherwise `sweeps / plannedSweeps`. */
  readonly fraction: number;
}

export interface RunContext {
  readonly threads: Threads;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
}

export interface Run {
  readonly plan: Plan;
  /** Sweeps before the sample began. */
  readonly warmup: number;
  readonly sample: Sample;
  readonly assessment: Assessment;
  readonly stoppedBy: StopReason;
  /** Spent on sweeps and tuning. */
  readonly seconds: number;
}

/** Under a time limit, the shares of it by which warm-up ends, and sampling, which leaves summaries the rest. */
const TIME_SHARES = { warmup: 0.4, sampling: 0.8 };

export async function runChains(
  model: Model,
  chains: Chains,
  plan: Plan,
  context: RunContext,
): Promise<Run> {
  const { threads, signal, onProgress } = context;
  const began = performance.now();
  const deadlineAt = (share: number): number => began + share * (context.deadline - began);
  const deadline = deadlineAt(TIME_SHARES.sampling);

  let phase: Progress['phase'] = 'warmup';
  let plannedSweeps = plan.warmup + plan.draws * plan.thin;
  const report = (sweeps: number, fraction = sweeps / plannedSweeps): void => {
    onProgress?.({ phase, sweeps, plannedSweeps, fraction });
  };
  const sampler = await Sampler.create(model, chains, {
    ...plan,
    signal,
    onSweeps: report,
    onDiscard: (bytes) => threads.discard(bytes),
  });

  for (const window of warmupWindows(plan.warmup)) {
    if (performance.now() > deadlineAt(TIME_SHARES.warmup)) break;
    await sampler.warmUp(window, deadlineAt(TIME_SHARES.warmup));
  }

  let sample = sampler.createSample(plan);
  let draws = plan.draws;
  let earlierCensus: Census | null = null;
  let assessing = 0;
  for (;;) {
    phase = 'sampling';
    plannedSweeps = sampler.sweeps + draws * sample.thin;
    await sampler.draw(sample, draws, deadline);

    phase = 'summarizing';
    const sampled = performance.now();
    const assessment = await assess(sample, {
      superchainSize: plan.superchainSize,
      parameters: model.parameters,
      threads,
      signal,
      onProgress: (fraction) => {
        report(sampler.sweeps, fraction);
      },
    });
    const sampling = sampled - began - assessing;
    assessing += performance.now() - sampled;

    const sweepsInTime = ((deadline - performance.now()) / sampling) * sampler.sweeps;
    const step = nextStep(plan, {
      assessment,
      earlierCensus,
      draws: sample.draws,
      thin: sample.thin,
      sweepsMade: sampler.sweeps,
      sweepsInTime,
    });
    if (step.action === 'stop') {
      return {
        plan,
        warmup: sampler.sweeps - sample.sweeps,
        sample,
        assessment,
        stoppedBy: step.reason,
        seconds: sampling / 1000,
      };
    }
    draws = step.draws;
    if (step.action === 'restart') {
      phase = 'warmup';
      plannedSweeps = sampler.sweeps + step.warmup + step.draws * step.thin;
      earlierCensus = assessment.census;
      const discarded = sample.blocks
        .splice(0)
        .reduce((sum, { reals }) => sum + reals.byteLength, 0);
      sample = sampler.createSample({ ...step, room: plan.room });
      await threads.discard(discarded);
      await sampler.warmUp(
        { sweeps: step.warmup, walkOnly: false, holdPopulation: false },
        deadline,
      );
    }
  }
}
