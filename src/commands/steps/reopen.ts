/** From a saved run back to a model, and to the fit that it was. */
import type { Model } from '../../models/model.js';
import { definitionOf } from '../../definitions/registry.js';
import type { ModelFit, SampledFit } from '../../findings/fit.js';
import { upToDate } from '../../findings/migrate.js';
import { addTrust } from '../../findings/trust/trust.js';
import { READING, RUN_RULES } from '../../options/fit.js';
import type { Control } from '../../options/parse.js';
import { checkAllOptions } from '../../options/rules.js';
import { InputError, type Warning } from '../../platform/errors.js';
import { TEXT, type Rule } from '../../platform/option-rules.js';
import { sweepCost } from '../../sampling/cost.js';
import type { StopReason } from '../../sampling/next-step.js';
import { plannedSweeps } from '../../sampling/run-state.js';
import { reassess } from '../../sampling/run.js';
import type { SavedEstimate, SavedRun } from '../../store/conversion.js';
import { readManifest } from '../../store/manifest.js';
import { readEstimate, readRun } from '../../store/saved-run.js';
import { conclude, described, withThreads, type Context } from './stages.js';

/** What every command takes that works on a saved run. */
export type WorkOptions = Omit<Control, 'timeLimit' | 'stop'>;

/** @param rules Of the options beside `WorkOptions`. */
export function checkArguments(
  paths: unknown,
  options: object,
  rules: Readonly<Record<string, Rule>>,
): void {
  if (!Array.isArray(paths) || paths.length === 0 || !paths.every(TEXT[0]))
    throw new InputError('Name each run by the folder that "condorcet fit --out" wrote.');
  const { threads, signal, onProgress } = RUN_RULES;
  const all = { ...rules, threads, signal, onProgress };
  checkAllOptions(options, all);
}

/** @throws InputError if its sampling has not ended. */
export async function readFinishedRun(path: string, options: WorkOptions): Promise<SavedRun> {
  options.onProgress?.(READING);
  // The manifest comes first, since the files of a run that is still going come and go.
  const hasEnded = (await readManifest(path)).stoppedBy !== null;
  const saved = hasEnded ? await readRun(path, options.signal) : null;
  if (!saved?.state.stoppedBy) {
    throw new InputError(
      `The run in ${path} has not finished. Wait for it, or finish it by "condorcet resume".`,
    );
  }
  return saved;
}

/** The result that a method other than MCMC saved is the one that it returned, judged afresh. */
export async function estimatedFit(saved: SavedEstimate): Promise<ModelFit> {
  const result = upToDate(saved);
  const definition = await definitionOf(saved.settings.specification);
  return addTrust(described(definition, { ...saved, result }), definition);
}

/** The fit that a finished run was, by any method. @param changes To the settings of a run of MCMC. */
export async function reopenAny(
  path: string,
  options: WorkOptions,
  changes?: { readonly checks: boolean },
): Promise<ModelFit> {
  const estimate = await readEstimate(path, options.signal);
  if (estimate) return estimatedFit(estimate);
  const saved = await readFinishedRun(path, options);
  return reopenFit(
    { ...saved, settings: { ...saved.settings, ...changes } },
    performance.now(),
    options,
  );
}

/** For a command that builds on a run. */
export function doubtsOfRun({ result: { trust } }: ModelFit): Warning[] {
  if (trust.usable) return [];
  const message = `This rests on a run whose estimates should not be used. ${trust.reasons[0].message}`;
  return [{ code: 'unusable-run', message }];
}

/** The fit that a finished run of MCMC was. */
export function reopenFit(saved: SavedRun, began: number, control: Control): Promise<SampledFit> {
  return withModel(saved, began, control, (model, context) => concludeSaved(model, saved, context));
}

export function withModel<Result>(
  { data, settings, state }: SavedRun,
  began: number,
  control: Control,
  use: (model: Model, context: Context) => Promise<Result>,
): Promise<Result> {
  const work = state.plan.chains * plannedSweeps(state) * sweepCost(data);
  // The sampling time includes that of earlier commands, and so the total must too.
  const since = began - 1000 * state.seconds;
  return withThreads(work, began, control, async (context) =>
    use(await modelOf({ data, settings, state }), { ...context, began: since }),
  );
}

/** @throws InputError if the run's draws are not those of its model. */
export async function modelOf({ data, settings, state }: Omit<SavedRun, 'chains'>): Promise<Model> {
  const model = (await definitionOf(settings.specification)).create(data, settings);
  const kinds = ['reals', 'categories', 'probabilities'] as const;
  if (
    state.sample.blocks.some(({ shape }) => kinds.some((kind) => shape[kind] !== model.shape[kind]))
  )
    throw new InputError(
      'The saved run is damaged: its draws are not those of its model. Fit again.',
    );
  return model;
}

/** Summarises and checks the draws of a run whose sampling has ended. It needs no engine. */
export async function concludeSaved(
  model: Model,
  { settings, state }: SavedRun,
  context: Context,
): Promise<SampledFit> {
  const run = await reassess(model, state, state.stoppedBy as StopReason, context);
  return conclude(model, settings, run, context);
}
