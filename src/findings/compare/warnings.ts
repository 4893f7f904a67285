/** What a comparison warns of. */
import { counted, grouped } from '../../data/phrases.js';
import type { Warning } from '../../platform/errors.js';
import type { ModelResult } from '../result.js';
import type { ComparedModel } from './result.js';

/** That a model which lost does not fit needs no warning: its checks are in the result. */
const MISFIT_CODES = [
  'poor-fit',
  'second-factor',
  'unequal-difficulty',
  'empty-culture',
  'tiny-culture',
  'same-keys',
  'dependent-items',
  'boundary-estimates',
  'no-standard-errors',
  'empty-class',
  'same-classes',
  'surplus-class',
  'doubtful-class',
];

/** Each warning once, with the models that gave it, unless all did. The chosen model is first. */
export function mergeWarnings(results: readonly ModelResult[]): Warning[] {
  const merged = new Map<string, { code: string; models: Set<string> }>();
  for (const { model, warnings } of results) {
    for (const { code, message } of warnings) {
      if (model !== results[0].model && MISFIT_CODES.includes(code)) continue;
      merged.set(message, { code, models: new Set(merged.get(message)?.models).add(model) });
    }
  }
  return Array.from(merged, ([message, { code, models }]) => ({
    code,
    message: models.size === results.length ? message : `${[...models].join(', ')}: ${message}`,
  }));
}

/** A model can come first, and yet ask more than the data can say. */
export function surplusDoubt({
  model,
  trust,
  classes,
}: ModelResult & { classes?: unknown }): string {
  const reason = trust.reasons.find(({ about, isDecisive }) => about === 'data' && isDecisive);
  return classes && reason ? `But do not use the estimates of ${model}. ${reason.message}` : '';
}

export function paretoWarnings(models: readonly ComparedModel[], responses: number): Warning[] {
  const counts = models
    .filter(({ loo }) => loo.paretoK.above > 0)
    .map(({ model, loo }) => `${grouped(loo.paretoK.above)} under ${model}`);
  if (counts.length === 0) return [];
  const message =
    `Of ${counted(responses, 'response')}, some have a Pareto k too high for their part of LOO ` +
    `to be trusted: ${counts.join(', ')}. LOO and WAIC may flatter such a model, so allow for ` +
    'that in a close call.';
  return [{ code: 'pareto-k', message }];
}
