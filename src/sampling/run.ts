/** The run loop: warm up, sample, assess, and go on until there is a reason to stop. */
import { assess, type Assessment } from '../diagnostics/assess.js';
import type { Chains } from '../engines/engine.js';
import { gatherScalar, type DrawBlock } from '../models/draws.js';
import type { Model } from '../models/model.js';
import type { Threads } from '../platform/threads.js';
import { nextStep, type StopReason } from './next-step.js';
import { planAhead } from './pilot.js';
import type { Plan } from './plan.js';
import type { Reserve } from './reserve.js';
import {
  chainsVersionOf,
  initialRunState,
  plannedSweeps,
  restart,
  type RunState,
} from './run-state.js';
import { Sample } from './sample.js';
import { Sampler } from './sampler.js';

export interface Progress {
  readonly phase: 'reading' | 'warmup' | 'sampling' | 'summarizing' | 'checking' | 'estimating';
  /** Sweeps that each chain has made. */
  readonly sweeps: number;
  /** Sweeps planned so far. It grows when the chains have not converged by then. */
  readonly plannedSweeps: number;
  /** How far summarising, checking or a method other than MCMC has come, from 0 to 1; otherwise `sweeps / plannedSweeps`. */
  readonly fraction: number;
  /** While sampling: the log posterior of up to eight chains, at each draw since the last report. */
  readonly traces?: readonly (readonly number[])[];
  /** Each time that the chains have been judged: the fewest effective draws of any parameter, and the number needed. */
  readonly effectiveDraws?: { readonly fewest: number; readonly needed: number };
}

/** A run goes on from one of these exactly as it would have. */
export interface Checkpoint {
  readonly state: RunState;
  /** What `Chains.save` gave. */
  readonly chains: Uint8Array;
}

export interface Checkpointer {
  /** Asked between blocks. A checkpoint is also saved when the run ends, or is stopped by its signal. */
  isDue(): boolean;
  /** The run waits, and then goes on changing the state. */
  save(checkpoint: Checkpoint): Promise<void>;
}

export interface RunContext {
  readonly threads: Threads;
  /** On the clock of `performance.now()`. */
  readonly deadline: number;
  /** Without it, nothing is kept back from the deadline. */
  readonly reserve?: Reserve | undefined;
  /** Brings the deadline forward to now. */
  readonly stop?: AbortSignal | undefined;
  readonly signal?: AbortSignal | undefined;
  readonly onProgress?: ((progress: Progress) => void) | undefined;
  readonly checkpointer?: Checkpointer | undefined;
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
  readonly state: RunState;
}

/** Of the time that a limit leaves for sweeps, the shares by which warm-up and sampling end. */
const TIME_SHARES = { warmup: 0.5, sampling: 1 };

/** Under a shorter time limit than this, blocks are shorter in proportion. */
const SHORT_LIMIT_MILLISECONDS = 20_000;

const TRACED_CHAINS = 8;

export function runChains(
  model: Model,
  chains: Chains,
  plan: Plan,
  context: RunContext,
): Promise<Run> {
  return continueRun(model, chains, initialRunState(model, plan), context);
}

/** `chains` are those of the same job, newly started. */
export async function resumeChains(
  model: Model,
  chains: Chains,
  checkpoint: Checkpoint,
  context: RunContext,
): Promise<Run> {
  await chains.restore(checkpoint.chains);
  return continueRun(model, chains, checkpoint.state, context);
}

/** For a run that has ended, or merged shards: it needs no engine. */
export async function reassess(
  model: Model,
  state: RunState,
  stoppedBy: StopReason,
  context: RunContext,
): Promise<Run> {
  return finishedRun(state, await assessSample(model, state, context), stoppedBy);
}

/** New chains go on with the stretch of draws that those of another version began. */
async function handOverStretch({ running }: RunState['sample'], chains: Chains): Promise<void> {
  const latest = running?.stretches.findLast(({ draws }) => draws > 0);
  if (latest) await chains.writeStretch?.(latest);
}

