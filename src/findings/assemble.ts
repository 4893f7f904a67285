import type { Responses } from '../data/responses.js';
import type { AnyModel } from '../engines/engine.js';
import { priorWarnings } from '../options/model.js';
import type { RunSettings } from '../options/settings.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { constantKeyWarnings } from './constant-key.js';
import { describeConvergence } from './convergence.js';
import type { Findings } from './findings.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import { convergenceWarnings } from './verdict.js';

/** What a family of models makes of a run. */
export interface Interpreter<Model extends AnyModel> {
  findings(model: Model, run: Run): Findings;
  warnings(model: Model, findings: Findings, run: Run): Warning[];
}

export function assembleResult(
  family: Interpreter<AnyModel>,
  model: AnyModel,
  { seed, engine, shard, warnings }: RunSettings,
  run: Run,
): FitResult {
  const { data } = model;
  const findings = family.findings(model, run);
  return {
    ...plainResult(model, { method: 'mcmc', seed, engine }, findings, run.seconds),
    sampler: model.sampler,
    shard,
    convergence: describeConvergence(model, run),
    warnings: [
      ...shardWarnings(shard, run),
      ...data.warnings,
      ...priorWarnings(model.specification),
      ...family.warnings(model, findings, run),
      ...warnings,
      ...convergenceWarnings(model, run),
      ...constantKeyWarnings(model, run),
    ],
  };
}

/** What every method's result has, with the rest left empty. */
export function plainResult(
  { name, data }: AnyModel,
  { method, seed, engine }: Pick<FitResult, 'method' | 'seed' | 'engine'>,
  { fit, ...estimates }: Findings,
  seconds: number,
): FitResult {
  return {
    formatVersion: FORMAT_VERSION,
    model: name,
    method,
    sampler: null,
    seed,
    engine,
    shard: null,
    data: describeData(data),
    ...estimates,
    convergence: null,
    search: null,
    filter: null,
    fit,
    score: null,
    checks: null,
    warnings: [],
    seconds: { total: seconds, sampling: seconds },
  };
}

export function describeData(data: Responses): FitResult['data'] {
  return {
    respondents: data.respondents.length,
    items: data.items.length,
    responses: data.count,
    labels: [...data.labels],
    multipleChoice: data.multipleChoice ?? false,
    dontKnow: data.dontKnow ?? null,
    source: data.source ?? null,
  };
}

function shardWarnings(shard: FitResult['shard'], { plan }: Run): Warning[] {
  if (shard === null || !plan.shard) return [];
  const { firstChain, allChains } = plan.shard;
  const message =
    `This is shard ${shard.index} of ${shard.count}: chains ${firstChain + 1} to ${firstChain + plan.chains} of ${allChains}. ` +
    'Its estimates and verdict are for those alone; "condorcet merge" gives the whole run\'s.';
  return [{ code: 'shard', message }];
}
