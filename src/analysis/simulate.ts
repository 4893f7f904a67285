/** Draws true parameters from the priors, and responses from the model. */
import { counted, grouped } from '../data/phrases.js';
import type { ResponseList, Responses } from '../data/responses.js';
import { pickSeed, randomStream, type Random } from '../math/random.js';
import { sigmoid } from '../math/special.js';
import { drawBatches, drawResponses, SIMULATED_LABELS } from '../models/gcm/simulate.js';
import { GCM_VARIANTS, type GcmSpecification, type GcmState } from '../models/gcm/specification.js';
import { InputError, type Warning } from '../platform/errors.js';
import {
  checkOptions,
  FILE_OR_OBJECT,
  FUNCTION,
  isPositive,
  refuseUnknownOptions,
  SIGNAL,
  TEXT,
  wholeNumber,
  type Rules,
} from '../platform/option-rules.js';
import { isSamePath, writeOutputs, type Output } from '../platform/output.js';
import { SEED } from './fit-options.js';
import {
  givenValue,
  settleCount,
  settleIds,
  settleSpecification,
  settleState,
  type Ids,
} from './given-parameters.js';
import { MODEL_RULES, priorWarnings, type ModelOptions } from './model-options.js';
import { loadParameters, type GivenParameters, type LoadedParameters } from './parameters-file.js';
import { FORMAT_VERSION, type FitResult } from './result.js';
import { longTable, truthTable, wideTable } from './simulated-tables.js';

