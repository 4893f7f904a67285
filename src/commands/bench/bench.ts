import type { Responses } from '../../data/responses.js';
import {
  chooseEngine,
  onSeveralGpus,
  type ChosenEngine,
  type EngineChoice,
} from '../../engines/choice.js';
import { ENGINE_NAMES } from '../../engines/registry.js';
import { pickSeed } from '../../math/random.js';
import type { Model } from '../../models/model.js';
import { threadsThatFit } from '../../platform/address-space.js';
import { EngineUnavailableError, InputError, type Warning } from '../../platform/errors.js';
import { processorName } from '../../platform/machine.js';
import { flagOf } from '../../platform/option-rules.js';
import { availableThreads, Threads } from '../../platform/threads.js';
import { READ_OPTION_NAMES, type ResponseSource } from '../../options/load.js';
import { READ_RULES } from '../../data/options.js';
import { pick } from '../../options/rules.js';
import type { Definition } from '../../definitions/definition.js';
import { chooseDefinition } from '../../definitions/registry.js';
import { simulate } from '../simulate/simulate.js';
import { readStudy, refuseUntaken, takes } from '../steps/problem.js';
import { FORMAT_VERSION } from '../../findings/result.js';
import { checkEngine, wrongResults } from './check.js';
import { fastestOf } from './fastest.js';
import { runSteps, stepsFor } from './full/run.js';
import { checkBenchOptions, dimensionsOf, SHAPE_RULES, type BenchOptions } from './options.js';
import type { BenchResult, EngineBench, Measurements, Timing } from './result.js';
import { timeEngine, type Trial } from './timing.js';

/** A row is skipped if the rows before it say that one sweep would take this many times `time`. */
const SLOWEST_SWEEP = 2;
const TOO_SLOW = 'A sweep would take too long. Raise --time.';

const SKILLS = 3;

/**
 * Checks each engine against float64 and an exact posterior, and then times it.
 *
 * @param source Responses to time it on, in place of simulated ones.
 */
export async function bench(
  source?: ResponseSource | null,
  options: BenchOptions = {},
): Promise<BenchResult> {
  checkBenchOptions(options);
  const seed = String(options.seed ?? pickSeed());
  const threads = threadsThatFit(options.threads ?? availableThreads());
  const definition = await chooseDefinition(options.model);
  const measured = options.full
    ? await runSteps(stepsFor(source, options), { ...options, seed, threads })
    : await benchBriefly(source, definition, options, seed, new Threads(threads));
  return {
    formatVersion: FORMAT_VERSION,
    model: definition.name,
    seed,
    processor: processorName(),
    threads,
    ...measured,
    fastest: fastestOf(measured, options),
  };
}

async function benchBriefly(
  source: ResponseSource | null | undefined,
  definition: Definition,
  options: BenchOptions,
  seed: string,
  threads: Threads,
): Promise<Measurements> {
  if (options.timeLimit !== undefined)
    throw new InputError('--time-limit is for --full. Without that, --time sets the length.');
  const { chains: counts = [1, 32, 256, 1024, 4096], repeats = 3, time = 0.5 } = options;
  const { memory, signal } = options;
  const models = await modelsToTime(source, definition, seed, options);

  const choices = options.engines ?? ENGINE_NAMES;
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
        if (!check.passed) warnings.push(wrongResults(name, device));
        engines.push({
          name,
          device,
          software: chosen.isSoftware,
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
  return { engines, steps: null, warnings };
}

async function modelsToTime(
  source: ResponseSource | null | undefined,
  definition: Definition,
  seed: string,
  options: BenchOptions,
): Promise<Model[]> {
  const shape = pick(options, SHAPE_RULES);
  refuseUntaken(definition, shape);
  const modelOn = async (data: Responses, own = shape): Promise<Model> => {
    const request = {
      options: { ...own, ...(takes(definition, 'baseRate') && { baseRate: 0.5 }) },
      constraints: undefined,
      seed,
    };
    return definition.create(data, { specification: await definition.specify(data, request) });
  };
  if (source) {
    if (options.sizes) throw new InputError('--sizes is for simulated data. Drop it, or the file.');
    const reading = pick(options, READ_RULES);
    refuseUntaken(definition, reading);
    const { data } = await readStudy({ source, reading, constraints: {} }, definition);
    return [await modelOn(data)];
  }
  const unused = READ_OPTION_NAMES.find((name) => options[name] !== undefined);
  if (unused)
    throw new InputError(`${flagOf(unused)} says how to read responses. Give a file, or drop it.`);
  const models = (options.sizes ?? ['40x40', '1000x100']).map(async (size) => {
    const [respondents, items] = dimensionsOf(size);
    // Only a model that has no factors to find needs a Q-matrix.
    const needsSkills = takes(definition, 'qMatrix') && !takes(definition, 'factors');
    const own = needsSkills ? { qMatrix: madeUpSkills(items), ...shape } : shape;
    const { model, signal } = options;
    const { responses } = await simulate({ ...own, model, respondents, items, seed, signal });
    return modelOn(responses, own);
  });
  return Promise.all(models);
}

/** A Q-matrix whose items take every set of the skills in turn, the single ones first. */
function madeUpSkills(items: number): number[][] {
  const skills = Math.min(SKILLS, items);
  const sets = [...Array(skills).keys()].map((skill) => 2 ** skill);
  for (let set = 1; set < 2 ** skills; set++) if (!sets.includes(set)) sets.push(set);
  return Array.from({ length: items }, (_, item) =>
    Array.from({ length: skills }, (_, skill) => (sets[item % sets.length] >> skill) & 1),
  );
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
    const setup = { threads, device: isForOthers ? undefined : options.device };
    return await onSeveralGpus(await chooseEngine(choice, Infinity, setup), 1, setup);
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
    noFit: null,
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

function sizeOf({ data }: Model): Pick<Timing, 'respondents' | 'items' | 'responses'> {
  return { respondents: data.respondents.length, items: data.items.length, responses: data.count };
}
