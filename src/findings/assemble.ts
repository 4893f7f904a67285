/** From what a method found to a result. */
import { kindOf, type Responses } from '../data/responses.js';
import type { Model, Specification } from '../models/model.js';
import type { RunSettings, Settings } from '../options/settings.js';
import type { Warning } from '../platform/errors.js';
import type { Run } from '../sampling/run.js';
import { constantKeyWarnings, steadyingWarnings } from './constant-key.js';
import { describeConvergence } from './convergence.js';
import { effectsOf } from './effects.js';
import { estimatesOf, type Estimates } from './estimates.js';
import { describeFindings } from './findings.js';
import { modesOfChains, type ModeRuns } from './modes.js';
import { FORMAT_VERSION, type ModelResult } from './result.js';
import { unjudged } from './trust/result.js';
import { convergenceWarnings } from './verdict.js';

/** What a result was made from. */
export interface Evidence {
  readonly model: Model;
  readonly estimates: Estimates;
  /** Absent for the methods other than MCMC. */
  readonly run?: Run;
}

export interface Interpreter {
  /** Adds to the result, and to its warnings, what only this model has to say. */
  findings?(result: ModelResult, evidence: Evidence, specification: Specification): void;
  /** A misfit that this model's residuals would hide, as a z. */
  misfit?(model: Model): number;
  /** The cautious estimate's weight, when the probabilities are adjusted in full. Default: 1. */
  readonly caution?: number;
}

export function resultOfRun(
  interpreter: Interpreter,
  model: Model,
  settings: RunSettings,
  run: Run,
  byMode: ModeRuns | null,
): ModelResult {
  const { shard, warnings } = settings;
  const resultOf = (own: Run): ModelResult => {
    const evidence = { model, estimates: estimatesOf(model, own), run: own };
    return plainResult(interpreter, evidence, { ...settings, method: 'mcmc' }, run.seconds);
  };
  const shown = byMode?.best ?? run;
  const result = resultOf(shown);
  Object.assign(result, {
    sampler: model.sampler,
    shard,
    convergence: describeConvergence(model, run),
    warnings: [
      ...shardWarnings(shard, run),
      ...result.warnings,
      ...warnings,
      ...convergenceWarnings(model, run, byMode !== null),
      ...constantKeyWarnings(model, shown),
    ],
  });
  const results = byMode?.runs.map((own) => (own === shown ? result : resultOf(own)));
  result.modes = results ? modesOfChains(result, results) : null;
  return result;
}

/** What every method's result has, with the rest left empty. */
export function plainResult(
  interpreter: Interpreter,
  evidence: Evidence,
  { method, seed, engine, specification }: Settings & Pick<ModelResult, 'method' | 'engine'>,
  seconds: number,
): ModelResult {
  const { name, data } = evidence.model;
  const { fit, ...estimates } = describeFindings(evidence.model, evidence.estimates);
  for (const item of Object.keys(specification.constraints?.known ?? {}))
    estimates.items[Number(item)].known = true;
  const result: ModelResult = {
    formatVersion: FORMAT_VERSION,
    model: name,
    method,
    sampler: null,
    seed,
    engine,
    shard: null,
    trust: unjudged(),
    data: describeData(data),
    ...estimates,
    families: [],
    baseRate: null,
    baseRateByLabel: null,
    cultures: null,
    differences: null,
    population: null,
    effects: effectsOf(evidence.model, estimates.parameters),
    modes: null,
    convergence: null,
    search: null,
    filter: null,
    fit,
    calibration: null,
    score: null,
    checks: null,
    warnings: [...data.warnings, ...steadyingWarnings(specification)],
    seconds: { total: seconds, sampling: seconds },
  };
  interpreter.findings?.(result, evidence, specification);
  return result;
}

export function describeData(data: Responses): ModelResult['data'] {
  return {
    respondents: data.respondents.length,
    items: data.items.length,
    responses: data.count,
    kind: kindOf(data),
    labels: [...data.labels],
    multipleChoice: data.multipleChoice ?? false,
    dontKnow: data.dontKnow ?? null,
    source: data.source ?? null,
  };
}

function shardWarnings(shard: ModelResult['shard'], { plan }: Run): Warning[] {
  if (shard === null || !plan.shard) return [];
  const { firstChain, allChains } = plan.shard;
  const message =
    `This is shard ${shard.index} of ${shard.count}: chains ${firstChain + 1} to ${firstChain + plan.chains} of ${allChains}. ` +
    'Its estimates and verdict are for those alone; "condorcet merge" gives the whole run\'s.';
  return [{ code: 'shard', message }];
}
