/** Which fits a comparison makes, and the options of each. */
import { nameOf } from '../../findings/compare/names.js';
import { GCM_VARIANTS, isGcmName } from '../../models/gcm/specification.js';
import {
  FIT_RULES,
  type FitOptions,
  type ModelFitOptions,
  type Progress,
} from '../../options/fit.js';
import { READ_OPTION_NAMES } from '../../options/load.js';
import { refuseOptionsOfOtherMethods } from '../../options/method.js';
import { checkAllOptions } from '../../options/rules.js';
import { SAVE_RULES, type SaveOptions } from '../../options/save.js';
import { InputError } from '../../platform/errors.js';
import { flagOf, isListOf, type Rule, type Test } from '../../platform/option-rules.js';
import type { Definition } from '../../definitions/definition.js';
import { chooseDefinition, isBuiltIn, MODEL_NAMES } from '../../definitions/registry.js';
import { MODEL_CHOICE, type ModelChoice } from '../../options/model.js';
import { refuseUntaken, takes } from '../steps/problem.js';

/** An option for a parameter goes to the models that have it. `timeLimit` is shared equally. */
export interface CompareOptions extends Omit<
  FitOptions,
  'model' | 'cultures' | 'method' | 'starts' | 'scores' | 'onProgress' | keyof SaveOptions
> {
  /** Any that `fit` takes. Default: the four GCMs, or `gcm3` alone if `cultures` has several numbers. */
  readonly models?: readonly ModelChoice[];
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
  readonly definition: Definition;
  readonly options: ModelFitOptions;
}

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
    areDifferent((model) =>
      isBuiltIn(model) ? MODEL_NAMES.includes(model as string) : MODEL_CHOICE[0](model),
    ),
    `files, or different models from ${MODEL_NAMES.join(', ')}`,
  ],
  cultures: [
    (value) => areDifferent(isCultures)([value].flat()),
    `${CULTURE_COUNT}, or several different ones`,
  ],
};

/** The options that only some GCMs can take, and what a variant needs for each. */
const NEEDS: Partial<Record<string, 'freeBias' | 'freeDifficulty'>> = {
  biasPrior: 'freeBias',
  difficultyPrior: 'freeDifficulty',
};

function suits(definition: Definition, option: string): boolean {
  const [{ name }, need] = [definition, NEEDS[option]];
  if (need && isGcmName(name)) return GCM_VARIANTS[name][need];
  return takes(definition, option as keyof FitOptions);
}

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

export async function planFits(options: CompareOptions, seed: string): Promise<PlannedFit[]> {
  const counts = [options.cultures].flat();
  const usual = counts.length > 1 ? ['gcm3'] : Object.keys(GCM_VARIANTS);
  const { models = usual, timeLimit, onProgress } = options;
  const definitions = await Promise.all(models.map((model) => chooseDefinition(model)));
  requireComparable(definitions, options);

  const fits = counts.flatMap((cultures, place) =>
    definitions
      .filter((definition) => place === 0 || suits(definition, 'cultures'))
      .map((definition) => ({
        definition,
        cultures: suits(definition, 'cultures') ? cultures : undefined,
      })),
  );
  if (fits.length < 2)
    throw new InputError(
      'That is one fit, with nothing to compare it with. Give two or more --models, or several --cultures, as in 1,2,3.',
    );
  const traits = fits.map(({ definition, cultures = 1 }) => ({
    variant: definition.name,
    cultures,
  }));
  return fits.map(({ definition, cultures }, index) => {
    const name = nameOf(traits[index], traits);
    const taken = Object.entries(options).filter(
      ([option]) => option !== 'models' && suits(definition, option),
    );
    // Priors that were fitted to the responses would flatter a model's evidence, so one is stated.
    const isWeighed = options.method === 'smc' && typeof options.baseRate !== 'number';
    const own: ModelFitOptions = {
      ...Object.fromEntries(taken),
      ...(isWeighed && { baseRatePrior: options.baseRatePrior ?? [1, 1] }),
      cultures,
      seed,
      timeLimit: timeLimit && timeLimit / fits.length,
      onProgress: (progress) => onProgress?.({ ...progress, model: name }),
    };
    refuseUntaken(definition, own);
    return { name, definition, options: own };
  });
}

function requireComparable(definitions: readonly Definition[], options: CompareOptions): void {
  const names = definitions.map(({ name }) => name);
  if (new Set(names).size < names.length)
    throw new InputError(`Two of --models have one name: ${names.join(', ')}. Rename one.`);
  const ofNumbers = definitions.filter(({ responses }) => responses === 'numbers');
  if (ofNumbers.length > 0 && ofNumbers.length < definitions.length)
    throw new InputError(
      `${ofNumbers[0].name} is a model of numbers, and its densities cannot be compared with the chances of labels. Compare models of one kind.`,
    );
  for (const [option, value] of Object.entries(options)) {
    if (value === undefined || value === false) continue;
    if (!definitions.some((definition) => suits(definition, option)))
      throw new InputError(
        `${flagOf(option)} is for a parameter that all of --models ${names.join()} fix or lack. ` +
          'Drop it, or add a model that has it.',
      );
  }
}
