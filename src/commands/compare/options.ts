/** Which fits a comparison makes, and the options of each. */
import { nameOf } from '../../findings/compare/names.js';
import { GCM_VARIANTS, type GcmName } from '../../models/gcm/specification.js';
import { FIT_RULES, type FitOptions, type Progress } from '../../options/fit.js';
import { READ_OPTION_NAMES } from '../../options/load.js';
import { refuseOptionsOfOtherMethods } from '../../options/method.js';
import { checkAllOptions } from '../../options/rules.js';
import { SAVE_RULES, type SaveOptions } from '../../options/save.js';
import { InputError } from '../../platform/errors.js';
import { flagOf, isListOf, type Rule, type Test } from '../../platform/option-rules.js';

/** An option for a parameter goes to the models that have it. `timeLimit` is shared equally. */
export interface CompareOptions extends Omit<
  FitOptions,
  'model' | 'cultures' | 'method' | 'starts' | 'onProgress' | keyof SaveOptions
> {
  /** Default: all four, or `gcm3` alone if `cultures` has several numbers. */
  readonly models?: readonly GcmName[];
  /** Each of `models` is fitted with each of these numbers of cultures. Default: 1. */
  readonly cultures?: number | readonly number[];
  /** `mcmc` ranks by LOO, and `smc` by Bayes factors. Default: `mcmc`, or that of saved runs. */
  readonly method?: 'mcmc' | 'smc';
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

export interface PlannedFit {
  readonly name: string;
  readonly options: FitOptions;
}

const MODEL_NAMES = Object.keys(GCM_VARIANTS) as GcmName[];

const areDifferent =
  (test: Test): Test =>
  (value) =>
    isListOf(test)(value) && new Set(value as unknown[]).size === (value as unknown[]).length;

const [isCultures, CULTURE_COUNT] = FIT_RULES.cultures;

const RULES: Readonly<Record<string, Rule>> = {
  ...Object.fromEntries(Object.entries(FIT_RULES).filter(([name]) => name !== 'model')),
  out: SAVE_RULES.out,
  force: SAVE_RULES.force,
  models: [
    areDifferent((name) => MODEL_NAMES.includes(name as GcmName)),
    `different models from ${MODEL_NAMES.join(', ')}`,
  ],
  cultures: [
    (value) => areDifferent(isCultures)([value].flat()),
    `${CULTURE_COUNT}, or several different ones`,
  ],
};

/** The options that only some models can take, and what a model needs for each. */
const NEEDS = [
  ['biasPrior', 'freeBias'],
  ['difficultyPrior', 'freeDifficulty'],
] as const;

export function checkCompareOptions(options: CompareOptions): void {
  checkAllOptions(options, RULES, READ_OPTION_NAMES);
  refuseIncomparable(options.method ?? 'mcmc');
  refuseOptionsOfOtherMethods(options);
  if (options.force && options.out === undefined)
    throw new InputError("--force is for a saved comparison. Add --out and a folder's name.");
}

/** Only these two give a figure by which models can be compared. */
export function refuseIncomparable(method: string, subject = `--method ${method}`): void {
  if (method === 'mcmc' || method === 'smc') return;
  throw new InputError(
    `${subject} gives no figure to compare models by. Fit by --method mcmc for LOO, or by --method smc for Bayes factors.`,
  );
}

export function planFits(options: CompareOptions, seed: string): PlannedFit[] {
  const counts = [options.cultures].flat();
  const {
    models = counts.length > 1 ? ['gcm3' as const] : MODEL_NAMES,
    timeLimit,
    onProgress,
  } = options;
  const total = models.length * counts.length;
  if (total < 2)
    throw new InputError(
      'That is one fit, with nothing to compare it with. Give two or more --models, or several --cultures, as in 1,2,3.',
    );
  for (const [option, need] of NEEDS) {
    if (options[option] !== undefined && !models.some((model) => GCM_VARIANTS[model][need]))
      throw new InputError(
        `${flagOf(option)} is for a parameter that all of --models ${models.join()} fix. ` +
          'Drop it, or add a model that has it.',
      );
  }

  const fits = counts.flatMap((cultures) => models.map((model) => ({ model, cultures })));
  const traits = fits.map(({ model, cultures = 1 }) => ({ variant: model, cultures }));
  return fits.map((fit, index) => {
    const name = nameOf(traits[index], traits);
    const unfit = NEEDS.filter(([, need]) => !GCM_VARIANTS[fit.model][need]).map(
      ([option]) => option,
    );
    const dropped: readonly string[] = ['models', ...unfit];
    return {
      name,
      options: {
        ...Object.fromEntries(
          Object.entries(options).filter(([option]) => !dropped.includes(option)),
        ),
        ...fit,
        seed,
        timeLimit: timeLimit && timeLimit / total,
        onProgress: (progress) => onProgress?.({ ...progress, model: name }),
      },
    };
  });
}
