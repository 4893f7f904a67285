import { chooseEngine } from '../engines/choice.js';
import { pickSeed } from '../math/random.js';
import { createGcmModel, type GcmModel } from '../models/gcm/model.js';
import type { Warning } from '../platform/errors.js';
import { checkOptions, refuseUnknownOptions } from '../platform/option-rules.js';
import { availableThreads, Threads } from '../platform/threads.js';
import { createJob } from '../sampling/job.js';
import { expectedWork, planRun } from '../sampling/plan.js';
import { runChains, type Run } from '../sampling/run.js';
import { constantKeyWarnings } from './answer-key.js';
import { describeConvergence } from './convergence.js';
import { describeFindings } from './findings.js';
import { RUN_RULES, type FitOptions } from './fit-options.js';
import { loadResponses, READ_OPTION_NAMES, type ResponseSource } from './load.js';
import { MODEL_RULES, priorWarnings, specify } from './model-options.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import { convergenceWarnings } from './verdict.js';

const RULES = { ...MODEL_RULES, ...RUN_RULES };

/** A thread must have this many response-sweeps to do, to repay starting it. */
const WORK_PER_THREAD = 4e7;

/**
 * Fits the General Condorcet Model: the answer key, the respondents, the items, and a verdict on
 * whether to trust them.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function fit(source: ResponseSource, options: FitOptions = {}): Promise<FitResult> {
  const began = performance.now();
  checkOptions(options, RULES);
  refuseUnknownOptions(options, [...Object.keys(RULES), ...READ_OPTION_NAMES]);
  const specification = specify(options);
  const seed = String(options.seed ?? pickSeed());

  options.onProgress?.({ phase: 'reading', sweeps: 0, plannedSweeps: 0, fraction: 0 });
  const data = await loadResponses(source, options);
  const model = createGcmModel(data, specification);
  const deadline = began + 1000 * (options.timeLimit ?? Infinity);
  const { run, engine, warnings } = await sample(model, seed, deadline, options);

  const { items, respondents, baseRate, cultures, fit } = describeFindings(model, run);
  return {
    formatVersion: FORMAT_VERSION,
    model: model.name,
    method: 'mcmc',
    seed,
    engine,
    data: {
      respondents: data.respondents.length,
      items: data.items.length,
      responses: data.count,
      labels: [...data.labels],
      source: data.source ?? null,
    },
    items,
    respondents,
    baseRate,
    cultures,
    convergence: describeConvergence(model, run),
    fit,
    warnings: [
      ...data.warnings,
      ...priorWarnings(specification),
      ...warnings,
      ...convergenceWarnings(run),
      ...(baseRate ? constantKeyWarnings(data, run.sample.probabilities()) : []),
    ],
    seconds: { total: (performance.now() - began) / 1000, sampling: run.seconds },
  };
}

interface Sampled {
  readonly run: Run;
  readonly engine: FitResult['engine'];
  readonly warnings: Warning[];
}

async function sample(
  model: GcmModel,
  seed: string,
  deadline: number,
  options: FitOptions,
): Promise<Sampled> {
  const { device, signal, onProgress } = options;
  const work = expectedWork(model, options);
  const threads = new Threads(
    options.threads ?? Math.min(availableThreads(), Math.ceil(work / WORK_PER_THREAD)),
  );
  threads.prestart();
  try {
    const chosen = await chooseEngine(options.engine ?? 'auto', work, { threads, device });
    const { engine, warnings } = chosen;
    try {
      const plan = planRun(model, options, chosen);
      const chains = await engine.start(createJob(model, seed, plan));
      const run = await runChains(model, chains, plan, {
        threads,
        deadline,
        signal,
        onProgress,
      }).finally(() => chains.close());
      return { run, engine: { name: engine.name, device: engine.device }, warnings };
    } finally {
      await engine.close();
    }
  } finally {
    await threads.close();
  }
}
