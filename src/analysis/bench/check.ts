/** A speed means nothing unless the engine is right, on this very device. */
import { readResponses } from '../../data/read.js';
import { compareWithFloat64 } from '../../engines/compare-with-float64.js';
import type { Engine, Probe } from '../../engines/engine.js';
import { randomStream } from '../../math/random.js';
import { readTextAsset, assetPath } from '../../platform/assets.js';
import { variableNamed } from '../../models/model.js';
import { createGcmModel } from '../../models/gcm/model.js';
import { drawResponses, drawState } from '../../models/gcm/simulate.js';
import type { GcmSpecification } from '../../models/gcm/specification.js';
import { createJob } from '../../sampling/job.js';
import { planRun } from '../../sampling/plan.js';
import { runChains, type RunContext } from '../../sampling/run.js';
import { estimatesOf, figure } from '../findings/estimates.js';
import { specify } from '../options/model.js';
import type { EngineCheck } from './result.js';

/** Checks always use this seed, so that an engine passes or fails for its own reasons. */
const SEED = 'check';

/** Some hundred float32 roundings of logarithms of up to 1,000. */
const LIKELIHOOD_TOLERANCE = 0.002;

/** A mean may be this many of its Monte Carlo errors from the exact one, which has its own. */
const POSTERIOR_TOLERANCE = { errors: 5, reference: 0.003 };

const POSTERIOR_RUN = { chains: 64, warmup: 150, draws: 300 };

export async function checkEngine(engine: Engine, context: RunContext): Promise<EngineCheck> {
  const likelihoodError = Math.max(
    await largestLikelihoodError(engine, specify({ model: 'gcm3' })),
    await largestLikelihoodError(engine, specify({ model: 'gcm2d' })),
  );
  const { error, isWithinTolerance } = await compareWithExactPosterior(engine, context);
  return {
    passed: likelihoodError < LIKELIHOOD_TOLERANCE && isWithinTolerance,
    likelihoodError: figure(likelihoodError),
    posteriorError: figure(error),
  };
}

/** The sizes fit no lane or workgroup, and a column is long enough to be split. */
async function largestLikelihoodError(
  engine: Engine,
  specification: GcmSpecification,
): Promise<number> {
  const random = randomStream(SEED, 'probes');
  const draw = (): Probe['current'] => {
    const { ability, bias, difficulty, key, baseRate } = drawState(specification, 701, 13, random);
    return {
      ability: Float32Array.from(ability),
      bias: Float32Array.from(bias),
      difficulty: Float32Array.from(difficulty),
      key,
      baseRate: Math.fround(baseRate),
    };
  };
  const probes = Array.from({ length: 5 }, () => ({ current: draw(), proposed: draw() }));
  const data = drawResponses(probes[0].current, 0.9, random);
  const comparisons = await compareWithFloat64(engine, createGcmModel(data, specification), probes);
  return comparisons.reduce(
    (largest, { actual, expected }) => Math.max(largest, Math.abs(actual - expected)),
    0,
  );
}

type ExactCase = { flags: string; baseRate: number } & Record<
  'ability' | 'bias' | 'difficulty',
  number[]
>;

/** With a learned base rate, `gcm3` takes every step of a sweep. */
async function compareWithExactPosterior(
  engine: Engine,
  context: RunContext,
): Promise<{ error: number; isWithinTolerance: boolean }> {
  const cases = JSON.parse(readTextAsset('examples/medical-exact.json')) as ExactCase[];
  const exact = cases.filter(({ flags }) => flags === '--model gcm3')[0];
  const model = createGcmModel(
    await readResponses(assetPath('examples/medical.csv')),
    specify({ model: 'gcm3' }),
  );

  const plan = planRun(model, POSTERIOR_RUN, { isHardwareGpu: false, speed: 1 });
  const chains = await engine.start(createJob(model, SEED, plan));
  const { assessment } = await runChains(model, chains, plan, context).finally(() =>
    chains.close(),
  );

  const comparisons = (['ability', 'bias', 'difficulty', 'baseRate'] as const).flatMap((name) =>
    estimatesOf(variableNamed(model.reals, name), assessment.summaries).map(
      ({ mean, mcse }, unit) => ({
        error: Math.abs(mean - [exact[name]].flat()[unit]),
        tolerance: POSTERIOR_TOLERANCE.errors * (mcse ?? 0) + POSTERIOR_TOLERANCE.reference,
      }),
    ),
  );
  return {
    error: Math.max(...comparisons.map(({ error }) => error)),
    isWithinTolerance: comparisons.every(({ error, tolerance }) => error < tolerance),
  };
}
