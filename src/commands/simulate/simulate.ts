/** Draws true parameters from the priors, and responses from the model. */
import { groupsFromList } from '../../data/groups.js';
import { MEANING_RULES } from '../../data/options.js';
import { grouped, quote } from '../../data/phrases.js';
import { drawBatches, drawList } from '../../data/questionnaire.js';
import {
  createResponses,
  MOST_LABELS,
  type ResponseList,
  type Responses,
} from '../../data/responses.js';
import { valueKey } from '../../data/values.js';
import { FORMAT_VERSION, type FitResult } from '../../findings/result.js';
import { pickSeed, randomStream, type Random } from '../../math/random.js';
import { EXTENSION_RULES } from '../../options/extensions.js';
import { SEED } from '../../options/fit.js';
import { MODEL_RULES, priorWarnings } from '../../options/model.js';
import { checkAllOptions } from '../../options/rules.js';
import { isSamePath } from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import {
  BOOLEAN,
  checkOptions,
  FILE_OR_OBJECT,
  FUNCTION,
  isPositive,
  SIGNAL,
  TEXT,
  wholeNumber,
  type Rules,
} from '../../platform/option-rules.js';
import { writeOutputs, type Output, type Place } from '../../platform/output.js';
import { takeTurns } from '../../platform/threads.js';
import { claimFile } from '../../store/destination.js';
import { drawTruth } from './draw-truth.js';
import { settleCount, type SettingOptions, type Side } from './given-parameters.js';
import { cultureOf, designOf, type Truth } from './given-state.js';
import { loadParameters, type GivenParameters, type LoadedParameters } from './parameters-file.js';
import { trueParameters, type Tally } from './parameters.js';
import type { SimulateResult } from './result.js';
import { cultureName, longTable, truthTable, wideTable } from './tables.js';
import { absenceWarnings } from './warnings.js';

export type { SimulateResult };

