/** One data set of the paper's simulation study, and how well GCM3 recovers what made it. */
import { itemId } from '../../src/data/questionnaire.js';
import { runFit } from '../../src/commands/fit.js';
import { NO, YES } from '../../src/data/responses.js';
import type { Chains, SampledFit } from '../../src/findings/fit.js';
import { randomStream, type Random } from '../../src/math/random.js';
import { logit } from '../../src/math/special.js';
import { drawCount, gatherScalar } from '../../src/models/draws.js';
import { UNIT_PARAMETERS, type UnitParameter } from '../../src/models/gcm/constraints.js';
import type { GcmSampler } from '../../src/models/gcm/model.js';
import { variableNamed } from '../../src/models/model.js';
import { drawResponses } from '../oracle/gcm.js';
import type { Condition } from './printed.js';
import { mean, quantile } from './table.js';
import type { FitResult } from '../../src/findings/result.js';

type Truth = Record<UnitParameter | 'key', number[]>;

export interface Replicate {
  /** Of ability, bias and difficulty: the columns of Table 5. */
  readonly recovery: number[][];
  readonly rightKeys: number;
  /** Each item's true difficulty, and the posterior probability of its true key. */
  readonly items: { difficulty: number; probability: number }[];
  readonly fewestEffectiveDraws: number;
}

/** The gaps between neighbouring abilities, and difficulties, by how many there are. */
const SPACING: Record<number, number> = {
  3: 0.25,
  7: 0.16,
  15: 0.069,
  25: 0.04,
  31: 0.03,
  61: 0.016,
};
const BIASES_OF_THREE = [0.5, 0.75, 0.25];

/** 3,000 draws, as the paper kept, from one start. */
const RUN = { chains: 4, superchainSize: 4, warmup: 200, draws: 750, threads: 1, checks: false };

/** The tails of the 95% interval, and of the one that the paper calls 99%. */
const TAILS = [0.025, 0.01];

export async function runReplicate(
  { respondents, items }: Condition,
  seed: string,
  sampler: GcmSampler,
): Promise<Replicate> {
  const random = randomStream(seed, `paper ${respondents} × ${items}`);
  const truth = drawTruth(respondents, items, random);
  const [ability, bias, difficulty] = UNIT_PARAMETERS.map((name) => truth[name].map(logit));
  const data = drawResponses({ ability, bias, difficulty, key: truth.key, baseRate: 0 }, 1, random);
  const options = {
    ...RUN,
    seed,
    sampler,
    calibrate: 'off' as const,
    baseRate: 0.5,
    anchor: itemId((items - 1) / 2),
  };

  const { result, chains } = (await runFit(data, options)) as SampledFit;
  const { items: keys, convergence } = result as FitResult;
  const labels = truth.key.map((label) => String(label));
  return {
    recovery: UNIT_PARAMETERS.map((name) => recoveryOf(chains, name, truth[name])),
    rightKeys: keys.filter(({ answer }, item) => answer === labels[item]).length,
    items: keys.map(({ probabilities }, item) => ({
      difficulty: truth.difficulty[item],
      probability: probabilities[labels[item]],
    })),
    fewestEffectiveDraws: convergence?.minEssBulk ?? NaN,
  };
}

function drawTruth(respondents: number, items: number, random: Random): Truth {
  const spaced = (length: number): number[] =>
    Array.from({ length }, (_, unit) => 0.5 + SPACING[length] * (unit - (length - 1) / 2));
  return {
    ability: spaced(respondents),
    bias: respondents === 3 ? BIASES_OF_THREE : Array.from({ length: respondents }, random),
    difficulty: spaced(items),
    key: Array.from({ length: items }, () => (random() < 0.5 ? YES : NO)),
  };
}

/** The anchored item counts, with no error, as it does among the paper's 728 parameters. */
function recoveryOf({ model, run }: Chains, name: UnitParameter, truths: number[]): number[] {
  const { offset } = variableNamed(model.reals, name);
  const { blocks } = run.sample;
  const draws = new Float64Array(drawCount(blocks) * RUN.chains);
  const misses = TAILS.map(() => 0);
  const errors = truths.map((truth, unit) => {
    gatherScalar(blocks, 'reals', offset + unit, draws);
    draws.sort();
    TAILS.forEach((tail, index) => {
      misses[index] += Number(truth < quantile(draws, tail) || truth > quantile(draws, 1 - tail));
    });
    return Math.abs(run.assessment.summaries.mean[offset + unit] - truth);
  });
  const centre = mean(errors);
  const squares = errors.reduce((sum, error) => sum + (error - centre) ** 2, 0);
  return [centre, Math.sqrt(squares / (errors.length - 1)), ...misses];
}
