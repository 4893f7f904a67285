import { chooseEngine, type EngineChoice } from '../engines/choice.js';
import type { Model } from '../models/model.js';
import type { ModelFit, SampledFit } from '../findings/fit.js';
import type { FitResult } from '../findings/result.js';
import { READING, RUN_RULES, type RunOptions } from '../options/fit.js';
import { refuseTimeLimitOfShard, SAVE_RULES, type SaveOptions } from '../options/save.js';
import { EngineUnavailableError, InputError, type Warning } from '../platform/errors.js';
import { BOOLEAN } from '../platform/option-rules.js';
import { requireMemory, roomForDraws } from '../sampling/memory.js';
import { chainsVersionOf, extendTo } from '../sampling/run-state.js';
import { Sample } from '../sampling/sample.js';
import { allChains } from '../sampling/sampler.js';
import type { SavedRun } from '../store/conversion.js';
import { hasSuccessor, lacksChains, readAnyManifest } from '../store/manifest.js';
import { RunWriter } from '../store/run-writer.js';
import {
  checkArguments,
  concludeSaved,
  estimatedFit,
  modelOf,
  readFinishedRun,
  reopenFit,
  withModel,
  type WorkOptions,
} from './steps/reopen.js';
import { withGpusFor } from './steps/engine.js';
import { saveResults } from './steps/saving.js';
import { conclude, sampleOn, type Context } from './steps/stages.js';
import { warnIfLate, withReserve } from './steps/time-limit.js';

export interface ResumeOptions
  extends WorkOptions, Pick<RunOptions, 'device' | 'timeLimit'>, Pick<SaveOptions, 'onCheckpoint'> {
  /** The total that each chain is to have, with those that it has already. */
  readonly draws?: number;
  /** In megabytes. Default: what the run had. */
  readonly memory?: number;
  /** Writes all the results again, even over ones that have been edited. */
  readonly force?: boolean;
  /** Drops an unfinished extension or replacement, and takes up the run from before it. */
  readonly abandon?: boolean;
}

const { draws, device, timeLimit, memory } = RUN_RULES;
const { force, onCheckpoint } = SAVE_RULES;
const RULES = { draws, device, timeLimit, memory, force, abandon: BOOLEAN, onCheckpoint };

/**
 * Finishes a saved run, or extends it, exactly as if it had never stopped. Of a run that has
 * finished, it gives the result, and writes only what is missing or cut short.
 *
 * @throws InputError if the run is damaged or in use, or its engine cannot run here.
 */
export async function resume(path: string, options: ResumeOptions = {}): Promise<FitResult> {
  return (await resumeFit(path, options)).result as FitResult;
}

export async function resumeFit(path: string, options: ResumeOptions): Promise<ModelFit> {
  const began = performance.now();
  checkArguments([path], options, RULES);
  const onlyMends = await hasNothingToAdd(path, options);
  options.onProgress?.(READING);
  const opened = await RunWriter.open(path, options).catch((error: unknown) => {
    // A folder that is read-only, or in use, can't be mended, but its run can still be read.
    if (onlyMends && error instanceof InputError) return null;
    throw error;
  });
  if (opened === null) return reopenFit(await readFinishedRun(path, options), began, options);

  const { writer, run: saved } = opened;
  try {
    if ('result' in saved) {
      const fit = await estimatedFit(saved);
      if (options.draws === undefined && (await saveResults(writer, fit, { began }))) return fit;
      throw lacksChains(path, saved.settings.method);
    }
    await planRest(path, saved, options);
    return await withModel(saved, began, options, async (model, given) => {
      const isSaved = saved.state.stoppedBy === null || !onlyMends;
      const context = withReserve(given, model, { isChecked: saved.settings.checks, isSaved });
      const fitted = saved.state.stoppedBy
        ? await concludeSaved(model, saved, context)
        : await sampleRest(model, saved, writer, options, context);
      await saveResults(writer, fitted, context);
      warnIfLate(fitted.result, context);
      return fitted;
    });
  } finally {
    await writer.close();
  }
}

