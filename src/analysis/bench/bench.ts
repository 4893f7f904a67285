import type { ReadOptions } from '../../data/options.js';
import type { Responses } from '../../data/responses.js';
import {
  chooseEngine,
  ENGINE_CHOICES,
  type ChosenEngine,
  type EngineChoice,
} from '../../engines/choice.js';
import { ENGINE_NAMES } from '../../engines/registry.js';
import { pickSeed, randomStream } from '../../math/random.js';
import { createGcmModel, type GcmModel } from '../../models/gcm/model.js';
import { drawResponses, drawState } from '../../models/gcm/simulate.js';
import type { GcmName, GcmSpecification } from '../../models/gcm/specification.js';
import { EngineUnavailableError, InputError, type Warning } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import {
  checkOptions,
  flagOf,
  FUNCTION,
  isListOf,
  isPositive,
  refuseUnknownOptions,
  wholeNumber,
  type Rules,
} from '../../platform/option-rules.js';
import { availableThreads, Threads } from '../../platform/threads.js';
import { RUN_RULES, type RunOptions } from '../options/fit.js';
import { refuseExtensions } from '../extended/options.js';
import { loadResponses, READ_OPTION_NAMES, type ResponseSource } from '../load.js';
import { MODEL_RULES, specify } from '../options/model.js';
import { FORMAT_VERSION } from '../result.js';
import { checkEngine } from './check.js';
import type { BenchResult, EngineBench, Timing } from './result.js';
import { timeEngine, type Trial } from './timing.js';

interface OwnOptions extends Pick<RunOptions, 'memory' | 'device' | 'threads' | 'seed' | 'signal'> {
  /** Respondents × items of simulated data, as in `1000x100`. Default: `40x40` and `1000x100`. */
  readonly sizes?: readonly string[];
  /** Default: 1, 32, 256, 1,024 and 4,096. */
  readonly chains?: readonly number[];
  /** One that is named must run. Default: all that can. */
  readonly engines?: readonly EngineChoice[];
  /** Its base rate is ½. Default: `gcm3`. */
  readonly model?: GcmName;
  /** How many times each speed is measured. Default: 3. */
  readonly repeats?: number;
  /** Seconds for those repeats together; a timed fit may take four times that. Default: 0.5. */
  readonly time?: number;
  readonly onProgress?: (progress: { phase: 'benchmarking'; fraction: number }) => void;
}

export interface BenchOptions extends ReadOptions, OwnOptions {}

const SIZE = /^([1-9]\d*)[x×]([1-9]\d*)$/;
const MOST_CELLS = 2e8;

/** A row is skipped if the rows before it say that one sweep would take this many times `time`. */
const SLOWEST_SWEEP = 2;
const TOO_SLOW = 'A sweep would take too long. Raise --time.';

const RULES: Rules<OwnOptions> = {
  sizes: [
    isListOf(isSize),
    `a list such as 40x40,1000x100, of at most ${MOST_CELLS / 1e6} million cells each`,
  ],
  chains: [isListOf(RUN_RULES.chains[0]), `a list, each ${RUN_RULES.chains[1]}`],
  engines: [isListOf(RUN_RULES.engine[0]), `a list of ${ENGINE_CHOICES.join(', ')}`],
  model: MODEL_RULES.model,
  repeats: wholeNumber(1, 1000),
  time: [isPositive, 'a number of seconds above 0'],
  memory: RUN_RULES.memory,
  device: RUN_RULES.device,
  threads: RUN_RULES.threads,
  seed: RUN_RULES.seed,
  signal: RUN_RULES.signal,
  onProgress: FUNCTION,
};

function dimensionsOf(size: string): number[] {
  return SIZE.exec(size)?.slice(1).map(Number) ?? [];
}

function isSize(size: unknown): boolean {
  const [respondents, items] = typeof size === 'string' ? dimensionsOf(size) : [];
  return respondents * items <= MOST_CELLS;
}

/**
 * Checks each engine against float64 and an exact posterior, and then times it.
 *
 * @param source Responses to time it on, in place of simulated ones.
 */
