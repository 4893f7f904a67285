import { chooseEngine } from '../engines/choice.js';
import { pickSeed } from '../math/random.js';
import type { GcmConstraints } from '../models/gcm/constraints.js';
import { createGcmModel, type GcmModel } from '../models/gcm/model.js';
import { checkOptions, refuseUnknownOptions } from '../platform/option-rules.js';
import { availableThreads, Threads } from '../platform/threads.js';
import { createJob } from '../sampling/job.js';
import { expectedWork, planRun } from '../sampling/plan.js';
import { runChains, type Run, type RunContext } from '../sampling/run.js';
import { assembleResult, type Sampled } from './assemble.js';
import { CONSTRAINT_RULES, loadConstraints } from './constraint-options.js';
import { RUN_RULES, type FitOptions } from './fit-options.js';
import { loadResponses, READ_OPTION_NAMES, type ResponseSource } from './load.js';
import { MODEL_RULES, specify } from './model-options.js';
import type { FitResult } from './result.js';
import { loadTruth, scoreKey, SCORING_RULES } from './scoring.js';

export const FIT_RULES = { ...MODEL_RULES, ...CONSTRAINT_RULES, ...RUN_RULES, ...SCORING_RULES };

/** A thread must have this many response-sweeps to do, to repay starting it. */
const WORK_PER_THREAD = 4e7;

/**
 * Fits the General Condorcet Model: the answer key, the respondents, the items, and a verdict on
 * whether to trust them.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function fit(source: ResponseSource, options: FitOptions = {}): Promise<FitResult> {
  return fitThen(source, options, ({ result }) => Promise.resolve(result));
}

/** A finished fit with its draws, and the threads that made them. */
export interface Fitted {
  readonly result: FitResult;
  readonly model: GcmModel;
  readonly run: Run;
  readonly threads: Threads;
  /** Each response's p-value and fitted probability, in the order of `byItem`; `null` without checks. */
  readonly responsePValues: Float32Array | null;
}

/**
 * Fits, and lets `use` work on the draws before the threads are closed.
 *
 * @param resolved Stands in for the options that give constraints, if they have been read already.
 */
export async function fitThen<Result>(
  source: ResponseSource,
  options: FitOptions,
  use: (fitted: Fitted) => Promise<Result>,
  resolved?: GcmConstraints,
): Promise<Result> {
  const began = performance.now();
  checkOptions(options, FIT_RULES);
  refuseUnknownOptions(options, [...Object.keys(FIT_RULES), ...READ_OPTION_NAMES]);
  const specification = specify(options);
  const seed = String(options.seed ?? pickSeed());

  options.onProgress?.({ phase: 'reading', sweeps: 0, plannedSweeps: 0, fraction: 0 });
  const data = await loadResponses(source, options);
  const constraints = resolved ?? (await loadConstraints(specification.name, data, options));
  const model = createGcmModel(data, { ...specification, constraints }, options.sampler);
  const truth = await loadTruth(data, options, constraints?.known);

  const work = expectedWork(model, options);
  const threads = new Threads(
    options.threads ?? Math.min(availableThreads(), Math.ceil(work / WORK_PER_THREAD)),
  );
  threads.prestart();
  try {
    const deadline = began + 1000 * (options.timeLimit ?? Infinity);
    const sampled = await sample(model, seed, options, { ...options, threads, deadline });
    const result = assembleResult(model, seed, sampled);
    if (truth) {
      result.score = scoreKey(result.items, truth);
      result.warnings.push(...truth.warnings);
    }
    const fitted = { result, model, run: sampled.run, threads };
    const checks = options.checks === false ? null : await import('./predictive-checks.js');
    const responsePValues = checks && (await checks.addChecks(fitted, options));
    result.seconds.total = (performance.now() - began) / 1000;
    return await use({ ...fitted, responsePValues });
  } finally {
    await threads.close();
  }
}

async function sample(
  model: GcmModel,
  seed: string,
  options: FitOptions,
  context: RunContext,
): Promise<Sampled> {
  const setup = { threads: context.threads, device: options.device };
  const chosen = await chooseEngine(
    options.engine ?? 'auto',
    expectedWork(model, options),
    setup,
    model,
  );
  const { engine, warnings } = chosen;
  try {
    const plan = planRun(model, options, chosen);
    const chains = await engine.start(createJob(model, seed, plan));
    const run = await runChains(model, chains, plan, context).finally(() => chains.close());
    return { run, engine: { name: engine.name, device: engine.device }, warnings };
  } finally {
    await engine.close();
  }
}
