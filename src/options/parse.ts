/** A fit's options, checked once and parted into the small values that its steps take. */
import { READ_RULES, type ReadOptions } from '../data/options.js';
import type { Responses } from '../data/responses.js';
import type { EngineChoice } from '../engines/choice.js';
import { pickSeed } from '../math/random.js';
import type { RunRequest } from '../sampling/plan.js';
import { CONSTRAINT_RULES, type ConstraintOptions } from './constraints.js';
import { EXTENSION_RULES, type ExtensionOptions } from './extensions.js';
import type { FamilyOptions } from './families.js';
import { FIT_RULES, type ModelFitOptions, type RunOptions } from './fit.js';
import { ITEM_RESPONSE_RULES, type ItemResponseOptions } from './item-response.js';
import { READ_OPTION_NAMES, type ResponseSource } from './load.js';
import { refuseOptionsOfOtherMethods, type Calibrate, type Method } from './method.js';
import { MODEL_RULES, type ModelOptions } from './model.js';
import { checkAllOptions, pick } from './rules.js';
import {
  checkSaveOptions,
  parseOutput,
  SAVE_RULES,
  shardOf,
  type RunOutput,
  type Shard,
} from './save.js';
import type { ScoringOptions } from './truth.js';

export interface ParsedFit {
  readonly input: Input;
  readonly model: ChosenModel;
  readonly method: ChosenMethod;
  readonly control: Control;
  /** `null` if nothing is to be saved. */
  readonly output: RunOutput | null;
}

/** What to read. */
export interface Input extends ScoringOptions {
  readonly source: ResponseSource;
  readonly reading: ReadOptions;
  /** The responses, if they were read to choose the model. */
  readonly read?: Responses;
  readonly constraints: ConstraintOptions;
  /** What becomes of families that nobody declared. Cultures are another account of shared errors. */
  readonly families?: FamilyOptions & { readonly found: 'merged' | 'noted' | 'unsought' };
}

/** The options that describe the model, but for those that need the responses. */
export type ChosenModel = Pick<
  ModelFitOptions,
  keyof ModelOptions | keyof ExtensionOptions | keyof ItemResponseOptions | 'sampler'
>;

/** How to fit it. */
export interface ChosenMethod extends Pick<
  RunOptions,
  'starts' | 'scores' | 'particles' | 'device'
> {
  readonly name: Method;
  readonly seed: string;
  readonly engine: EngineChoice;
  readonly calibrate: Calibrate;
  /** For MCMC, as are the rest. */
  readonly size: RunRequest;
  readonly shard: Shard | null;
  readonly checks: boolean;
}

/** What the work may take, and who hears of it. */
export type Control = Pick<RunOptions, 'threads' | 'timeLimit' | 'stop' | 'signal' | 'onProgress'>;

/** @throws InputError for an option that is unknown, or bad, or at odds with another. */
export function parseFit(source: ResponseSource, options: ModelFitOptions): ParsedFit {
  checkAllOptions(options, { ...FIT_RULES, ...SAVE_RULES }, READ_OPTION_NAMES);
  refuseOptionsOfOtherMethods(options);
  checkSaveOptions(options);

  const {
    method: name = 'mcmc',
    engine = 'auto',
    checks = true,
    calibrate = 'auto',
    out,
  } = options;
  const { sampler, starts, particles, device, threads, timeLimit, signal, onProgress } = options;
  const { chains, superchainSize, warmup, draws, thin, memory, saveWarmup } = options;
  const size = {
    chains,
    superchainSize,
    warmup,
    draws,
    thin,
    memory,
    saveWarmup,
    timeLimit,
    threads,
  };
  const seed = String(options.seed ?? pickSeed());
  return {
    input: {
      source,
      reading: pick(options, READ_RULES),
      constraints: pick(options, CONSTRAINT_RULES),
      families: {
        family: options.family,
        found: (options.cultures ?? 1) > 1 ? 'unsought' : calibrate === 'auto' ? 'merged' : 'noted',
      },
      truth: options.truth,
    },
    model: {
      ...pick(options, MODEL_RULES),
      ...pick(options, EXTENSION_RULES),
      ...pick(options, ITEM_RESPONSE_RULES),
      sampler,
    },
    method: {
      name,
      seed,
      engine,
      calibrate,
      device,
      starts,
      scores: options.scores,
      particles,
      size,
      shard: shardOf(options),
      checks,
    },
    control: { threads, timeLimit, stop: options.stop, signal, onProgress },
    output: out === undefined ? null : parseOutput(out, source, options),
  };
}
