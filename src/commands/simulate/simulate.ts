/** Draws true parameters from the priors, and responses from the model. */
import { groupsFromList } from '../../data/groups.js';
import { grouped, quote } from '../../data/phrases.js';
import { drawBatches, drawList, numberedQuestionnaire } from '../../data/questionnaire.js';
import { createResponses, type ResponseList, type Responses } from '../../data/responses.js';
import { valueKey } from '../../data/values.js';
import { FORMAT_VERSION } from '../../findings/result.js';
import { pickSeed, randomStream, type Random } from '../../math/random.js';
import { EXTENSION_RULES } from '../../options/extensions.js';
import { SEED, type ModelFitOptions } from '../../options/fit.js';
import { ITEM_RESPONSE_RULES } from '../../options/item-response.js';
import { MODEL_CHOICE, MODEL_RULES, priorWarnings } from '../../options/model.js';
import { checkAllOptions } from '../../options/rules.js';
import { isSamePath } from '../../platform/disk.js';
import { InputError } from '../../platform/errors.js';
import {
  BOOLEAN,
  checkOptions,
  FILE_OR_OBJECT,
  FUNCTION,
  isPositive,
  oneOf,
  SIGNAL,
  TEXT,
  wholeNumber,
  type Rules,
} from '../../platform/option-rules.js';
import { writeOutputs, type Output, type Place } from '../../platform/output.js';
import { takeTurns } from '../../platform/threads.js';
import { claimFile } from '../../store/destination.js';
import { chooseDefinition, loadDefinition, MODEL_NAMES } from '../../definitions/registry.js';
import type { Definition } from '../../definitions/definition.js';
import { isGcmName, type GcmSpecification } from '../../models/gcm/specification.js';
import { refuseUntaken } from '../steps/problem.js';
import { cultureOf, designOf, drawTruth, type Truth } from './draw-truth.js';
import { DONT_KNOW, gcmLists, gcmSetting } from './gcm.js';
import { Given } from './given.js';
import type { ModelSimulateOptions, SimulateOptions } from './options.js';
import { trueParameters, type Tally } from './parameters.js';
import type { ModelSimulateResult, SimulateResult } from './result.js';
import { LABELS, plainSetting, settleCount, type Side } from './setting.js';
import { cultureName, longTable, truthTable, wideTable } from './tables.js';
import { absenceWarnings } from './warnings.js';

// Within these, what is written is within the limits of reading too.
const MOST_LINES = 4_000_000;
const MOST_RESPONSES = 100_000_000;

const OTHER_FORMATS = /\.(gz|zip|xlsx?|jsonl?|tsv|parquet)$/i;

const RULES: Rules<ModelSimulateOptions> = {
  ...MODEL_RULES,
  model: MODEL_CHOICE,
  ...EXTENSION_RULES,
  ...ITEM_RESPONSE_RULES,
  group: TEXT,
  multipleChoice: BOOLEAN,
  labels: LABELS,
  dontKnow: DONT_KNOW,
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
export function simulate<Options extends ModelSimulateOptions>(
  options: Options,
): Promise<Options extends SimulateOptions ? SimulateResult : ModelSimulateResult>;
export async function simulate(options: ModelSimulateOptions): Promise<ModelSimulateResult> {
  checkAllOptions(options, RULES);
  const files = await claimFiles(options);
  const { density = 1, out, group, signal } = options;
  signal?.throwIfAborted();
  const given = await Given.load(options.parameters ?? {}, signal);
  const definition = await definitionFor(given, options);
  const { name } = definition;
  await adoptItems(given, options);
  const size = settleSize(given, options, isGcmName(name) ? gcmLists : () => []);
  const seed = String(options.seed ?? pickSeed());
  const setting = isGcmName(name)
    ? await gcmSetting(name, given, options, size)
    : await plainSetting(definition, given, options, size, seed);
  const truth = await drawTruth(given, setting, seed, signal);
  const { specification, questionnaire } = truth;
  const { labels, dontKnow, multipleChoice = false } = questionnaire;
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
    model: name,
    seed,
    data: {
      ...size,
      responses: tally.responses,
      labels: [...labels],
      kind: definition.responses === 'binary' && multipleChoice ? 'labels' : definition.responses,
      multipleChoice,
      dontKnow: dontKnow ?? null,
    },
    files: {
      out: out ?? null,
      layout: out === undefined ? null : layout,
      group: group ?? null,
      truth: options.truth ?? null,
    },
    ...(await trueParameters(truth, tally, signal)),
    warnings: [
      ...(isGcmName(name) ? priorWarnings(specification as GcmSpecification) : []),
      ...absenceWarnings(truth, tally),
    ],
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

/** A file of parameters can name a built-in model, but never code to run. */
async function definitionFor(given: Given, options: ModelSimulateOptions): Promise<Definition> {
  const builtIn = `one of ${MODEL_NAMES.join(', ')}; or name the model's file with --model`;
  const definition = await (options.model === undefined
    ? loadDefinition(given.read('model', [oneOf(MODEL_NAMES)[0], builtIn]) as string | undefined)
    : chooseDefinition(options.model));
  // Only cultures are groups that a simulation can draw.
  const taken = definition.options.filter(
    (option) => option !== 'group' || definition.options.includes('cultures'),
  );
  refuseUntaken({ ...definition, options: taken }, options as ModelFitOptions);
  return definition;
}

/** A Q-matrix says what the items are, unless the parameters do. */
async function adoptItems(
  { fields }: Given,
  { qMatrix, signal }: ModelSimulateOptions,
): Promise<void> {
  if (qMatrix === undefined || fields.items) return;
  const { loadQMatrix } = await import('../../data/q-matrix.js');
  const { items, rows } = await loadQMatrix(qMatrix, 'column', undefined, signal);
  fields.items = items ?? numberedQuestionnaire(0, rows.length).items;
}

/** As they would be read back, with the flags that made them. */
function responsesOf(truth: Truth, list: ResponseList, hasGroups: boolean): Responses {
  const { questionnaire } = truth;
  const { multipleChoice, choices, ordinal, ranked } = questionnaire;
  const names = questionnaire.respondents.map((_, row) => cultureName(cultureOf(truth, row)));
  return {
    ...createResponses(questionnaire, list),
    ...(multipleChoice && { multipleChoice }),
    ...(choices && { choices }),
    ...(ordinal && { ordinal }),
    ...(ranked && { ranked }),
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

function settleSize(
  given: Given,
  options: ModelSimulateOptions,
  listsOf: typeof gcmLists,
): Record<Side, number> {
  const [respondents, items] = (['respondents', 'items'] as const).map((side) =>
    settleCount(given, side, listsOf(given, side), options[side]),
  );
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

async function claimFiles(options: ModelSimulateOptions): Promise<{ out?: Place; truth?: Place }> {
  const { out, truth, force, parameters, model, seed } = options;
  const misnamed = [out, truth].find((path) => OTHER_FORMATS.test(path ?? ''));
  if (misnamed !== undefined)
    throw new InputError(`${misnamed} would hold plain CSV. Give it a name that ends in .csv.`);
  if (out !== undefined && truth !== undefined && (await isSamePath(out, truth)))
    throw new InputError(`--out and --truth both name ${out}. Give each a file of its own.`);
  const inputs = [parameters, model, options.qMatrix].filter((path) => typeof path === 'string');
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
  { onProgress }: ModelSimulateOptions,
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