export interface SimulateOptions extends ModelOptions {
  /** Each is required, unless `parameters` lists them. */
  readonly respondents?: number;
  readonly items?: number;
  /** True values to use: given outright, as a result of `fit` or `simulate`, or in a JSON file. */
  readonly parameters?: string | GivenParameters | FitResult | SimulateResult;
  /** The chance that a respondent answers an item. Default: 1. */
  readonly density?: number;
  /** `learn` draws it from its prior. Default: 0.5, or `learn` if `baseRatePrior` is given. */
  readonly baseRate?: 'learn' | number;
  /** A CSV file for the responses: wide, or long when `density` is under 1. `-` is standard output. */
  readonly out?: string;
  /** A CSV file for the true answers. */
  readonly truth?: string;
  /** Default: a new one, which the result reports. */
  readonly seed?: string | number;
  /** Stops the simulation, which then leaves no file and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { phase: 'simulating'; fraction: number }) => void;
}

/** Its parameters are the true ones. Those that the model fixes at ½ are `null`. */
export interface SimulateResult {
  formatVersion: number;
  model: string;
  seed: string;
  data: { respondents: number; items: number; responses: number; labels: string[] };
  /** What was written. */
  files: { out: string | null; layout: 'wide' | 'long' | null; truth: string | null };
  /** The chance with which each item's answer was Yes. */
  baseRate: number;
  items: { id: string; responses: number; answer: string; difficulty: number | null }[];
  respondents: { id: string; responses: number; ability: number; bias: number | null }[];
  warnings: Warning[];
  /** For `fit`. They take memory only once asked for, and are not enumerable, so not in the JSON. */
  readonly responses: Responses;
}

/** Responses so far, in all and for each respondent and item. */
interface Tally {
  responses: number;
  readonly respondents: Uint32Array;
  readonly items: Uint32Array;
}

// Within these, what is written is within the limits of reading too.
const MOST_LINES = 4_000_000;
const MOST_RESPONSES = 100_000_000;

const OTHER_FORMATS = /\.(gz|zip|xlsx?|jsonl?|tsv|parquet)$/i;

const RULES: Rules<SimulateOptions> = {
  ...MODEL_RULES,
  respondents: wholeNumber(1, MOST_LINES),
  items: wholeNumber(1, MOST_LINES),
  density: [(value) => isPositive(value) && value <= 1, 'a number above 0, and at most 1'],
  parameters: FILE_OR_OBJECT,
  out: TEXT,
  truth: TEXT,
  seed: SEED,
  signal: SIGNAL,
  onProgress: FUNCTION,
};

/**
 * Draws data from a model. Memory grows with the respondents and items, not with the responses.
 *
 * @throws InputError for a bad option, or if a file cannot be written.
 */
export async function simulate(options: SimulateOptions): Promise<SimulateResult> {
  checkSimulateOptions(options);
  const { density = 1, out, truth, signal } = options;
  signal?.throwIfAborted();
  const given = await loadParameters(options.parameters ?? {}, signal);
  const { respondents, items } = settleSize(given, options);
  const ids = settleIds(given, { respondents, items });
  const specification = settleSpecification(given, options);
  const seed = String(options.seed ?? pickSeed());
  const state = settleState(given, specification, ids, seed);
  const responseStream = (): Random => randomStream(seed, 'simulated responses');

  const tally: Tally = {
    responses: 0,
    respondents: new Uint32Array(respondents),
    items: new Uint32Array(items),
  };
  const batches = tallied(drawBatches(state, density, responseStream()), tally, options);
  const layout = density < 1 ? 'long' : 'wide';
  const outputs: Output[] = [];
  if (truth !== undefined) outputs.push({ path: truth, pieces: truthTable(state.key, ids) });
  if (out === undefined) await exhaust(batches, signal);
  else
    outputs.push({
      path: out,
      pieces: layout === 'long' ? longTable(batches, ids) : wideTable(batches, ids),
    });
  await writeOutputs(outputs, signal);

  const result: Omit<SimulateResult, 'responses'> = {
    formatVersion: FORMAT_VERSION,
    model: specification.name,
    seed,
    data: { respondents, items, responses: tally.responses, labels: [...SIMULATED_LABELS] },
    files: { out: out ?? null, layout: out === undefined ? null : layout, truth: truth ?? null },
    ...trueParameters(specification, state, given, ids, tally),
    warnings: [...priorWarnings(specification), ...emptyLineWarnings(tally)],
  };
  let responses: Responses | undefined;
  return Object.defineProperty(result, 'responses', {
    get: () => (responses ??= { ...drawResponses(state, density, responseStream()), ...ids }),
  }) as SimulateResult;
}

function settleSize(given: LoadedParameters, options: SimulateOptions): Record<keyof Ids, number> {
  const respondents = settleCount(given, 'respondents', options.respondents);
  const items = settleCount(given, 'items', options.items);
  if (!respondents || !items)
    throw new InputError(
      'Say how much to simulate, with both --respondents and --items, or with lists in --parameters.',
    );
  checkOptions({ respondents, items }, RULES);

  const expected = Math.round(respondents * items * (options.density ?? 1));
  if (expected > MOST_RESPONSES)
    throw new InputError(
      `That would be ${grouped(expected)} responses, and the limit is ${grouped(MOST_RESPONSES)}. ` +
        'Lower --respondents, --items or --density.',
    );
  return { respondents, items };
}

function checkSimulateOptions(options: SimulateOptions): void {
  checkOptions(options, RULES);
  refuseUnknownOptions(options, Object.keys(RULES));
  const { out, truth } = options;
  const misnamed = [out, truth].find((path) => OTHER_FORMATS.test(path ?? ''));
  if (misnamed !== undefined)
    throw new InputError(`${misnamed} would hold plain CSV. Give it a name that ends in .csv.`);
  if (out !== undefined && truth !== undefined && isSamePath(out, truth))
    throw new InputError(`--out and --truth both name ${out}. Give each a file of its own.`);
}

/** Passes the batches on, counting them and reporting progress. */
function* tallied(
  batches: Iterable<ResponseList>,
  tally: Tally,
  { onProgress }: SimulateOptions,
): Generator<ResponseList> {
  const respondents = tally.respondents.length;
  for (const batch of batches) {
    const { respondent, item } = batch;
    for (let index = 0; index < item.length; index++) {
      tally.respondents[respondent[index]]++;
      tally.items[item[index]]++;
    }
    tally.responses += item.length;
    onProgress?.({ phase: 'simulating', fraction: respondent[item.length - 1] / respondents });
    yield batch;
  }
  if (tally.responses === 0)
    throw new InputError('Not one response was drawn. Raise --density, --respondents or --items.');
  onProgress?.({ phase: 'simulating', fraction: 1 });
}

const BATCHES_PER_TURN = 64;

async function exhaust(batches: Iterator<ResponseList>, signal?: AbortSignal): Promise<void> {
  for (let count = 1; !batches.next().done; count++) {
    // Whatever is to abort the signal needs a turn.
    if (count % BATCHES_PER_TURN === 0) await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
  }
}

function trueParameters(
  { name, fixedBaseRate }: GcmSpecification,
  state: GcmState,
  given: GivenParameters,
  ids: Ids,
  tally: Tally,
): Pick<SimulateResult, 'baseRate' | 'items' | 'respondents'> {
  const { freeBias, freeDifficulty } = GCM_VARIANTS[name];
  // A given value would not come back from its logit to the last digit.
  const valueOf = (field: 'ability' | 'bias' | 'difficulty', unit: number): number =>
    givenValue(given[field], unit) ?? sigmoid(state[field][unit]);
  return {
    baseRate: fixedBaseRate ?? sigmoid(state.baseRate),
    items: Array.from(tally.items, (responses, item) => ({
      id: ids.items[item],
      responses,
      answer: SIMULATED_LABELS[state.key[item]],
      difficulty: freeDifficulty ? valueOf('difficulty', item) : null,
    })),
    respondents: Array.from(tally.respondents, (responses, respondent) => ({
      id: ids.respondents[respondent],
      responses,
      ability: valueOf('ability', respondent),
      bias: freeBias ? valueOf('bias', respondent) : null,
    })),
  };
}

function emptyLineWarnings(tally: Tally): Warning[] {
  return (['respondent', 'item'] as const).flatMap((noun) => {
    const { length } = tally[`${noun}s`].filter((responses) => responses === 0);
    const message =
      `${counted(length, noun)} drew no responses, and so cannot appear in a long file. ` +
      'A higher --density makes that rarer.';
    return length === 0 ? [] : [{ code: `empty-${noun}s`, message }];
  });
}