export async function bench(
  source?: ResponseSource | null,
  options: BenchOptions = {},
): Promise<BenchResult> {
  checkOptions(options, RULES);
  refuseUnknownOptions(options, [...Object.keys(RULES), ...READ_OPTION_NAMES]);
  const { chains: counts = [1, 32, 256, 1024, 4096], repeats = 3, time = 0.5 } = options;
  const { memory, signal } = options;
  const seed = String(options.seed ?? pickSeed());
  const specification = specify({ model: options.model, baseRate: 0.5 });
  const models = (await dataSets(source, specification, seed, options)).map((data) =>
    createGcmModel(data, specification),
  );

  const choices = options.engines ?? ENGINE_NAMES;
  const threads = new Threads(options.threads ?? availableThreads());
  const context = { threads, deadline: Infinity, signal };
  const engines: EngineBench[] = [];
  const warnings: Warning[] = [];
  try {
    // What was named must run. The later engines are tried now, so that a refusal wastes no timings.
    if (options.engines ?? options.device) {
      for (const choice of choices.slice(1))
        await (await openOrWarn(choice, threads, options, warnings))?.engine.close();
    }
    for (const [index, choice] of choices.entries()) {
      const chosen = await openOrWarn(choice, threads, options, warnings);
      if (chosen === null) continue;
      const { name, device } = chosen.engine;
      try {
        const check = await checkEngine(chosen.engine, context);
        const timings: Timing[] = [];
        for (const model of check.passed ? models : []) {
          for (const chains of counts) {
            options.onProgress?.({
              phase: 'benchmarking',
              fraction: (index + timings.length / (models.length * counts.length)) / choices.length,
            });
            timings.push(
              await timeOrSkip(
                { chosen, model, chains, seed, repeats, seconds: time, memory, context },
                timings,
              ),
            );
          }
        }
        if (!check.passed)
          warnings.push({
            code: 'check-failed',
            message: `${name} gives wrong results on ${device}, and was not timed. Use another engine.`,
          });
        engines.push({
          name,
          device,
          software: name.endsWith('webgpu') && !chosen.isHardwareGpu,
          check,
          timings,
        });
      } finally {
        await chosen.engine.close();
      }
    }
  } finally {
    await threads.close();
  }
  return {
    formatVersion: FORMAT_VERSION,
    model: specification.name,
    seed,
    processor: processorName(),
    threads: threads.count,
    engines,
    warnings,
  };
}

async function dataSets(
  source: ResponseSource | null | undefined,
  specification: GcmSpecification,
  seed: string,
  options: BenchOptions,
): Promise<Responses[]> {
  if (source) {
    if (options.sizes) throw new InputError('--sizes is for simulated data. Drop it, or the file.');
    const data = await loadResponses(source, options);
    refuseExtensions(data, 'bench', "It times the paper's model, on yes/no responses.");
    return [data];
  }
  const unused = READ_OPTION_NAMES.find((name) => options[name] !== undefined);
  if (unused)
    throw new InputError(`${flagOf(unused)} says how to read responses. Give a file, or drop it.`);
  return (options.sizes ?? ['40x40', '1000x100']).map((size) => {
    const [respondents, items] = dimensionsOf(size);
    const random = randomStream(seed, `simulation ${respondents} ${items}`);
    return drawResponses(drawState(specification, respondents, items, random), 1, random);
  });
}

async function openOrWarn(
  choice: EngineChoice,
  threads: Threads,
  options: BenchOptions,
  warnings: Warning[],
): Promise<ChosenEngine | null> {
  // Beside a GPU engine, --device is for that one. With none, it is refused as `fit` refuses it.
  const isOnCpu = (each: EngineChoice): boolean =>
    ['simd', 'gpujs:webasm', 'gpujs:cpu'].includes(each);
  const isForOthers = isOnCpu(choice) && !options.engines?.every(isOnCpu);
  try {
    return await chooseEngine(choice, Infinity, {
      threads,
      device: isForOthers ? undefined : options.device,
    });
  } catch (error) {
    if (!(error instanceof EngineUnavailableError) || options.engines || options.device)
      throw error;
    warnings.push({ code: 'engine-unavailable', message: error.message });
    return null;
  }
}

async function timeOrSkip(trial: Trial, earlier: readonly Timing[]): Promise<Timing> {
  const { model, chains } = trial;
  const row = { ...sizeOf(model), chains };
  const skip = (skipped: string): Timing => ({
    ...row,
    skipped,
    startSeconds: null,
    responseSweepsPerSecond: null,
    peakMegabytes: null,
    fit: null,
  });

  const alike = earlier.filter(
    ({ respondents, items }) => respondents === row.respondents && items === row.items,
  );
  if (alike.some((timing) => needsOver(SLOWEST_SWEEP * trial.seconds, chains, timing)))
    return skip(TOO_SLOW);

  await trial.context.threads.discard(Infinity);
  try {
    return { ...row, skipped: null, ...(await timeEngine(trial)) };
  } catch (error) {
    if (error instanceof InputError) return skip(error.message);
    throw error;
  }
}

/** Whether a timing on the same data shows that a sweep of `chains` takes longer than `seconds`. */
function needsOver(seconds: number, chains: number, guide: Timing): boolean {
  if (guide.chains > chains) return false;
  if (guide.responseSweepsPerSecond === null) return guide.skipped === TOO_SLOW;
  // Speed grows with the chains, so it carries over only to a row with nearly as few.
  const charged = chains <= 4 * guide.chains ? chains : guide.chains;
  return (guide.responses * charged) / guide.responseSweepsPerSecond > seconds;
}

function sizeOf({ data }: GcmModel): Pick<Timing, 'respondents' | 'items' | 'responses'> {
  return { respondents: data.respondents.length, items: data.items.length, responses: data.count };
}