/** @throws InputError if `path` is no run. */
async function hasNothingToAdd(path: string, options: ResumeOptions): Promise<boolean> {
  if (await hasSuccessor(path)) return false;
  const { stoppedBy, hasResults } = await readAnyManifest(path);
  return hasResults && stoppedBy !== 'time-limit' && options.draws === undefined && !options.force;
}

/** Leaves `stoppedBy` at `null` if there is more to sample. */
async function planRest(path: string, saved: SavedRun, options: ResumeOptions): Promise<void> {
  const { settings, state } = saved;
  const { plan, stoppedBy } = state;
  const made = new Sample(state.sample).draws;
  const draws = options.draws ?? (plan.budget === null ? plan.draws : undefined);
  if (stoppedBy !== null && stoppedBy !== 'time-limit' && (draws ?? made) === made) return;

  if (settings.isMerged) {
    throw new InputError(
      `${path} was merged from shards, and has no chains of its own to go on with. Resume each shard with the same --draws, and merge them again.`,
    );
  }
  if (settings.shard) refuseTimeLimitOfShard(options);

  const { memory } = options;
  let { room } = plan;
  if (memory !== undefined) {
    const model = await modelOf(saved);
    requireMemory(model, allChains(plan), draws ?? plan.draws, memory);
    room = roomForDraws(model, allChains(plan), memory);
    // Which draws the sample in hand keeps was settled when it began.
    const kept = Math.ceil(Math.max(draws ?? 0, made + state.drawsToAdd) / state.sample.keepEvery);
    if (kept > room) {
      throw new InputError(
        `The run is to keep ${kept} draws of each chain, and ${room} fit in --memory ${memory}. Raise it.`,
      );
    }
  }
  if (draws !== undefined) extendTo(state, draws, room);
  state.plan = { ...state.plan, room };
  state.stoppedBy = null;
}

async function sampleRest(
  model: Model,
  saved: SavedRun,
  writer: RunWriter,
  { device, draws }: ResumeOptions,
  context: Context,
): Promise<SampledFit> {
  await writer.refuseChangedResults();
  const { settings, state } = saved;
  const [version, hadChains] = [chainsVersionOf(state), saved.chains !== null];
  const name = settings.engine.name as EngineChoice;
  const setup = { threads: context.threads, device };
  let chosen = await chooseEngine(name, 0, setup, model).catch((error: unknown) => {
    if (!(error instanceof EngineUnavailableError)) throw error;
    const remedy =
      'The run began on it, and can go on with no other. Resume it where "condorcet devices" shows that engine, or fit again.';
    throw new EngineUnavailableError(name, error.reason, remedy);
  });
  const sample = async (): ReturnType<typeof sampleOn> => {
    // From now on, a plain `resume` goes on to the new total.
    if (draws !== undefined) await writer.save(saved);
    chosen = await withGpusFor(chosen, model, state.plan, setup);
    return sampleOn(chosen.engine, model, settings.seed, saved, {
      ...context,
      checkpointer: writer,
    });
  };
  const run = await sample().finally(() => chosen.engine.close());
  const news = chosen.warnings.filter(({ code }) =>
    settings.warnings.every((old) => old.code !== code),
  );
  const warnings = [
    ...settings.warnings,
    ...news,
    ...deviceWarnings(settings.engine, chosen.engine.device),
  ];
  if (hadChains && chainsVersionOf(state) !== version) warnings.push(CHAINS_RESTARTED);
  return conclude(model, { ...settings, warnings }, run, context);
}

const CHAINS_RESTARTED: Warning = {
  code: 'chains-restarted',
  message:
    'The run began in a release that samples differently. Its draws are all kept, and new chains added the rest after a warm-up of their own. It is as sound, but its seed will not repeat it exactly.',
};

/** WebAssembly and JavaScript round alike on every processor, and so do any number of GPUs of one kind. */
function deviceWarnings({ name, device }: FitResult['engine'], now: string): Warning[] {
  const [before, after] = [device, now].map((each) => each.replace(/^\d+ × /, ''));
  if (!name.endsWith('webgpu') || before === after) return [];
  const message = `The run began on ${device} and went on with ${now}. It is as sound, but its seed will not repeat it exactly.`;
  return [{ code: 'device-changed', message }];
}
