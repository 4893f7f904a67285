/** A fit, step by step. */
import type { FactorResult } from '../findings/factor/result.js';
import type { ModelFit } from '../findings/fit.js';
import type { FitResult, ModelResult } from '../findings/result.js';
import { READING, type FitOptions, type ModelFitOptions } from '../options/fit.js';
import type { ResponseSource } from '../options/load.js';
import { parseFit } from '../options/parse.js';
import { requestOf } from '../options/request.js';
import { chooseModel, poseProblem, readStudy, refuseUntaken } from './steps/problem.js';
import { solve, workOf } from './steps/solve.js';
import { withThreads } from './steps/stages.js';
import { warnIfLate, withReserve } from './steps/time-limit.js';

/** Each item and respondent also has the model's own variables. */
type OpenResult = ModelResult & Record<'items' | 'respondents', Partial<Record<string, unknown>>[]>;

/**
 * Fits the General Condorcet Model: the answer key, the respondents, the items, and a verdict on
 * whether to trust them.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export function fit(source: ResponseSource, options?: FitOptions): Promise<FitResult>;
export function fit(
  source: ResponseSource,
  options: ModelFitOptions & { readonly model: 'factor' },
): Promise<FactorResult>;
/** Fits any other model, or your own. */
export function fit(source: ResponseSource, options: ModelFitOptions): Promise<OpenResult>;
export async function fit(
  source: ResponseSource,
  options: ModelFitOptions = {},
): Promise<ModelResult> {
  return (await runFit(source, options)).result;
}

/** The same, with what the result was made from. */
export async function runFit(source: ResponseSource, options: ModelFitOptions): Promise<ModelFit> {
  const began = performance.now();
  const { input: asked, model, method, control, output } = parseFit(source, options);
  const saver = output && (await (await import('./steps/saving.js')).Saver.claim(output));

  control.onProgress?.(READING);
  const { definition, input } = await chooseModel(asked, options.model);
  refuseUntaken(definition, options);
  const study = await readStudy(input, definition);
  const problem = await poseProblem(study, definition, model, method, requestOf(source, options));

  return withThreads(workOf(problem), began, control, async (given) => {
    const tasks = { isChecked: method.checks, isSaved: saver !== null };
    const context = withReserve(given, problem.model, tasks);
    const solved = await solve(problem, context, saver);
    warnIfLate(solved.result, context);
    await saver?.finish(solved, context);
    warnIfLate(solved.result, context);
    return solved;
  }).finally(() => saver?.close());
}
