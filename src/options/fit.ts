import { MEANING_RULES, type ReadOptions } from '../data/options.js';
import { ENGINE_CHOICES, type EngineChoice } from '../engines/choice.js';
import { GCM_SAMPLERS, type GcmSampler } from '../models/gcm/model.js';
import {
  BOOLEAN,
  FUNCTION,
  isPositive,
  oneOf,
  SIGNAL,
  TEXT,
  wholeNumber,
  type Rule,
  type Rules,
} from '../platform/option-rules.js';
import type { Progress } from '../sampling/run.js';
import { CONSTRAINT_RULES, type ConstraintOptions } from './constraints.js';
import { EXTENSION_RULES, type ExtensionOptions } from './extensions.js';
import { FAMILY_RULES, type FamilyOptions } from './families.js';
import { ITEM_RESPONSE_RULES, type ItemResponseOptions } from './item-response.js';
import { METHOD_RULES, type MethodOptions } from './method.js';
import { MODEL_CHOICE, MODEL_RULES, type ModelChoice, type ModelOptions } from './model.js';
import type { SaveOptions } from './save.js';
import { SCORING_RULES, type ScoringOptions } from './truth.js';
import type { GcmName } from '../models/gcm/specification.js';

export type { Progress };

/** What `onProgress` hears first. */
export const READING: Progress = Object.freeze({
  phase: 'reading',
  sweeps: 0,
  plannedSweeps: 0,
  fraction: 0,
});

export interface RunOptions extends MethodOptions {
  /**
   * `uniform` is the 2003 paper's, with a correct key step. `published` has the step as printed,
   * and does not give the posterior where bias is free. Default: `adaptive`.
   */
  readonly sampler?: GcmSampler;
  /** From 1 to 4,096. Default: 256, or fewer for big data on a CPU. */
  readonly chains?: number;
  /** Chains that share a starting point and their tuning. It must divide `chains`. */
  readonly superchainSize?: number;
  /** Sweeps before the first draw. Without `draws`, it grows if it proves too short. Default: 300, or 100 for large, sparse data. */
  readonly warmup?: number;
  /** Kept for each chain. Default: as many as it takes to converge, within a budget. */
  readonly draws?: number;
  /** Sweeps to a kept draw. */
  readonly thin?: number;
  /** Default: a new one, which the result reports. */
  readonly seed?: string | number;
  /** In seconds, for all of the fit, its checks and its saving. A run that it cuts short cannot be repeated exactly. */
  readonly timeLimit?: number;
  /** Megabytes for the draws and their summaries. Draws that don't fit are accumulated. Default: 2,048. */
  readonly memory?: number;
  /** Default: `auto`. An engine that is named runs, or fails; it is never swapped. */
  readonly engine?: EngineChoice;
  /** Part of the name of the GPU to use. */
  readonly device?: string;
  /** It never changes the result. Default: the number of cores. */
  readonly threads?: number;
  /** Whether to run the posterior predictive checks. Default: `true`. */
  readonly checks?: boolean;
  /** Stops the fit, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Ends MCMC as a time limit would, so the fit gives what there is. Other methods run to their end. */
  readonly stop?: AbortSignal;
  readonly onProgress?: (progress: Progress) => void;
}

/** `Choice` is what `model` may be. */
export interface FitOptions<Choice = GcmName>
  extends
    ReadOptions,
    Omit<ModelOptions, 'model'>,
    ExtensionOptions,
    ItemResponseOptions,
    ConstraintOptions,
    FamilyOptions,
    RunOptions,
    SaveOptions,
    ScoringOptions {
  /** One of those that `models` lists, or your own: a file, or a model. Default: `gcm3`. */
  readonly model?: Choice;
}

/** For any model. */
export type ModelFitOptions = FitOptions<ModelChoice>;

const MOST_CHAINS = 4096;
const MOST_SWEEPS = 100_000_000;

export const SEED: Rule = [
  (value) => TEXT[0](value) || Number.isFinite(value),
  'some text or a number',
];

export const RUN_RULES: Rules<RunOptions> = {
  ...METHOD_RULES,
  sampler: oneOf(GCM_SAMPLERS),
  chains: wholeNumber(1, MOST_CHAINS),
  superchainSize: wholeNumber(1, MOST_CHAINS),
  warmup: wholeNumber(0, MOST_SWEEPS),
  draws: wholeNumber(1, MOST_SWEEPS),
  thin: wholeNumber(1, 1_000_000),
  seed: SEED,
  timeLimit: [isPositive, 'a number of seconds above 0'],
  memory: [isPositive, 'a number of megabytes above 0'],
  engine: oneOf(ENGINE_CHOICES),
  device: TEXT,
  threads: wholeNumber(1, 1024),
  checks: BOOLEAN,
  signal: SIGNAL,
  stop: SIGNAL,
  onProgress: FUNCTION,
};

/** Of those that describe the model. */
export const DESCRIBING_RULES = {
  ...MODEL_RULES,
  ...EXTENSION_RULES,
  ...CONSTRAINT_RULES,
  ...FAMILY_RULES,
  ...ITEM_RESPONSE_RULES,
};

/** Each model says which of these it takes. */
export const OWN_OPTION_NAMES: readonly string[] = [
  ...Object.keys({ ...DESCRIBING_RULES, ...MEANING_RULES }).filter((name) => name !== 'model'),
  'sampler',
];

/** Of any fit, saved or not. */
export const FIT_RULES = {
  ...DESCRIBING_RULES,
  model: MODEL_CHOICE,
  ...RUN_RULES,
  ...SCORING_RULES,
};
