/** Fits a model by its method. */
import type { EstimatorName } from '../../estimators/registry.js';
import type { ModelFit, SampledFit } from '../../findings/fit.js';
import type { RunSettings } from '../../options/settings.js';
import { sweepCost } from '../../sampling/cost.js';
import { expectedWork, planRun } from '../../sampling/plan.js';
import { initialRunState } from '../../sampling/run-state.js';
import type { Run } from '../../sampling/run.js';
import { planShard } from '../../sampling/shards.js';
import { engineFor, withGpusFor } from './engine.js';
import type { Problem } from './problem.js';
import type { Saver } from './saving.js';
import { conclude, sampleOn, type Context } from './stages.js';

/** Roughly the sweeps of one chain that cost as much as the method. It only decides the threads. */
const SWEEPS: Record<EstimatorName, number> = {
  em: 1e3,
  jml: 1e4,
  variational: 1e4,
  cml: 1e2,
  cluster: 1,
  anneal: 1e5,
  mcem: 1e5,
  smc: 1e6,
};

/** In response-sweeps. */
export function workOf({ model, method: { name, size } }: Problem): number {
  return name === 'mcmc' ? expectedWork(model, size) : SWEEPS[name] * sweepCost(model.data);
}

/** @param saver Takes the checkpoints of a method that has any. */
export async function solve(
  problem: Problem,
  context: Context,
  saver: Saver | null,
): Promise<ModelFit> {
  const { name } = problem.method;
  if (name === 'mcmc') return sample(problem, context, saver);
  return (await import('./estimate.js')).estimate(name, problem, context);
}

async function sample(
  problem: Problem,
  context: Context,
  saver: Saver | null,
): Promise<SampledFit> {
  const { model, method } = problem;
  const { seed, size, shard, checks, device } = method;
  let chosen = await engineFor(model, method, context);

  const runChains = async (): Promise<[RunSettings, Run]> => {
    const whole = planRun(model, size, chosen);
    const plan = shard ? planShard(whole, shard.index, shard.count) : whole;
    chosen = await withGpusFor(chosen, model, plan, { threads: context.threads, device });
    const { engine, warnings } = chosen;
    const settings: RunSettings = {
      ...problem.settings,
      sampler: model.sampler,
      engine: { name: engine.name, device: engine.device },
      warnings,
      checks,
      shard,
      isMerged: false,
    };
    const start = { state: initialRunState(model, plan), chains: null };
    const checkpointer = await saver?.begin({ data: model.data, settings, ...start });
    return [settings, await sampleOn(engine, model, seed, start, { ...context, checkpointer })];
  };
  const [settings, run] = await runChains().finally(() => chosen.engine.close());
  return conclude(model, settings, run, context, true);
}
