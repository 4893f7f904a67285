import type { GcmModel } from '../models/gcm/model.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { constantKeyWarnings } from './constant-key.js';
import { describeConvergence } from './convergence.js';
import { describeFindings } from './findings.js';
import { priorWarnings } from './model-options.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import { samplerWarnings } from './sampler-warnings.js';
import { convergenceWarnings } from './verdict.js';

export interface Sampled {
  readonly run: Run;
  readonly engine: FitResult['engine'];
  /** From the choice of engine. */
  readonly warnings: readonly Warning[];
}

export function assembleResult(
  model: GcmModel,
  seed: string,
  { run, engine, warnings }: Sampled,
): FitResult {
  const { data } = model;
  const { items, respondents, baseRate, cultures, fit } = describeFindings(model, run);
  return {
    formatVersion: FORMAT_VERSION,
    model: model.name,
    method: 'mcmc',
    sampler: model.sampler,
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
    score: null,
    checks: null,
    warnings: [
      ...data.warnings,
      ...priorWarnings(model.specification),
      ...samplerWarnings(model),
      ...warnings,
      ...convergenceWarnings(model, run),
      ...constantKeyWarnings(model, run),
    ],
    seconds: { total: run.seconds, sampling: run.seconds },
  };
}
