/** All that the host knows of a run in progress. It is plain data, and part of the saved format. */
import type { Census } from '../diagnostics/census.js';
import { BYTES_PER_STRETCH } from '../diagnostics/running-moments.js';
import { requireSummarizable } from '../diagnostics/summary/summarize.js';
import type { Model } from '../models/model.js';
import { InputError } from '../platform/errors.js';
import type { Step, StopReason } from './next-step.js';
import type { Plan } from './plan.js';
import { emptySample, Sample, type SampleState } from './sample.js';
import { allChains, initialSamplerState, type SamplerState, type WarmupDraws } from './sampler.js';
import { warmupWindows, type WarmupWindow } from './schedule.js';

export interface RunState {
  plan: Plan;
  readonly sampler: SamplerState;
  /** The `version` of the chains that it goes with. The first release's were 1, and did not say so. */
  chainsVersion?: number;
  /** The warm-up that is still to run, beginning with the window in hand. */
  windows: WarmupWindow[];
  sample: SampleState;
  /** The draws that the sampling in hand, or next to come, adds to `sample`. */
  drawsToAdd: number;
  /** Of the sample before the last restart. */
  earlierCensus: Census | null;
  /** `null` unless the plan keeps them. */
  readonly warmupDraws: WarmupDraws | null;
  /** Spent on sweeps and tuning. */
  seconds: number;
  /** `null` until the run has ended. */
  stoppedBy: StopReason | null;
}

export function initialRunState(model: Model, plan: Plan): RunState {
  return {
    plan,
    sampler: initialSamplerState(model, plan),
    windows: warmupWindows(plan.warmup),
    sample: emptySample(model, plan.chains, allChains(plan), plan),
    drawsToAdd: plan.draws,
    earlierCensus: null,
    warmupDraws: plan.keepsWarmup ? { blocks: [], sweeps: [] } : null,
    seconds: 0,
    stoppedBy: null,
  };
}

/** The sweeps that will have been made when the sampling in hand, or next to come, is done. */
export function plannedSweeps({ sampler, windows, sample, drawsToAdd }: RunState): number {
  const warmup = windows.reduce((sum, { sweeps }) => sum + sweeps, 0);
  return sampler.sweeps - sampler.sweepsInCall + warmup + drawsToAdd * sample.thin;
}

export function chainsVersionOf({ chainsVersion = 1 }: RunState): number {
  return chainsVersion;
}

/**
 * For new chains, in place of some that they cannot restore. Every draw stays, and the new chains add
 * theirs after as long a warm-up as the old ones had.
 */
export function warmUpAgain(model: Model, state: RunState): void {
  const { plan, sampler, sample } = state;
  if (state.windows.length === 0)
    state.drawsToAdd -= Math.floor(sampler.sweepsInCall / sample.thin);
  state.windows = warmupWindows(Math.max(plan.warmup, sampler.sweeps - sample.sweeps));
  Object.assign(sampler, { ...initialSamplerState(model, plan), sweeps: sampler.sweeps });
}

/** Empties the running moments of a run that has been assessed for the last time. Returns their bytes. */
export function letGoOfMoments({ sample: { running } }: RunState): number {
  if (running === null) return 0;
  const { stretches, scalars, chains } = running;
  const none = new Float32Array();
  running.stretches = stretches.map(({ draws }) => ({ draws, means: none, squares: none }));
  return stretches.length * BYTES_PER_STRETCH * scalars * chains;
}

/** Counts the sample as warm-up, and begins a longer one. Returns the bytes of draws let go. */
export function restart(
  model: Model,
  state: RunState,
  step: Omit<Extract<Step, { action: 'restart' }>, 'action'>,
  census: Census | null,
): number {
  const { plan, warmupDraws } = state;
  const old = new Sample(state.sample);
  warmupDraws?.blocks.push(...old.blocks);
  for (const sweeps of old.sweepsAtKeptDraws())
    warmupDraws?.sweeps.push(state.sampler.sweeps - old.sweeps + sweeps);

  state.earlierCensus = census;
  state.windows = [{ sweeps: step.warmup, walkOnly: false, holdPopulation: false }];
  state.sample = emptySample(model, plan.chains, allChains(plan), { ...plan, ...step });
  state.drawsToAdd = step.draws;
  return old.state.blocks.splice(0).reduce((sum, { reals }) => sum + reals.byteLength, 0);
}

/**
 * Makes a run, finished or not, go on to exactly `draws` draws of each chain.
 *
 * @param room The draws of each chain that memory holds now.
 */
export function extendTo(state: RunState, draws: number, room: number): void {
  const sample = new Sample(state.sample);
  if (draws < sample.draws) {
    throw new InputError(
      `The run has ${sample.draws} draws of each chain already, and --draws is their total. Give at least that.`,
    );
  }
  if (state.sample.running === null && draws > room) {
    throw new InputError(
      `Only ${room} draws of each chain fit in --memory. Raise it, or ask for fewer.`,
    );
  }
  if (!state.plan.isTimed) requireSummarizable(allChains(state.plan), Math.min(draws, room));
  state.plan = { ...state.plan, draws, room, budget: null };
  state.drawsToAdd = draws - sample.draws;
  // A time limit or a checkpoint can fall between two draws.
  if (state.windows.length === 0) state.sampler.sweepsInCall = sample.sweeps % sample.thin;
  state.stoppedBy = null;
}
