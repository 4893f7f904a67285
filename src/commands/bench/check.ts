/** A speed means nothing unless the engine is right, on this very device. */
import { readResponses } from '../../data/read.js';
import { compareWithFloat64, type Comparison } from '../../engines/compare-with-float64.js';
import type { Engine } from '../../engines/engine.js';
import { drawNormal, randomStream } from '../../math/random.js';
import { readTextAsset, assetPath } from '../../platform/assets.js';
import type { Warning } from '../../platform/errors.js';
import { variableNamed } from '../../models/model.js';
import { createGcmModel } from '../../models/gcm/model.js';
import type { GcmSpecification } from '../../models/gcm/specification.js';
import { createJob } from '../../sampling/job.js';
import { planRun } from '../../sampling/plan.js';
import { runChains, type RunContext } from '../../sampling/run.js';
import { estimatesOf, figure } from '../../findings/estimates.js';
import { specify } from '../../options/model.js';
import type { Figure } from '../../findings/result.js';
import type { EngineCheck } from './result.js';
import { simulateGcm, type Simulated } from './simulated.js';
import type { Estimate } from '../../findings/result.js';

/** Checks always use this seed, so that an engine passes or fails for its own reasons. */
const SEED = 'check';

/** Some hundred float32 roundings of logarithms of up to 1,000. */
const LIKELIHOOD_TOLERANCE = 0.002;

/** An error of this much in a log acceptance ratio changes one decision in a hundred, at most. */
const RATIO_TOLERANCE = 0.01;
/** On the logit scale: several times what a chain would propose for an item with so many responses. */
const LONG_COLUMN_STEP = 0.03;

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

/** Float32 loses most in the sum down a long column, of which a ratio is a small difference. */
export async function checkLongColumns(
  engine: Engine,
  respondents: number,
  items: number,
): Promise<{ passed: boolean; error: Figure }> {
  const specification = specify({ model: 'gcm3' });
  const random = randomStream(SEED, 'long columns');
  const truth = simulateGcm(specification, respondents, items, random);
  const current = truth.state();
  const moved = (logits: ArrayLike<number>): Float32Array =>
    Float32Array.from(logits, (logit) => logit + LONG_COLUMN_STEP * drawNormal(random));
  const { ability, bias, difficulty } = current;
  const proposed = { ability: moved(ability), bias: moved(bias), difficulty: moved(difficulty) };
  const model = createGcmModel(truth.responses(), specification);
  const comparisons = await compareWithFloat64(engine, model, [{ current, proposed }]);
  const error = largestError(comparisons.filter(({ what }) => what.endsWith('Ratio')));
  return { passed: error < RATIO_TOLERANCE, error: figure(error) };
}

export function wrongResults(engine: string, device: string): Warning {
  return {
    code: 'check-failed',
    message: `${engine} gives wrong results on ${device}, and was not timed. Use another engine.`,
  };
}

/** The sizes fit no lane or workgroup, and a column is long enough to be split. */
async function largestLikelihoodError(
  engine: Engine,
  specification: GcmSpecification,
): Promise<number> {
  const random = randomStream(SEED, 'probes');
  const draw = (): Simulated => simulateGcm(specification, 701, 13, random);
  const truths = Array.from({ length: 5 }, draw);
  const probes = truths.map((truth) => ({ current: truth.state(), proposed: draw().state() }));
  const data = truths[0].responses(0.9);
  return largestError(
    await compareWithFloat64(engine, createGcmModel(data, specification), probes),
  );
}

function largestError(comparisons: readonly Comparison[]): number {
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

  const plan = planRun(model, POSTERIOR_RUN, { isLargeGpu: false, speed: 1 });
  const chains = await engine.start(createJob(model, SEED, plan));
  const run = await runChains(model, chains, plan, context).finally(() => chains.close());
  const { reals } = estimatesOf(model, run);

  const comparisons = (['ability', 'bias', 'difficulty', 'baseRate'] as const).flatMap((name) =>
    [exact[name]].flat().map((value, unit) => {
      const { mean, mcse } = reals[variableNamed(model.reals, name).offset + unit] as Estimate;
      return {
        error: Math.abs(mean - value),
        tolerance: POSTERIOR_TOLERANCE.errors * (mcse ?? 0) + POSTERIOR_TOLERANCE.reference,
      };
    }),
  );
  return {
    error: Math.max(...comparisons.map(({ error }) => error)),
    isWithinTolerance: comparisons.every(({ error, tolerance }) => error < tolerance),
  };
}