/** `chains` must be where `state` has them. */
export async function continueRun(
  model: Model,
  chains: Chains,
  state: RunState,
  context: RunContext,
): Promise<Run> {
  const { threads, stop, signal, checkpointer } = context;
  if (chainsVersionOf(state) !== chains.version) await handOverStretch(state.sample, chains);
  state.chainsVersion = chains.version;
  const began = performance.now();
  let [blockBegan, blockTook] = [began, 0];
  /** After one more block. */
  const secondsLeft = (share: number): number => {
    const end = context.deadline - (context.reserve?.afterSampling(state) ?? 0);
    const left = began + share * (end - began) - blockTook - performance.now();
    return stop?.aborted ? 0 : left / 1000;
  };
  const isLate = (share: number) => (): boolean => secondsLeft(share) <= 0;
  const save = async (): Promise<void> => {
    if (!checkpointer) return;
    await sampler.catchUp(new Sample(state.sample));
    await checkpointer.save({ state, chains: await chains.save() });
  };

  let lastBlockEnded = began;
  const sweepsInTime = (): number =>
    (secondsLeft(TIME_SHARES.sampling) / state.seconds) * state.sampler.sweeps;
  const sampler = await Sampler.create(
    model,
    chains,
    {
      ...state.plan,
      speed: state.plan.speed * Math.min(1, (context.deadline - began) / SHORT_LIMIT_MILLISECONDS),
      async beforeBlock(): Promise<void> {
        signal?.throwIfAborted();
        if (checkpointer?.isDue()) await save();
        blockBegan = performance.now();
      },
      onSweeps(sweeps, draws): void {
        blockTook = performance.now() - blockBegan;
        state.seconds += (performance.now() - lastBlockEnded) / 1000;
        lastBlockEnded = performance.now();
        report(
          state,
          context,
          state.windows.length > 0 ? 'warmup' : 'sampling',
          sweeps / plannedSweeps(state),
          draws.draws > 0 && context.onProgress ? { traces: tracesOf(draws) } : {},
        );
      },
      threads,
    },
    state.sampler,
  );

  try {
    for (;;) {
      await warmUp(
        sampler,
        state,
        isLate(TIME_SHARES[state.earlierCensus ? 'sampling' : 'warmup']),
      );
      const sample = new Sample(state.sample);
      // What only warm-up used is not made again.
      if (sample.sweeps === 0) await chains.rest?.();
      await sampler.draw(sample, state.drawsToAdd, isLate(TIME_SHARES.sampling));
      state.drawsToAdd = 0;
      if (await planAhead(model, state, threads, sweepsInTime())) continue;

      await chains.rest?.();
      const assessment = await assessSample(model, state, context);
      const effectiveDraws = {
        fewest: assessment.effectiveDraws,
        needed: assessment.requiredDraws,
      };
      report(state, context, 'summarizing', 1, { effectiveDraws });
      lastBlockEnded = performance.now();
      const step = nextStep(state.plan, {
        assessment,
        earlierCensus: state.earlierCensus,
        draws: sample.draws,
        mostDraws: sample.mostDraws,
        thin: sample.thin,
        sweepsMade: state.sampler.sweeps,
        sweepsInTime: sweepsInTime(),
      });
      if (step.action === 'stop') {
        state.stoppedBy = step.reason;
        await save();
        return finishedRun(state, assessment, step.reason);
      }
      if (step.action === 'extend') state.drawsToAdd = step.draws;
      else await threads.discard(restart(model, state, step, assessment.census));
    }
  } catch (error) {
    // The signal is heeded only between blocks and while assessing, so the state is whole.
    if (signal?.aborted && error === signal.reason) await save();
    throw error;
  }
}

async function warmUp(sampler: Sampler, state: RunState, isLate: () => boolean): Promise<void> {
  const kept = state.warmupDraws ? { ...state.warmupDraws, thin: state.sample.thin } : undefined;
  while (state.windows.length > 0) {
    await sampler.warmUp(state.windows[0], isLate, kept);
    state.windows = isLate() ? [] : state.windows.slice(1);
  }
}

function assessSample(model: Model, state: RunState, context: RunContext): Promise<Assessment> {
  return assess(new Sample(state.sample), {
    superchainSize: state.plan.superchainSize,
    parameters: model.parameters,
    threads: context.threads,
    signal: context.signal,
    onProgress: (fraction) => {
      report(state, context, 'summarizing', fraction);
    },
  });
}

function report(
  state: RunState,
  { onProgress }: RunContext,
  phase: Progress['phase'],
  fraction: number,
  news?: Pick<Progress, 'traces' | 'effectiveDraws'>,
): void {
  onProgress?.({
    phase,
    sweeps: state.sampler.sweeps,
    plannedSweeps: plannedSweeps(state),
    fraction,
    ...news,
  });
}

/** Of chains that are spread over the run, and so began apart. A draw's last real is its log posterior. */
function tracesOf(block: DrawBlock): number[][] {
  const { chains, draws, shape } = block;
  const values = new Float32Array(chains * draws);
  gatherScalar([block], 'reals', shape.reals - 1, values);
  const length = Math.min(chains, TRACED_CHAINS);
  return Array.from({ length }, (_, trace) => {
    const chain = Math.floor((trace * chains) / length);
    return Array.from({ length: draws }, (_, draw) => values[draw * chains + chain]);
  });
}

function finishedRun(state: RunState, assessment: Assessment, stoppedBy: StopReason): Run {
  const sample = new Sample(state.sample);
  return {
    plan: state.plan,
    warmup: state.sampler.sweeps - sample.sweeps,
    sample,
    assessment,
    stoppedBy,
    seconds: state.seconds,
    state,
  };
}
