/** Runs the steps of `bench --full`, each in a process of its own and within its share of the time. */
import { InputError, type Warning } from '../../../platform/errors.js';
import { flagOf } from '../../../platform/option-rules.js';
import { runInProcess, type Ending } from '../../../platform/subprocess.js';
import { READ_OPTION_NAMES } from '../../../options/load.js';
import { SHAPE_RULES, type BenchOptions } from '../options.js';
import { wrongResults } from '../check.js';
import type { BenchStep, EngineBench, Measurements } from '../result.js';
import { FULL_PLAN, rehearsalOf, type PlannedStep } from './plan.js';
import { runStep, type StepFigures } from './step.js';

const DEFAULT_SECONDS = 600;

const SHAPING_OPTIONS = ['sizes', 'chains', 'model', 'repeats', 'time', 'memory'] as const;

const STEP_TASK = { module: 'commands/bench/full/step.js', run: runStep };

/** The part of the plan that the options ask for. */
export function stepsFor(source: unknown, options: BenchOptions): readonly PlannedStep[] {
  const given = [
    ...SHAPING_OPTIONS,
    ...(Object.keys(SHAPE_RULES) as (keyof BenchOptions)[]),
    ...READ_OPTION_NAMES,
  ].find((name) => options[name] !== undefined);
  if (source || given)
    throw new InputError(
      `--full has sizes and data of its own. Drop it, or ${given ? flagOf(given) : 'the file'}.`,
    );
  const planned: readonly string[] = [...new Set(FULL_PLAN.map(({ engine }) => engine))];
  const { engines = planned } = options;
  if (!engines.every((engine) => planned.includes(engine)))
    throw new InputError(`With --full, --engines must be a list of ${planned.join(', ')}.`);
  return FULL_PLAN.filter(({ engine }) => engines.includes(engine));
}

export async function runSteps(
  plan: readonly PlannedStep[],
  run: BenchOptions & { readonly seed: string; readonly threads: number },
): Promise<Measurements> {
  const { seed, signal, timeLimit = DEFAULT_SECONDS } = run;
  const deadline = performance.now() + 1000 * timeLimit;
  const engines: EngineBench[] = [];
  const steps: BenchStep[] = [];
  const warnings: Warning[] = [];

  for (let left = [...plan]; left.length > 0;) {
    const { weight, ...planned } = left[0];
    const began = performance.now();
    const limitSeconds = ((deadline - began) / 1000) * (weight / weightOf(left));
    const threads = planned.threads ?? run.threads;
    const device = planned.engine.endsWith('webgpu') ? run.device : undefined;
    const request = { step: planned, seed, threads, device };
    const ending = await runInProcess(STEP_TASK, request, {
      seconds: limitSeconds,
      threads,
      signal,
    });

    const { ranOn, ...figures } = ending.kind === 'done' ? ending.value : ({} as StepFigures);
    if (ranOn && figures.check)
      engines.push({ name: planned.engine, ...ranOn, check: figures.check, timings: [] });
    const engine = engines.find(({ name }) => name === planned.engine);
    const step: BenchStep = {
      ...planned,
      threads,
      device: ranOn?.device ?? engine?.device ?? null,
      ...outcomeOf(ending),
      seconds: (performance.now() - began) / 1000,
      limitSeconds,
      check: figures.check ?? null,
      sweeps: figures.sweeps ?? null,
      fit: figures.fit ?? null,
    };
    if (step.outcome === 'unavailable' && (run.engines ?? run.device))
      throw new InputError(step.message ?? '');
    steps.push(step);
    warnings.push(...warningsOf(step));

    // A speed means nothing without a check.
    const isDropped = step.kind === 'check' && step.check?.passed !== true;
    left = left.slice(1).flatMap((later) => {
      if (later.engine !== step.engine) return later;
      return isDropped ? [] : step.kind === 'check' && ranOn?.software ? rehearsalOf(later) : later;
    });
    run.onProgress?.({
      phase: 'benchmarking',
      fraction: 1 - weightOf(left) / weightOf(plan),
      step,
    });
  }
  return { engines, steps, warnings };
}

function weightOf(steps: readonly PlannedStep[]): number {
  return steps.reduce((sum, { weight }) => sum + weight, 0);
}

function outcomeOf(ending: Ending<unknown>): Pick<BenchStep, 'outcome' | 'message'> {
  switch (ending.kind) {
    case 'done':
      return { outcome: 'done', message: null };
    case 'timed-out':
      return { outcome: 'timed-out', message: `Its time ran out while ${ending.message}.` };
    case 'failed':
      return {
        outcome: ending.name === 'EngineUnavailableError' ? 'unavailable' : 'failed',
        message: ending.message,
      };
  }
}

function warningsOf({ kind, engine, device, outcome, message, check }: BenchStep): Warning[] {
  if (check?.passed === false) return [wrongResults(engine, device ?? '')];
  if (message === null) return [];
  if (outcome === 'unavailable') return [{ code: 'engine-unavailable', message }];
  const rest = kind === 'check' ? ' So the engine was not timed.' : '';
  return [
    {
      code: 'step-unfinished',
      message: `A step of ${engine} (${kind}) has no figures. ${message}${rest}`,
    },
  ];
}
