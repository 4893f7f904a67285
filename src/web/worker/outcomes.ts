/** What the page keeps of a fit or a comparison. */
import { counted } from '../../data/phrases.js';
import type { ModelFit } from '../../findings/fit.js';
import { withoutIsolates } from '../../findings/wording/direction.js';
import { commandOf, hasCommand } from '../../options/command.js';
import type { Request } from '../../options/request.js';
import type { Comparison } from '../../report/saved-comparison.js';
import { repeatBlocks } from '../../report/sections/repeat.js';
import type { Folder, Outcome, Study } from '../contract.js';

export function outcomeOfFit(fit: ModelFit, folder: Folder, study: Study | null): Outcome {
  const { result, settings } = fit;
  const { model, method, cultures, trust, engine, seconds } = result;
  const { request } = settings;
  const repetition = repeatBlocks(fit).at(-1);
  const { classes, factors } = request?.options ?? {};
  const traits = [
    model,
    typeof classes === 'number' && `${classes} ${classes === 1 ? 'class' : 'classes'}`,
    typeof factors === 'number' && counted(factors, 'factor'),
    cultures && counted(cultures.length, 'culture'),
    method !== 'mcmc' && `by ${method}`,
  ];
  const where = engine.name.endsWith('webgpu')
    ? `the GPU, ${engine.device}`
    : 'the processor, with SIMD';
  return {
    kind: 'fit',
    title: traits.filter(Boolean).join(', '),
    dataName: request?.files?.join(', ') ?? 'a saved run',
    verdict: trust.verdict,
    isUsable: trust.usable,
    next: { advice: trust.advice, call: fit.suggestedCall },
    account: `${fit.chains?.run.stoppedBy === 'time-limit' ? 'Stopped after ' : ''}${seconds.total.toFixed(1)} s on ${where}`,
    command: request && hasCommand(request) && repetition?.kind === 'code' ? repetition.text : null,
    folder,
    study,
  };
}

/** @param request `null` for one of fits that were made before. */
export function outcomeOfComparison(
  { choice, models, seconds, seed }: Comparison,
  folder: Folder,
  dataName: string,
  request: Request | null,
): Outcome {
  return {
    kind: 'comparison',
    title: `comparison of ${counted(models.length, 'model')}`,
    dataName,
    verdict: withoutIsolates(choice.verdict),
    isUsable: choice.reliable,
    next: null,
    account: `${seconds.total.toFixed(1)} s`,
    command: request && commandOf('compare', { ...request, options: { ...request.options, seed } }),
    folder,
    study: null,
  };
}
