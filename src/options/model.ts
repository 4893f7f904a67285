/** The options that say which model is meant, for `fit` and `simulate` alike. */
import {
  massBeyondBound,
  LOGIT_BOUND,
  UNIFORM_PRIOR,
  type BetaPrior,
} from '../models/beta-prior.js';
import { constraintsOf, UNIT_PARAMETERS } from '../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmName, type GcmSpecification } from '../models/gcm/specification.js';
import { InputError, type Warning } from '../platform/errors.js';
import {
  checkOptions,
  flagOf,
  isListOf,
  isPositive,
  isObject,
  oneOf,
  TEXT,
  type Rule,
  type Rules,
} from '../platform/option-rules.js';
import type { UserModel } from '../model/public.js';

/** α and β. The default, `[1, 1]`, is uniform. */
export type BetaShapes = readonly [number, number];

/** A built-in model's name, a file whose default export is a model, or a model. */
export type ModelChoice = string | UserModel;

export const MODEL_CHOICE: Rule = [
  (value) => TEXT[0](value) || isObject(value),
  "a model's name, a file, or a model made with condorcet-mcmc/model",
];

export interface ModelOptions {
  /** The suffix is the parameter fixed at ½: bias in `gcm2g`, difficulty in `gcm2d`, both in `gcm1`. Default: `gcm3`. */
  readonly model?: GcmName;
  /** The share of items whose answer is Yes. Default: `learn`. */
  readonly baseRate?: 'learn' | number;
  readonly baseRatePrior?: BetaShapes;
  readonly abilityPrior?: BetaShapes;
  readonly biasPrior?: BetaShapes;
  /** For `rasch`, a normal prior's mean and standard deviation. */
  readonly difficultyPrior?: BetaShapes;
}

// Beyond these, float32 can no longer tell a good proposal from a bad one.
const SMALLEST_SHAPE = 0.001;
const LARGEST_SHAPE = 100_000;
const SMALLEST_PROBABILITY = 1e-6;

export const BETA_SHAPES: Rule = [
  isListOf((shape) => isPositive(shape) && shape >= SMALLEST_SHAPE && shape <= LARGEST_SHAPE, 2, 2),
  `two numbers from ${SMALLEST_SHAPE} to ${LARGEST_SHAPE}, such as 2,2`,
];

export const PROBABILITY: Rule = [
  (value) =>
    isPositive(value) && value >= SMALLEST_PROBABILITY && value <= 1 - SMALLEST_PROBABILITY,
  `a number from ${SMALLEST_PROBABILITY} to ${1 - SMALLEST_PROBABILITY}`,
];

export const MODEL_RULES: Rules<ModelOptions> = {
  model: oneOf(Object.keys(GCM_VARIANTS)),
  baseRate: [(value) => value === 'learn' || PROBABILITY[0](value), `"learn" or ${PROBABILITY[1]}`],
  baseRatePrior: BETA_SHAPES,
  abilityPrior: BETA_SHAPES,
  biasPrior: BETA_SHAPES,
  // What the two numbers may be depends on the model.
  difficultyPrior: [isListOf(Number.isFinite, 2, 2), 'two numbers, such as 2,2'],
};

export function specify(options: ModelOptions): GcmSpecification {
  checkOptions(options, { difficultyPrior: BETA_SHAPES });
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

export function priorWarnings(specification: GcmSpecification): Warning[] {
  const constraints = constraintsOf(specification);
  const common = Object.entries<BetaPrior>({ ...specification.priors }).map(
    ([parameter, prior]) => ({ prior, name: `${flagOf(parameter)}-prior` }),
  );
  const own = UNIT_PARAMETERS.flatMap((parameter) => {
    const priors = Object.values(constraints[parameter]).filter(
      (prior) => typeof prior === 'object',
    );
    if (priors.length === 0) return [];
    const prior = priors.reduce((worst, next) =>
      massBeyondBound(next) > massBeyondBound(worst) ? next : worst,
    );
    return { prior, name: `In --priors, the ${parameter} prior` };
  });
  return [...common, ...own]
    .filter(({ prior }) => massBeyondBound(prior) > NEGLIGIBLE_MASS)
    .map(({ prior, name }) => ({
      code: 'prior-beyond-bound',
      message:
        `${name} ${prior.alpha},${prior.beta} puts ${(100 * massBeyondBound(prior)).toFixed(1)}% of its mass ` +
        `within ${Math.exp(-LOGIT_BOUND).toExponential(0)} of 0 or 1, where the sampler does not go. ` +
        'The results are for the prior without that part; use shapes of 0.5 or more to avoid this.',
    }));
}
