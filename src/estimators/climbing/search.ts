/** Runs a method from many starts, over threads. A start depends only on the seed and its number. */
import { counted } from '../../data/phrases.js';
import { constraintsOf } from '../../models/gcm/constraints.js';
import type { GcmModel } from '../../models/gcm/model.js';
import { simdModule } from '../../platform/assets.js';
import { InputError, type Warning } from '../../platform/errors.js';
import type { Service } from '../../platform/threads.js';
import { sweepCost } from '../../sampling/cost.js';
import type { Estimation, EstimatorSetup } from '../estimator.js';
import { requireSimd } from '../simd-only.js';
import type { Climber, ClimberSetup } from './climber.js';
import { LANES } from './kernel.js';
import { Optima } from './optima.js';
import { learnsBaseRate, type Problem } from './problem.js';

export interface ClimbingMethod {
  readonly name: string;
  readonly objectiveName: string;
  readonly problemOf: (model: GcmModel) => Problem;
  readonly service: Service<ClimberSetup, Climber>;
  /** The default number of starts on small data. */
  readonly mostStarts: number;
}

export interface Found {
  readonly problem: Problem;
  /** Where the best start ended. */
  readonly point: Float64Array;
  /** All but the parameters. */
  readonly estimation: Omit<Estimation, 'reals'>;
}

/** The default is halved, down to the fewest, while starts × a sweep's cost is over this. */
const MOST_WORK = 2e6;
const FEWEST_STARTS = 8;

/** How long a thread works before the signal and the deadline are looked at. */
const SLICE_MILLISECONDS = 50;

const BASE_RATE_HELD: Warning = {
  code: 'base-rate-held',
  message:
    'With the base rate learned, every start ran away to a key with one answer for nearly every item, though the responses are mixed. ' +
    'So this fit holds it at ½, as --base-rate 0.5 does. Use --method mcmc to learn it.',
};

export async function search(
  method: ClimbingMethod,
  model: GcmModel,
  setup: EstimatorSetup,
): Promise<Found> {
  const engine = requireSimd(method.name, setup);
  if (constraintsOf(model.specification).order.length > 0)
    throw new InputError(`--method ${method.name} cannot keep to --order. Use --method mcmc.`);
  const starts = setup.starts ?? defaultStarts(method, model);
  const problem = method.problemOf(model);
  const optima = new Optima(model.data);
  const wasCutShort = await runStarts(method, problem, starts, setup, optima);

  if (optima.ranAway && learnsBaseRate(problem) && !wasCutShort) {
    const specification = { ...model.specification, fixedBaseRate: 0.5 };
    const held = await search(method, { ...model, specification }, setup);
    const warnings = [BASE_RATE_HELD, ...held.estimation.warnings];
    return { ...held, estimation: { ...held.estimation, warnings } };
  }

  const { best } = optima;
  return {
    problem,
    point: best.point,
    estimation: {
      engine,
      probabilities: best.probabilityYes,
      meanDeviance: null,
      search: {
        converged: best.converged,
        starts: optima.count,
        iterations: best.iterations,
        objectiveName: method.objectiveName,
        objective: best.objective,
        optima: optima.distinct(),
      },
      filter: null,
      warnings: searchWarnings(method, optima, starts, wasCutShort),
    },
  };
}

function defaultStarts({ mostStarts }: ClimbingMethod, { data }: GcmModel): number {
  let starts = mostStarts;
  while (starts > FEWEST_STARTS && starts * sweepCost(data) > MOST_WORK) starts /= 2;
  return starts;
}

/** @returns Whether the deadline came first. */
async function runStarts(
  { service }: ClimbingMethod,
  problem: Problem,
  starts: number,
  { threads, seed, deadline, signal, onProgress }: EstimatorSetup,
  optima: Optima,
): Promise<boolean> {
  const module = simdModule('climb');
  const shares = Math.min(threads.count, Math.ceil(starts / LANES));
  const everyStart = Array.from({ length: starts }, (_, start) => start);

  const runShare = async (thread: number): Promise<boolean> => {
    const own = everyStart.filter((start) => start % shares === thread);
    const climber = await threads.create(thread, service, { module, problem, seed, starts: own });
    try {
      for (let left = own.length; left > 0;) {
        signal?.throwIfAborted();
        const isLate = performance.now() >= deadline;
        const endings = await (isLate
          ? climber.call('stop')
          : climber.call('advance', SLICE_MILLISECONDS));
        for (const ending of endings) optima.add(ending);
        if (isLate) return true;
        left -= endings.length;
        onProgress?.(optima.count / starts);
      }
      return false;
    } finally {
      climber.release();
    }
  };
  return (await Promise.all(everyStart.slice(0, shares).map(runShare))).includes(true);
}

function searchWarnings(
  { objectiveName }: ClimbingMethod,
  optima: Optima,
  starts: number,
  wasCutShort: boolean,
): Warning[] {
  const warnings = stoppingWarnings(optima, starts, wasCutShort);
  const passedOver = optima.passedOver();
  if (passedOver > 0) {
    warnings.push({
      code: 'constant-key-set-aside',
      message: `${passedOver} of ${counted(starts, 'start')} reached a higher ${objectiveName} with one answer for nearly every item. Such a key can fit well without being the consensus, so it was set aside.`,
    });
  }
  return warnings;
}

/** At most one. It is `not-converged` only if the start that is reported stopped short. */
function stoppingWarnings(optima: Optima, starts: number, wasCutShort: boolean): Warning[] {
  const { best, count, unconverged } = optima;
  const ofAll = `of ${counted(starts, 'start')}`;
  if (wasCutShort) {
    const state = `The time limit came when ${count - unconverged} ${ofAll} had converged`;
    const [code, doubt] = best.converged
      ? ['time-limit', ', so a better optimum may be unseen']
      : ['not-converged', '. The best had not, so the estimates may be off'];
    return [{ code, message: `${state}${doubt}. Raise --time-limit.` }];
  }
  if (unconverged === 0) return [];
  const state = `${unconverged} ${ofAll} stopped short of an optimum`;
  const [code, doubt] = best.converged
    ? [
        'unconverged-starts',
        '. They are counted where they stopped, so there may be fewer distinct optima than are listed.',
      ]
    : ['not-converged', ', the best included, so the estimates may be off. Use --method mcmc.'];
  return [{ code, message: state + doubt }];
}
