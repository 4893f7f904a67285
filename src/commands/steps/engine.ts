/** The engine for a run of chains, and the GPUs for that. A timing may choose the engine, but never sizes a run. */
import {
  chooseEngine,
  GPU_WORTHY_WORK,
  gpuWarning,
  onSeveralGpus,
  type ChosenEngine,
} from '../../engines/choice.js';
import type { EngineSetup } from '../../engines/engine.js';
import type { Model } from '../../models/model.js';
import type { ChosenMethod } from '../../options/parse.js';
import { DeviceError, InputError } from '../../platform/errors.js';
import { mayHaveGpu } from '../../platform/webgpu.js';
import { relativeCost, sweepCost } from '../../sampling/cost.js';
import { createJob } from '../../sampling/job.js';
import { expectedWork, planRun, type Plan } from '../../sampling/plan.js';
import type { RunContext } from '../../sampling/run.js';
import { timeSweeps } from '../../sampling/timing.js';

const TRIAL = { repeats: 1, seconds: 0.1 };

/** A run that the CPU finishes sooner than this would not repay compiling for a GPU, least of all for one that may lose. */
const GPU_WORTHY_SECONDS = { large: 4, small: 20 };

/** Only sweeps are timed, and a GPU's draws must also come back. */
const GPU_HANDICAP = 1.25;

/**
 * In response-sweeps: what repays starting a further GPU's process, and what repays passing one scalar of
 * one chain through that. docs/internals/webgpu.md has the figures.
 */
const WORK_TO_SPLIT = { perGpu: 3e11, perScalar: 1.5e5 };

/** On a large job, `auto` times the CPU and the GPU, each on the run that it would get. */
export async function engineFor(
  model: Model,
  method: ChosenMethod,
  context: RunContext,
): Promise<ChosenEngine> {
  const { engine: choice, device, size, shard } = method;
  const [work, setup] = [expectedWork(model, size), { threads: context.threads, device }];
  const byRule = (): Promise<ChosenEngine> => chooseEngine(choice, work, setup, model);
  if (choice !== 'auto' || device !== undefined || work < GPU_WORTHY_WORK || !mayHaveGpu())
    return byRule();

  const cpu = await chooseEngine('simd', work, setup);
  // The shards of a run must all choose alike, and so time nothing.
  const cpuSeconds = shard ? Infinity : await secondsOn(cpu, model, method, context);
  if (cpuSeconds < GPU_WORTHY_SECONDS.large) return cpu;
  const gpu = await byRule();
  if (gpu.engine.name === cpu.engine.name) return gpu;
  let isFaster = false;
  try {
    isFaster = shard
      ? gpu.isLargeGpu
      : (gpu.isLargeGpu || cpuSeconds >= GPU_WORTHY_SECONDS.small) &&
        GPU_HANDICAP * (await secondsOn(gpu, model, method, context)) < cpuSeconds;
    return isFaster ? gpu : cpu;
  } catch (error) {
    if (!(error instanceof DeviceError)) throw error;
    const problem = { reason: 'it failed in a trial', remedy: error.message };
    return { ...cpu, warnings: [gpuWarning(problem, 'simd')] };
  } finally {
    if (!isFaster) await gpu.engine.close();
  }
}

/** On as many GPUs as the run repays. No result depends on their number. */
export function withGpusFor(
  chosen: ChosenEngine,
  model: Model,
  plan: Plan,
  setup: EngineSetup,
): Promise<ChosenEngine> {
  const ofChain = sweepsOf(plan) * relativeCost(model) * sweepCost(model.data);
  const most = Math.min(
    plan.chains / plan.superchainSize,
    Math.floor((plan.chains * ofChain) / WORK_TO_SPLIT.perGpu),
  );
  const isRepaid = ofChain >= WORK_TO_SPLIT.perScalar * model.shape.reals;
  return onSeveralGpus(chosen, isRepaid ? most : 1, setup);
}

/** Of warm-up and the first sample. An engine that cannot hold the run never ends it. */
async function secondsOn(
  chosen: ChosenEngine,
  model: Model,
  { size, seed }: ChosenMethod,
  { signal }: RunContext,
): Promise<number> {
  try {
    const plan = planRun(model, size, chosen);
    // One start serves every chain.
    const job = createJob(model, seed, { chains: 1, superchainSize: 1 });
    const alike = { ...job, superchainSize: plan.chains };
    const { secondsPerSweep } = await timeSweeps(chosen.engine, alike, { ...TRIAL, signal });
    return sweepsOf(plan) * secondsPerSweep;
  } catch (error) {
    if (error instanceof InputError) return Infinity;
    throw error;
  }
}

function sweepsOf({ warmup, draws, thin }: Plan): number {
  return warmup + draws * thin;
}
