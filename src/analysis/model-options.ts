/** The options that say which model is meant, for `fit` and `simulate` alike. */
import {
  massBeyondBound,
  LOGIT_BOUND,
  UNIFORM_PRIOR,
  type BetaPrior,
} from '../models/beta-prior.js';
import { GCM_VARIANTS, type GcmName, type GcmSpecification } from '../models/gcm/specification.js';
import { InputError, type Warning } from '../platform/errors.js';
import {
  flagOf,
  isListOf,
  isPositive,
  oneOf,
  type Rule,
  type Rules,
} from '../platform/option-rules.js';

/** α and β. The default, `[1, 1]`, is uniform. */
type BetaShapes = readonly [number, number];

export interface ModelOptions {
  /** The suffix is the parameter fixed at ½: bias in `gcm2g`, difficulty in `gcm2d`, both in `gcm1`. Default: `gcm3`. */
  readonly model?: GcmName;
  /** The share of items whose answer is Yes. Default: `learn`. */
  readonly baseRate?: 'learn' | number;
  readonly baseRatePrior?: BetaShapes;
  readonly abilityPrior?: BetaShapes;
  readonly biasPrior?: BetaShapes;
  readonly difficultyPrior?: BetaShapes;
}

// Beyond these, float32 can no longer tell a good proposal from a bad one.
const SMALLEST_SHAPE = 0.001;
const LARGEST_SHAPE = 100_000;
const SMALLEST_BASE_RATE = 1e-6;

const BETA_SHAPES: Rule = [
  isListOf((shape) => isPositive(shape) && shape >= SMALLEST_SHAPE && shape <= LARGEST_SHAPE, 2, 2),
  `two numbers from ${SMALLEST_SHAPE} to ${LARGEST_SHAPE}, such as 2,2`,
];

export const MODEL_RULES: Rules<ModelOptions> = {
  model: oneOf(Object.keys(GCM_VARIANTS)),
  baseRate: [
    (value) =>
      value === 'learn' || (isPositive(value) && Math.min(value, 1 - value) >= SMALLEST_BASE_RATE),
    '"learn" or a number between 0 and 1',
  ],
  baseRatePrior: BETA_SHAPES,
  abilityPrior: BETA_SHAPES,
  biasPrior: BETA_SHAPES,
  difficultyPrior: BETA_SHAPES,
};

export function specify(options: ModelOptions): GcmSpecification {
  const { model: name = 'gcm3', baseRate = 'learn' } = options;
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  const priorOf = (
    parameter: 'ability' | 'bias' | 'difficulty' | 'baseRate',
    fixedBy: string | false,
  ): BetaPrior => {
    const shapes = options[`${parameter}Prior`];
    if (shapes === undefined) return UNIFORM_PRIOR;
    if (fixedBy)
      throw new InputError(
        `${flagOf(parameter)}-prior is a prior for what ${fixedBy} fixes. Drop one of them.`,
      );
    return { alpha: shapes[0], beta: shapes[1] };
  };
  return {
    name,
    fixedBaseRate: baseRate === 'learn' ? null : baseRate,
    priors: {
      ability: priorOf('ability', false),
      bias: priorOf('bias', !freeBias && `--model ${name}`),
      difficulty: priorOf('difficulty', !freeDifficulty && `--model ${name}`),
      baseRate: priorOf('baseRate', baseRate !== 'learn' && `--base-rate ${baseRate}`),
    },
  };
}

/** Less than this much of a prior cannot show in three decimals. */
const NEGLIGIBLE_MASS = 0.001;

export function priorWarnings({ priors }: GcmSpecification): Warning[] {
  return Object.entries<BetaPrior>({ ...priors })
    .filter(([, prior]) => massBeyondBound(prior) > NEGLIGIBLE_MASS)
    .map(([parameter, prior]) => ({
      code: 'prior-beyond-bound',
      message:
        `${flagOf(parameter)}-prior ${prior.alpha},${prior.beta} puts ${(100 * massBeyondBound(prior)).toFixed(1)}% of its mass ` +
        `within ${Math.exp(-LOGIT_BOUND).toExponential(0)} of 0 or 1, where the sampler does not go. ` +
        'The results are for the prior without that part; use shapes of 0.5 or more to avoid this.',
    }));
}
