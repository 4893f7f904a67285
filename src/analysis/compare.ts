import { pickSeed } from '../math/random.js';
import type { GcmConstraints } from '../models/gcm/constraints.js';
import { GCM_VARIANTS, type GcmName } from '../models/gcm/specification.js';
import { InputError } from '../platform/errors.js';
import {
  checkOptions,
  flagOf,
  isListOf,
  refuseUnknownOptions,
  type Rule,
} from '../platform/option-rules.js';
import { isRun } from '../store/manifest.js';
import { rankByEvidence, refuseIncomparable, type EvidenceComparison } from './compare-evidence.js';
import { candidateOf, rankFits, type Candidate } from './compare-ranking.js';
import type { CompareResult } from './compare-result.js';
import { loadConstraints } from './constraint-options.js';
import { FIT_RULES, type FitOptions, type Progress } from './fit-options.js';
import { fitByEstimator } from './fit-by-estimator.js';
import { fitThen, type Fitted } from './fit.js';
import { isPaths, loadResponses, READ_OPTION_NAMES, type ResponseSource } from './load.js';
import { refuseOptionsOfOtherMethods } from './method-options.js';
import { specify } from './model-options.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import type { SaveOptions } from './save-options.js';
import { loadTruth, scoreKey } from './scoring.js';

/** An option for a parameter goes to the models that have it. `timeLimit` is shared equally. */
export interface CompareOptions extends Omit<
  FitOptions,
  'model' | 'onProgress' | keyof SaveOptions
> {
  /** Two or more. Default: all four. */
  readonly models?: readonly GcmName[];
  readonly onProgress?: (progress: CompareProgress) => void;
}

/** `model` is `null` while the responses are read. */
export type CompareProgress = { readonly model: string | null } & (
  Progress | { readonly phase: 'predicting'; readonly fraction: number }
);

const MODEL_NAMES = Object.keys(GCM_VARIANTS) as GcmName[];

const MODELS: Rule = [
  (value) =>
    isListOf((name) => MODEL_NAMES.includes(name as GcmName), 2)(value) &&
    new Set(value as unknown[]).size === (value as unknown[]).length,
  `two or more different models from ${MODEL_NAMES.join(', ')}`,
];

/** The options that only some models can take, and what a model needs for each. */
const NEEDS = [
  ['biasPrior', 'freeBias'],
  ['difficultyPrior', 'freeDifficulty'],
] as const;

/**
 * Fits several models to the same responses, or takes saved runs of them, and says which to use.
 *
 * @throws InputError for bad responses or options, or an engine that cannot run here.
 */
export async function compare(
  source: ResponseSource,
  options: CompareOptions = {},
): Promise<CompareResult | EvidenceComparison> {
  const began = performance.now();
  checkCompareOptions(options);
  const paths = isPaths(source) ? [source].flat() : [];
  if ((await Promise.all(paths.map(isRun))).includes(true))
    return (await import('./compare-runs.js')).compareRuns(paths, options, began);

  const { models = MODEL_NAMES, onProgress } = options;
  const seed = String(options.seed ?? pickSeed());
  const fits = models.map((model) => ({ ...optionsFor(model, models.length, options), seed }));
  // No fit should run before a later one's options are found wanting.
  fits.forEach(specify);

  onProgress?.({ model: null, phase: 'reading', sweeps: 0, plannedSweeps: 0, fraction: 0 });
  const data = await loadResponses(source, options);
  const constraints = await loadConstraints(widestOf(models), data, options);
  const truth = await loadTruth(data, options, constraints?.known);

  // One fit at a time, so that only one's draws are in memory.
  const candidates: Candidate[] = [];
  const results: FitResult[] = [];
  for (const [index, fitOptions] of fits.entries()) {
    const use = async (fitted: Fitted): Promise<Fitted> => {
      candidates.push(await candidateOf(fitted, options));
      return fitted;
    };
    const own = constraints && constraintsFor(models[index], constraints);
    const { result } = await (options.method === 'smc'
      ? fitByEstimator('smc', data, fitOptions, own)
      : fitThen(data, fitOptions, use, own));
    result.score = truth && scoreKey(result.items, truth);
    results.push(result);
  }

  const ranking = options.method === 'smc' ? rankByEvidence(results) : rankFits(candidates);
  return {
    formatVersion: FORMAT_VERSION,
    seed,
    data: results[0].data,
    ...ranking,
    warnings: [...(truth?.warnings ?? []), ...ranking.warnings],
    seconds: { total: (performance.now() - began) / 1000 },
  };
}

function checkCompareOptions(options: CompareOptions): void {
  const rules = { ...FIT_RULES, models: MODELS };
  checkOptions(options, rules);
  const names = [...Object.keys(rules), ...READ_OPTION_NAMES];
  refuseUnknownOptions(
    options,
    names.filter((name) => name !== 'model'),
  );
  refuseIncomparable(options.method ?? 'mcmc');
  refuseOptionsOfOtherMethods(options);
  const { models = MODEL_NAMES } = options;
  for (const [option, need] of NEEDS) {
    if (options[option] !== undefined && !models.some((model) => GCM_VARIANTS[model][need]))
      throw new InputError(
        `${flagOf(option)} is for a parameter that all of --models ${models.join()} fix. ` +
          'Drop it, or add a model that has it.',
      );
  }
}

/** Those of one of `count` fits, whose responses and true answers have been read already. */
function optionsFor(model: GcmName, count: number, options: CompareOptions): FitOptions {
  const { timeLimit, onProgress } = options;
  const unfit = NEEDS.filter(([, need]) => !GCM_VARIANTS[model][need]).map(([option]) => option);
  const dropped: readonly string[] = ['models', 'truth', ...READ_OPTION_NAMES, ...unfit];
  return {
    ...Object.fromEntries(Object.entries(options).filter(([name]) => !dropped.includes(name))),
    model,
    timeLimit: timeLimit && timeLimit / count,
    onProgress: (progress) => {
      if (progress.phase !== 'reading') onProgress?.({ ...progress, model });
    },
  };
}

/** The variant that frees whatever any of `models` does. */
function widestOf(models: readonly GcmName[]): GcmName {
  const [bias, difficulty] = NEEDS.map(([, need]) =>
    models.some((name) => GCM_VARIANTS[name][need]),
  );
  if (bias) return difficulty ? 'gcm3' : 'gcm2d';
  return difficulty ? 'gcm2g' : 'gcm1';
}

function constraintsFor(model: GcmName, constraints: GcmConstraints): GcmConstraints {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[model];
  return {
    ...constraints,
    bias: freeBias ? constraints.bias : {},
    difficulty: freeDifficulty ? constraints.difficulty : {},
  };
}