export interface SimulateOptions extends SettingOptions {
  /** Each is required, unless `parameters` lists them. */
  readonly respondents?: number;
  readonly items?: number;
  /** True values to use: given outright, as a result of `fit` or `simulate`, or in a JSON file. */
  readonly parameters?: string | GivenParameters | FitResult | SimulateResult;
  /** The chance that a respondent answers an item. Default: 1. */
  readonly density?: number;
  /** `learn` draws it from its prior. Default: equal for all labels, or `learn` if `baseRatePrior` is given. */
  readonly baseRate?: 'learn' | number;
  /** A CSV file for the responses: wide, or long when `density` is under 1. `-` is standard output. */
  readonly out?: string;
  /** A CSV file for the true answers. */
  readonly truth?: string;
  /** Replaces a file at `out` or `truth`. */
  readonly force?: boolean;
  /** Default: a new one, which the result reports. */
  readonly seed?: string | number;
  /** Stops the simulation, which then leaves no file and rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  readonly onProgress?: (progress: { phase: 'simulating'; fraction: number }) => void;
}

// Within these, what is written is within the limits of reading too.
const MOST_LINES = 4_000_000;
const MOST_RESPONSES = 100_000_000;

const OTHER_FORMATS = /\.(gz|zip|xlsx?|jsonl?|tsv|parquet)$/i;

const RULES: Rules<SimulateOptions> = {
  ...MODEL_RULES,
  ...EXTENSION_RULES,
  group: TEXT,
  multipleChoice: BOOLEAN,
  labels: wholeNumber(2, MOST_LABELS),
  dontKnow: [(value) => TEXT[0](value) && MEANING_RULES.dontKnow[0](value), 'some text'],
  respondents: wholeNumber(1, MOST_LINES),
  items: wholeNumber(1, MOST_LINES),
  density: [(value) => isPositive(value) && value <= 1, 'a number above 0, and at most 1'],
  parameters: FILE_OR_OBJECT,
  out: TEXT,
  truth: TEXT,
  force: BOOLEAN,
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
  checkAllOptions(options, RULES);
  const files = await claimFiles(options);
  const { density = 1, out, group, signal } = options;
  signal?.throwIfAborted();
  const given = await loadParameters(options.parameters ?? {}, signal);
  const size = settleSize(given, options);
  const seed = String(options.seed ?? pickSeed());
  const truth = await drawTruth(given, options, size, seed);
  const { specification, questionnaire } = truth;
  const { labels, dontKnow } = questionnaire;
  if (group !== undefined) checkGroupColumn(group, questionnaire.items);
  const design = designOf(truth);
  const responseStream = (): Random => randomStream(seed, 'simulated responses');

  const tally: Tally = {
    responses: 0,
    respondents: new Uint32Array(size.respondents),
    items: new Uint32Array(size.items),
    kinds: new Uint32Array(labels.length + Number(dontKnow !== undefined)),
  };
  const batches = tallied(drawBatches(design, density, responseStream()), tally, options);
  const layout = density < 1 ? 'long' : 'wide';
  const outputs: Output[] = [];
  if (files.truth) outputs.push({ ...files.truth, pieces: truthTable(truth) });
  if (!files.out) await exhaust(batches, signal);
  else
    outputs.push({
      ...files.out,
      pieces: (layout === 'long' ? longTable : wideTable)(batches, truth, group),
    });
  await writeOutputs(outputs, signal);

  const result: Omit<SimulateResult, 'responses'> = {
    formatVersion: FORMAT_VERSION,
    model: specification.name,
    seed,
    data: {
      ...size,
      responses: tally.responses,
      labels: [...labels],
      multipleChoice: specification.multipleChoice,
      dontKnow: dontKnow ?? null,
    },
    files: {
      out: out ?? null,
      layout: out === undefined ? null : layout,
      group: group ?? null,
      truth: options.truth ?? null,
    },
    ...(await trueParameters(truth, tally, signal)),
    warnings: [...priorWarnings(specification), ...absenceWarnings(truth, tally)],
  };
  let responses: Responses | undefined;
  return Object.defineProperty(result, 'responses', {
    get: () =>
      (responses ??= responsesOf(
        truth,
        drawList(design, density, responseStream()),
        group !== undefined,
      )),
  }) as SimulateResult;
}

/** As they would be read back, with the flags that made them. */
function responsesOf(truth: Truth, list: ResponseList, hasGroups: boolean): Responses {
  const { specification, questionnaire } = truth;
  const { multipleChoice } = specification;
  const { choices } = questionnaire;
  const names = questionnaire.respondents.map((_, row) => cultureName(cultureOf(truth, row)));
  return {
    ...createResponses(questionnaire, list),
    ...(multipleChoice && { multipleChoice }),
    ...(choices && { choices }),
    ...(hasGroups && { groups: groupsFromList(names, questionnaire.respondents) }),
  };
}

function checkGroupColumn(group: string, items: readonly string[]): void {
  const key = valueKey(group);
  if (
    key === '' ||
    ['respondent', 'item', 'response', ...items].some((name) => valueKey(name) === key)
  )
    throw new InputError(
      `--group ${quote(group)} needs a name that no other column has, such as "culture".`,
    );
}

function settleSize(given: LoadedParameters, options: SimulateOptions): Record<Side, number> {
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

async function claimFiles(options: SimulateOptions): Promise<{ out?: Place; truth?: Place }> {
  const { out, truth, force, parameters, seed } = options;
  const misnamed = [out, truth].find((path) => OTHER_FORMATS.test(path ?? ''));
  if (misnamed !== undefined)
    throw new InputError(`${misnamed} would hold plain CSV. Give it a name that ends in .csv.`);
  if (out !== undefined && truth !== undefined && (await isSamePath(out, truth)))
    throw new InputError(`--out and --truth both name ${out}. Give each a file of its own.`);
  const inputs = typeof parameters === 'string' ? [parameters] : [];
  const claim = { force, inputs, mayRepeat: seed !== undefined };
  return {
    out: out === undefined ? undefined : await claimFile('--out', out, claim),
    truth: truth === undefined ? undefined : await claimFile('--truth', truth, claim),
  };
}

/** Passes the batches on, counting them and reporting progress. */
function* tallied(
  batches: Iterable<ResponseList>,
  tally: Tally,
  { onProgress }: SimulateOptions,
): Generator<ResponseList> {
  const respondents = tally.respondents.length;
  for (const batch of batches) {
    const { respondent, item, label } = batch;
    for (let index = 0; index < item.length; index++) {
      tally.respondents[respondent[index]]++;
      tally.items[item[index]]++;
      tally.kinds[label[index]]++;
    }
    tally.responses += item.length;
    onProgress?.({ phase: 'simulating', fraction: respondent[item.length - 1] / respondents });
    yield batch;
  }
  if (tally.responses === 0)
    throw new InputError('Not one response was drawn. Raise --density, --respondents or --items.');
  onProgress?.({ phase: 'simulating', fraction: 1 });
}

async function exhaust(batches: Iterator<ResponseList>, signal?: AbortSignal): Promise<void> {
  while (!batches.next().done) await takeTurns(signal);
}
