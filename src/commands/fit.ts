import { chooseEngine } from '../engines/choice.js';
import type { FitResult } from '../findings/result.js';
import { pickSeed } from '../math/random.js';
import type { GcmConstraints } from '../models/gcm/constraints.js';
import { checkFitOptions, describingOptions, READING, type FitOptions } from '../options/fit.js';
import { loadConstraints, loadResponses, type ResponseSource } from '../options/load.js';
import { specify } from '../options/model.js';
import { requestOf } from '../options/request.js';
import { shardOf } from '../options/save.js';
import { CHAINS_VERSION, type RunSettings } from '../options/settings.js';
import { loadTruth } from '../options/truth.js';
import { expectedWork, planRun } from '../sampling/plan.js';
import { initialRunState } from '../sampling/run-state.js';
import { planShard } from '../sampling/shards.js';
import type { RunWriter } from '../store/run-writer.js';
import { chooseFamily, loadFamily } from './families/families.js';
import { conclude, sampleOn, withThreads, type Fitted } from './steps/stages.js';

export type { Fitted };

/** What every method gives: the result, and the options that describe its model. */
export interface Described {
  readonly result: FitResult;
  readonly settings: Pick<RunSettings, 'options'>;
}

/**
 * Fits the General Condorcet Model: the answer key, the respondents, the items, and a verdict on
 * whether to trust them.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function fit(source: ResponseSource, options: FitOptions = {}): Promise<FitResult> {
  return (await fitByMethod(source, options)).result;
}

export async function fitByMethod(source: ResponseSource, options: FitOptions): Promise<Described> {
  checkFitOptions(options);
  const { method = 'mcmc' } = options;
  if (method === 'mcmc') return fitThen(source, options, (fitted) => Promise.resolve(fitted));
  return (await import('./fit-by-estimator.js')).fitByEstimator(method, source, options);
}

/**
 * Fits by MCMC, and lets `use` work on the draws before the threads are closed.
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
  checkFitOptions(options);
  const specification = specify(options);
  const seed = String(options.seed ?? pickSeed());
  const shard = shardOf(options);
  const { out, device } = options;
  const saving = out === undefined ? null : await import('./steps/saving.js');
  const destination = await saving?.destinationOf(out as string, source, options);

  options.onProgress?.(READING);
  const data = await loadResponses(source, options);
  const constraints = resolved ?? (await loadConstraints(specification.name, data, options));
  const family = await loadFamily(chooseFamily(data, options));
  const specified = family.specify(data, {
    specification: { ...specification, constraints },
    options,
    seed,
  });
  const model = family.create(data, specified);
  const truth = await loadTruth(data, options, constraints?.known);

  const work = expectedWork(model, options);
  return withThreads(work, began, options, async (context) => {
    const setup = { threads: context.threads, device };
    const chosen = await chooseEngine(options.engine ?? 'auto', work, setup, model);
    const { engine, warnings } = chosen;
    const settings: RunSettings = {
      ...specified,
      options: describingOptions(options),
      request: requestOf(source, options),
      seed,
      engine: { name: engine.name, device: engine.device },
      chainsVersion: CHAINS_VERSION,
      warnings,
      checks: options.checks ?? true,
      truth,
      shard,
      isMerged: false,
    };

    let writer: RunWriter | undefined;
    try {
      const sample = async (): ReturnType<typeof sampleOn> => {
        const whole = planRun(model, options, chosen);
        const plan = shard ? planShard(whole, shard.index, shard.count) : whole;
        const start = { state: initialRunState(model, plan), chains: null };
        writer = await destination?.({ data, settings, ...start });
        return sampleOn(engine, model, seed, start, { ...context, checkpointer: writer });
      };
      const run = await sample().finally(() => engine.close());
      const fitted = await conclude(model, settings, run, context);
      if (writer) await saving?.saveResults(writer, fitted, context);
      return await use(fitted);
    } finally {
      await writer?.close();
    }
  });
}
