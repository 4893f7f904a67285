/** The options that choose a method, and which of the other options each method takes. */
import { listed } from '../data/phrases.js';
import { ESTIMATOR_NAMES, GENERAL_ESTIMATORS, type EstimatorName } from '../estimators/registry.js';
import { InputError } from '../platform/errors.js';
import { flagOf, oneOf, wholeNumber, type Rules } from '../platform/option-rules.js';

export type Method = 'mcmc' | EstimatorName;

export type Calibrate = 'auto' | 'off';

export interface MethodOptions {
  /** docs/guide/methods.md says which to use when. Default: `mcmc`. */
  readonly method?: Method;
  /** Starting points, for a method that climbs. Each has its own default. */
  readonly starts?: number;
  /** For `em` and `cml`. With `laplace`, the errors of what is summed out take in the parameters' own. Default: `eap`. */
  readonly scores?: 'eap' | 'laplace';
  /** For `smc`. */
  readonly particles?: number;
  /** With `auto`, the key's probabilities give way as far as the model misfits. Default: `auto`. */
  readonly calibrate?: Calibrate;
}

export const METHOD_RULES: Rules<MethodOptions> = {
  method: oneOf(['mcmc', ...ESTIMATOR_NAMES]),
  starts: wholeNumber(1, 4096),
  scores: oneOf(['eap', 'laplace']),
  particles: wholeNumber(1, 2 ** 20),
  calibrate: oneOf(['auto', 'off']),
};

const FOR_CHAINS = [
  ...['sampler', 'chains', 'superchainSize', 'warmup', 'draws', 'thin', 'memory'],
  ...['shard', 'saveWarmup'],
];
const FOR_EXTENDED_MODEL = ['cultures', 'multipleChoice', 'dontKnow'];

/** The options that not every method takes, and the methods that do. */
const TAKERS = new Map<string, readonly Method[]>([
  ['starts', ['em', 'jml', 'mcem', 'variational', 'anneal']],
  ['scores', ['em', 'cml']],
  ['particles', ['smc']],
  ['group', ['mcmc', ...GENERAL_ESTIMATORS, 'cml']],
  // Without priors, there are none to learn.
  ['hierarchical', ['mcmc', 'em', 'mcem', 'anneal']],
  ['covariates', ['mcmc', 'em', 'mcem', 'anneal']],
  ...FOR_EXTENDED_MODEL.map((option): [string, Method[]] => [
    option,
    ['mcmc', ...GENERAL_ESTIMATORS],
  ]),
  ...FOR_CHAINS.map((option) => [option, ['mcmc']] as const),
]);

/** An option that would be passed over must not seem to have had an effect. */
export function refuseOptionsOfOtherMethods(options: MethodOptions): void {
  const { method = 'mcmc' } = options;
  for (const [option, value] of Object.entries(options)) {
    const takers = TAKERS.get(option);
    if (value === undefined || value === false || !takers || takers.includes(method)) continue;

    throw new InputError(
      `${flagOf(option)} is for --method ${listed(takers, 'or')}, not ${method}. Drop it, or change the method.`,
    );
  }
}
