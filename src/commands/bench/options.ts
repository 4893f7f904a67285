import type { ReadOptions } from '../../data/options.js';
import { ENGINE_CHOICES, type EngineChoice } from '../../engines/choice.js';
import { FIT_RULES, RUN_RULES, type ModelFitOptions, type RunOptions } from '../../options/fit.js';
import { READ_OPTION_NAMES } from '../../options/load.js';
import { MODEL_CHOICE, type ModelChoice } from '../../options/model.js';
import { checkAllOptions } from '../../options/rules.js';
import {
  BOOLEAN,
  FUNCTION,
  isListOf,
  isPositive,
  wholeNumber,
  type Rules,
} from '../../platform/option-rules.js';
import type { BenchProgress } from './result.js';

interface OwnOptions extends Pick<RunOptions, 'memory' | 'device' | 'threads' | 'seed' | 'signal'> {
  /** Respondents × items of simulated data, as in `1000x100`. Default: `40x40` and `1000x100`. */
  readonly sizes?: readonly string[];
  /** Default: 1, 32, 256, 1,024 and 4,096. */
  readonly chains?: readonly number[];
  /** One that is named must run. Default: all that can. */
  readonly engines?: readonly EngineChoice[];
  /** Any that `fit` takes. A GCM's base rate is ½. Default: `gcm3`. */
  readonly model?: ModelChoice;
  /** How many times each speed is measured. Default: 3. */
  readonly repeats?: number;
  /** Seconds for those repeats together; a timed fit may take four times that. Default: 0.5. */
  readonly time?: number;
  /** Measures every figure that the manual gives for an engine, whole fits included. */
  readonly full?: boolean;
  /** Seconds for all the steps of `full` together. Default: 600. */
  readonly timeLimit?: number;
  readonly onProgress?: (progress: BenchProgress) => void;
}

/** What changes the cost of a model's sweep, beside its data. */
type Shape = Pick<ModelFitOptions, 'cultures' | 'hierarchical' | 'classes' | 'factors' | 'qMatrix'>;

export interface BenchOptions extends ReadOptions, OwnOptions, Shape {}

const { cultures, hierarchical, classes, factors, qMatrix } = FIT_RULES;
export const SHAPE_RULES: Rules<Shape> = { cultures, hierarchical, classes, factors, qMatrix };

const SIZE = /^([1-9]\d*)[x×]([1-9]\d*)$/;
const MOST_CELLS = 2e8;

const RULES: Rules<OwnOptions> = {
  sizes: [
    isListOf(isSize),
    `a list such as 40x40,1000x100, of at most ${MOST_CELLS / 1e6} million cells each`,
  ],
  chains: [isListOf(RUN_RULES.chains[0]), `a list, each ${RUN_RULES.chains[1]}`],
  engines: [isListOf(RUN_RULES.engine[0]), `a list of ${ENGINE_CHOICES.join(', ')}`],
  model: MODEL_CHOICE,
  repeats: wholeNumber(1, 1000),
  time: [isPositive, 'a number of seconds above 0'],
  full: BOOLEAN,
  timeLimit: RUN_RULES.timeLimit,
  memory: RUN_RULES.memory,
  device: RUN_RULES.device,
  threads: RUN_RULES.threads,
  seed: RUN_RULES.seed,
  signal: RUN_RULES.signal,
  onProgress: FUNCTION,
};

export function checkBenchOptions(options: BenchOptions): void {
  checkAllOptions(options, { ...RULES, ...SHAPE_RULES }, READ_OPTION_NAMES);
}

export function dimensionsOf(size: string): number[] {
  return SIZE.exec(size)?.slice(1).map(Number) ?? [];
}

function isSize(size: unknown): boolean {
  const [respondents, items] = typeof size === 'string' ? dimensionsOf(size) : [];
  return respondents * items <= MOST_CELLS;
}
