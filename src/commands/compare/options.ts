/** What `compare` takes. */
import { COUNT_NAMES, type CountName } from '../../findings/compare/names.js';
import { FIT_RULES, type FitOptions, type Progress } from '../../options/fit.js';
import { READ_OPTION_NAMES } from '../../options/load.js';
import { refuseOptionsOfOtherMethods } from '../../options/method.js';
import { checkAllOptions } from '../../options/rules.js';
import { SAVE_RULES, type SaveOptions } from '../../options/save.js';
import { InputError } from '../../platform/errors.js';
import { isListOf, type Rule, type Test } from '../../platform/option-rules.js';
import { isBuiltIn, MODEL_NAMES } from '../../definitions/registry.js';
import { MODEL_CHOICE, type ModelChoice } from '../../options/model.js';

/** An option for a parameter goes to the models that have it. `timeLimit` is shared equally. */
export interface CompareOptions extends Omit<
  FitOptions,
  'model' | CountName | 'method' | 'scores' | 'onProgress' | keyof SaveOptions
> {
  /** Any that `fit` takes. Default: the four GCMs, or `gcm3` alone if `cultures` has several numbers. */
  readonly models?: readonly ModelChoice[];
  /** Each of `models` is fitted with each of these numbers of cultures. Default: 1. */
  readonly cultures?: number | readonly number[];
  /** The same for the models that have these. With them, `models` is by default `latent-class`, or `factor`. */
  readonly classes?: number | readonly number[];
  readonly factors?: number | readonly number[];
  /** `mcmc` ranks by LOO, `em` by BIC, and `smc` by Bayes factors. Default: `mcmc`, or that of saved runs. */
  readonly method?: 'mcmc' | 'em' | 'smc';
  /** A folder for the result and its report. */
  readonly out?: string;
  /** Replaces a comparison at `out`. */
  readonly force?: boolean;
  readonly onProgress?: (progress: CompareProgress) => void;
}

/** `model` is `null` while the responses are read. */
export type CompareProgress = { readonly model: string | null } & (
  Progress | { readonly phase: 'predicting'; readonly fraction: number }
);

const areDifferent =
  (test: Test): Test =>
  (value) =>
    isListOf(test)(value) && new Set(value as unknown[]).size === (value as unknown[]).length;

const orSeveral = ([test, expected]: Rule): Rule => [
  (value) => areDifferent(test)([value].flat()),
  `${expected}, or several different ones`,
];

const RULES: Readonly<Record<string, Rule>> = {
  ...Object.fromEntries(Object.entries(FIT_RULES).filter(([name]) => name !== 'model')),
  out: SAVE_RULES.out,
  force: SAVE_RULES.force,
  models: [
    areDifferent((model) =>
      isBuiltIn(model) ? MODEL_NAMES.includes(model as string) : MODEL_CHOICE[0](model),
    ),
    `files, or different models from ${MODEL_NAMES.join(', ')}`,
  ],
  ...Object.fromEntries(COUNT_NAMES.map((name) => [name, orSeveral(FIT_RULES[name])])),
};

export function checkCompareOptions(options: CompareOptions): void {
  checkAllOptions(options, RULES, READ_OPTION_NAMES);
  refuseIncomparable(options.method ?? 'mcmc');
  refuseOptionsOfOtherMethods(options);
  if (options.force && options.out === undefined)
    throw new InputError("--force is for a saved comparison. Add --out and a folder's name.");
}

/** @param hasLikelihood Whether `em` can sum out all of each respondent's variables, and so gives a BIC. */
export function refuseIncomparable(
  method: string,
  hasLikelihood = true,
  subject = `--method ${method}`,
): void {
  if (method === 'mcmc' || method === 'smc' || (method === 'em' && hasLikelihood)) return;
  throw new InputError(
    `${subject} gives no figure to compare models by. Fit by --method mcmc for LOO, by --method smc for Bayes factors, or a test model by --method em for BIC.`,
  );
}
