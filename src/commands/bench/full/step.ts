/** One step of `bench --full`, as its own process runs it. */
import { chooseEngine, onSeveralGpus, type ChosenEngine } from '../../../engines/choice.js';
import { randomStream } from '../../../math/random.js';
import { createGcmModel } from '../../../models/gcm/model.js';
import { joinPath } from '../../../platform/disk.js';
import { peakMemory } from '../../../platform/machine.js';
import type { Workplace } from '../../../platform/subprocess.js';
import { Threads } from '../../../platform/threads.js';
import { createJob } from '../../../sampling/job.js';
import { bytesPerDraw } from '../../../sampling/memory.js';
import { planRun } from '../../../sampling/plan.js';
import { timeSweeps } from '../../../sampling/timing.js';
import { figure } from '../../../findings/estimates.js';
import { fit } from '../../fit.js';
import { specify } from '../../../options/model.js';
import { simulate } from '../../simulate/simulate.js';
import { checkEngine, checkLongColumns } from '../check.js';
import type { BenchStep, EngineBench, SweepSpeed, WholeFit } from '../result.js';
import type { PlannedStep } from './plan.js';
import { simulateGcm } from '../simulated.js';

export interface StepRequest {
  readonly step: Omit<PlannedStep, 'weight'>;
  readonly seed: string;
  readonly threads: number;
  readonly device: string | undefined;
}

export type StepFigures = Partial<Pick<BenchStep, 'check' | 'sweeps' | 'fit'>> & {
  readonly ranOn?: Pick<EngineBench, 'device' | 'software'>;
};

const SWEEP_TIMING = { repeats: 3, seconds: 1 };

export async function runStep(request: StepRequest, workplace: Workplace): Promise<StepFigures> {
  const { step, device } = request;
  if (step.kind === 'fit') return { fit: await timeWholeFit(request, workplace) };

  // The process ends with the step, and the engine and threads with it.
  workplace.note('opening the engine');
  const context = { threads: new Threads(request.threads), deadline: Infinity };
  const began = performance.now();
  const setup = { threads: context.threads, device };
  const first = await chooseEngine(step.engine, Infinity, setup);
  const chosen = await onSeveralGpus(first, step.usesEveryGpu ? Infinity : 1, setup);
  const { engine, isSoftware } = chosen;
  const ranOn = { device: engine.device, software: isSoftware };
  const openSeconds = (performance.now() - began) / 1000;
  if (step.kind === 'sweeps')
    return { ranOn, sweeps: await timeSpeed(request, chosen, openSeconds, workplace) };

  workplace.note(`checking ${engine.device}`);
  const { passed, ...errors } = await checkEngine(engine, context);
  const long = await checkLongColumns(engine, step.respondents, step.items);
  return {
    ranOn,
    check: { passed: passed && long.passed, ...errors, longColumnError: long.error },
  };
}

async function timeSpeed(
  { step, seed }: StepRequest,
  chosen: ChosenEngine,
  openSeconds: number,
  { note }: Workplace,
): Promise<SweepSpeed> {
  note('simulating');
  const specification = specify({ model: step.model });
  const random = randomStream(seed, 'sweeps');
  const truth = simulateGcm(specification, step.respondents, step.items, random);
  const model = createGcmModel(truth.responses(step.density), specification);

  note('sweeping');
  const chains = step.chains ?? 1;
  const job = createJob(model, seed, planRun(model, { chains, draws: 1 }, chosen));
  const timing = { ...SWEEP_TIMING, keepsDraws: step.keepsDraws };
  const { startSeconds, secondsPerSweep, hostShare } = await timeSweeps(chosen.engine, job, timing);
  return {
    responses: model.data.count,
    startSeconds: openSeconds + startSeconds,
    responseSweepsPerSecond: (model.data.count * chains) / secondsPerSweep,
    hostShare,
    drawBytesPerSecond: step.keepsDraws ? (chains * bytesPerDraw(model)) / secondsPerSweep : null,
  };
}

async function timeWholeFit(
  { step, seed, threads, device }: StepRequest,
  { folder, note }: Workplace,
): Promise<WholeFit> {
  const { engine, model, respondents, items, density } = step;
  const cultures = step.cultures > 1 ? step.cultures : undefined;
  const [file, truth, out] = ['responses.csv', 'truth.csv', 'run'].map((name) =>
    joinPath(folder, name),
  );
  note('simulating');
  await simulate({ model, respondents, items, density, cultures, seed, out: file, truth });

  const began = performance.now();
  const elapsed = (): number => (performance.now() - began) / 1000;
  const { data, convergence, score, seconds } = await fit(file, {
    ...{ engine, device, threads, model, cultures, seed, truth, out },
    chains: step.chains ?? undefined,
    onProgress: ({ phase, sweeps, fraction }) => {
      const reached = `${(100 * fraction).toFixed(0)}% after ${elapsed().toFixed(1)} s, at sweep ${sweeps}`;
      note(`in the phase "${phase}" (${reached})`);
    },
  });
  const whole = elapsed();
  if (convergence === null) throw new Error('A fit by MCMC gave no verdict.');
  const { chains, warmup, draws, thin, converged, minEssBulk } = convergence;
  return {
    responses: data.responses,
    seconds: whole,
    samplingSeconds: seconds.sampling,
    chains,
    sweeps: warmup + draws * thin,
    converged,
    minEssBulk,
    essPerSecond: figure((minEssBulk ?? NaN) / whole),
    accuracy: figure(score?.accuracy ?? NaN),
    peakMegabytes: peakMemory() / 2 ** 20,
  };
}
