/** The stages that a fit shares with the commands that take up a saved one. */
import type { Engine } from '../../engines/engine.js';
import type { Model } from '../../models/model.js';
import type { Definition } from '../../definitions/definition.js';
import { definitionOf } from '../../definitions/registry.js';
import { resultOfRun } from '../../findings/assemble.js';
import { plainDescription } from '../../findings/description.js';
import { addFamilies } from '../../findings/families.js';
import type { ModelResult } from '../../findings/result.js';
import { calibrateRun } from '../../findings/calibration/methods.js';
import type { ModelFit, SampledFit, Subject } from '../../findings/fit.js';
import { arranged } from '../../findings/largest-first.js';
import { splitByMode } from '../../findings/modes.js';
import { addScore } from '../../findings/scoring.js';
import { addTrust } from '../../findings/trust/trust.js';
import type { Control } from '../../options/parse.js';
import type { RunSettings } from '../../options/settings.js';
import { InputError } from '../../platform/errors.js';
import { availableThreads, startOfLimit, Threads } from '../../platform/threads.js';
import { createJob } from '../../sampling/job.js';
import {
  continueRun,
  reassess,
  resumeChains,
  type Run,
  type RunContext,
} from '../../sampling/run.js';
import { chainsVersionOf, letGoOfMoments, warmUpAgain } from '../../sampling/run-state.js';
import type { SavedCheckpoint } from '../../store/conversion.js';

export interface Context extends RunContext {
  /** Whence the total time counts, on the clock of `performance.now()`. */
  readonly began: number;
  /** In seconds. */
  readonly timeLimit: number;
}

/** A thread must have this many response-sweeps to do, to repay starting it. */
const WORK_PER_THREAD = 4e7;

/** A job under this is over in a few seconds, so a calling thread that is free takes a share of it. */
const BRIEF_WORK = 2e9;

/** @param work In response-sweeps. */
export async function withThreads<Result>(
  work: number,
  began: number,
  control: Control,
  use: (context: Context) => Promise<Result>,
): Promise<Result> {
  const { stop, signal, onProgress, timeLimit = Infinity } = control;
  const count = control.threads ?? Math.min(availableThreads(), Math.ceil(work / WORK_PER_THREAD));
  const threads = new Threads(count, work < BRIEF_WORK);
  threads.prestart();
  try {
    const deadline = startOfLimit(began) + 1000 * timeLimit;
    return await use({ threads, began, timeLimit, deadline, stop, signal, onProgress });
  } finally {
    await threads.close();
  }
}

/** Runs the chains from a checkpoint, or from their starts, until there is a reason to stop. */
export async function sampleOn(
  engine: Engine,
  model: Model,
  seed: string,
  { state, chains: saved }: SavedCheckpoint,
  context: RunContext,
): Promise<Run> {
  const chains = await engine.start(createJob(model, seed, state.plan));
  try {
    const isOutdated = chainsVersionOf(state) !== chains.version;
    // A run that has saved no chains has made no sweeps, but its proposals may be of another shape.
    if (isOutdated) warmUpAgain(model, state);
    if (saved === null || isOutdated) return await continueRun(model, chains, state, context);
    if ((await chains.save()).length !== saved.length) {
      throw new InputError(
        `The saved chains do not fit ${engine.name} on ${engine.device}. Resume where the run began, or fit again.`,
      );
    }
    return await resumeChains(model, chains, { state, chains: saved }, context);
  } finally {
    await chains.close();
  }
}

/**
 * From the draws to the whole result, scored and checked.
 *
 * @param hasLastCheckpoint Whether the state will never be saved again, so that a large result can have its room.
 */
export async function conclude(
  model: Model,
  settings: RunSettings,
  sampled: Run,
  context: Context,
  hasLastCheckpoint = false,
): Promise<SampledFit> {
  const definition = await definitionOf(settings.specification);
  const arrangement = definition.arrange?.(model, sampled.state) ?? null;
  const state = arranged(model, sampled.state, arrangement);
  const run =
    state === sampled.state ? sampled : await reassess(model, state, sampled.stoppedBy, context);
  if (hasLastCheckpoint) await context.threads.discard(letGoOfMoments(run.state));
  const byMode = await splitByMode(model, run, context);
  const shown = byMode?.best ?? run;
  const result = resultOfRun(definition, model, settings, run, byMode);
  await calibrateRun(definition, result, model, settings, shown);
  addScore(result, settings.truth);
  let responsePValues: Float32Array | null = null;
  if (settings.checks) {
    const { addChecks } = await import('../../findings/predictive/add-checks.js');
    responsePValues = await addChecks(
      result,
      model,
      shown,
      context,
      definition.kind === 'consensus',
    );
  }
  await definition.examine?.({ result, data: model.data, settings, model }, context.signal);
  addFamilies(result, model.data);
  result.seconds.total = (performance.now() - context.began) / 1000;
  const fit = described(definition, { result, data: model.data, settings });
  const chains = { model, run, shown, arrangement, responsePValues };
  return addTrust({ ...fit, settings, chains }, definition);
}

export function described(definition: Definition, fit: Subject<ModelResult>): ModelFit {
  return {
    ...fit,
    description: { ...plainDescription(fit.result), ...definition.describe?.(fit) },
  };
}
