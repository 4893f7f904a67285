/** From what a fit names to a model of its responses. */
import type { MeaningOptions } from '../../data/options.js';
import { listed } from '../../data/phrases.js';
import { hasNumbers, type Responses } from '../../data/responses.js';
import type { Definition } from '../../definitions/definition.js';
import { chooseDefinition, loadDefinition, usualModel } from '../../definitions/registry.js';
import { GENERAL_ESTIMATORS } from '../../estimators/registry.js';
import type { GcmConstraints } from '../../models/gcm/constraints.js';
import type { Model } from '../../models/model.js';
import { refuseExtensions } from '../../options/extensions.js';
import { OWN_OPTION_NAMES, type ModelFitOptions } from '../../options/fit.js';
import { loadConstraints, loadResponses } from '../../options/load.js';
import type { ModelChoice } from '../../options/model.js';
import type { ChosenMethod, ChosenModel, Input } from '../../options/parse.js';
import type { Request } from '../../options/request.js';
import type { Settings } from '../../options/settings.js';
import { loadTruth, type Truth } from '../../options/truth.js';
import { InputError } from '../../platform/errors.js';
import { flagOf } from '../../platform/option-rules.js';
import { settleFamilies } from './families.js';

/** All that is read. */
export interface Study {
  readonly data: Responses;
  readonly constraints: GcmConstraints | undefined;
  readonly truth: Truth | null;
  readonly signal?: AbortSignal | undefined;
}

/** A model of some responses, and how to fit it. */
export interface Problem {
  readonly definition: Definition;
  readonly model: Model;
  readonly settings: Settings;
  readonly method: ChosenMethod;
}

/** What each kind of response tells the reader. */
const MEANINGS: Record<Definition['responses'], MeaningOptions> = {
  binary: {},
  labels: { multipleChoice: true },
  levels: { ordinal: true },
  numbers: { continuous: true },
  ranks: { ranked: true },
};

/** A key turns raw choices into responses that any test of right and wrong can take. */
const OF_MARKING = ['key', 'choices', 'multipleChoice'];

/** The model that is named; or else the one that suits the responses, which are then read. */
export async function chooseModel(
  input: Input,
  choice: ModelChoice | undefined,
): Promise<{ definition: Definition; input: Input }> {
  if (choice !== undefined || input.reading.key)
    return { definition: await chooseDefinition(choice), input };
  const read = await loadResponses(input.source, input.reading);
  return {
    definition: await loadDefinition(usualModel(read)),
    input: { ...input, read },
  };
}

export function takes(
  { options, responses, kind }: Definition,
  option: keyof ModelFitOptions,
): boolean {
  if (option === 'truth')
    return options.includes(option) || (kind === 'consensus' && responses !== 'numbers');
  if (kind === 'test' && ['binary', 'labels'].includes(responses) && OF_MARKING.includes(option))
    return true;
  if (option === 'keep' || (option === 'dontKnow' && responses === 'levels')) return true;
  if (option in MEANINGS[responses]) return true;
  return options.includes(option) || !OWN_OPTION_NAMES.includes(option);
}

/** An option that would be passed over must not seem to have had an effect. */
export function refuseUntaken(definition: Definition, options: ModelFitOptions): void {
  const { name, methods } = definition;
  const { method = 'mcmc' } = options;
  const untaken = (Object.keys(options) as (keyof ModelFitOptions)[]).find(
    (option) =>
      options[option] !== undefined && options[option] !== false && !takes(definition, option),
  );
  if (untaken)
    throw new InputError(
      `--model ${name} does not take ${flagOf(untaken)}. Drop it, or change the model.`,
    );
  if (!methods.includes(method))
    throw new InputError(
      `--model ${name} is fitted by --method ${listed(methods, 'or')}, not ${method}.`,
    );
}

/** @param variant The model that the constraints must suit. */
export async function readStudy(
  input: Input,
  { name, responses, kind, options }: Definition,
  variant = name,
): Promise<Study> {
  const { signal } = input.reading;
  const isYesNo = input.reading.yes !== undefined || input.reading.blankIs === 'no';
  const meaning = isYesNo && ['labels', 'levels'].includes(responses) ? {} : MEANINGS[responses];
  const hasKey = kind === 'consensus';
  const hasOwnChoices = options.includes('classes');
  const purpose = { hasKey, hasOwnChoices, areMarks: !hasKey, isYesNo: responses === 'binary' };
  const read =
    input.read ?? (await loadResponses(input.source, { ...meaning, ...input.reading }, purpose));
  const data =
    responses === 'levels' && !hasKey
      ? (await import('../../data/levels.js')).withOwnLevels(read)
      : hasOwnChoices
        ? (await import('../../data/choices.js')).withOwnChoices(read)
        : read;
  const constraints = await loadConstraints(variant, data, { ...input.constraints, signal });
  const truth = await loadTruth(
    data,
    { truth: input.truth, signal },
    constraints?.known,
    options.includes('truth'),
  );
  if (!input.families || kind === 'test' || !options.includes('family'))
    return { data, constraints, truth, signal };
  return { data: settleFamilies(data, input.families, constraints), constraints, truth, signal };
}

/** @throws InputError if the model or the method does not suit the responses. */
export async function poseProblem(
  { data, constraints, truth, signal }: Study,
  definition: Definition,
  options: ChosenModel,
  method: ChosenMethod,
  request?: Request,
): Promise<Problem> {
  const { name, seed, calibrate } = method;
  const { multipleChoice, dontKnow, groups, ranked, covariates } = data;
  if (multipleChoice && definition.responses === 'binary' && takes(definition, 'key'))
    throw new InputError(
      `--model ${definition.name} takes responses that are right or wrong. Give --key to mark these choices, or drop --multiple-choice.`,
    );
  // Responses that were read beforehand bring the options that they were read with.
  refuseUntaken(definition, {
    method: name,
    multipleChoice: multipleChoice && definition.responses === 'binary',
    continuous: hasNumbers(data) && !ranked,
    ranked,
    covariates: covariates?.map(({ column }) => column),
    dontKnow,
    group: groups?.names,
  });
  if (
    name !== 'mcmc' &&
    !GENERAL_ESTIMATORS.includes(name) &&
    definition.options.includes('cultures')
  )
    refuseExtensions(data, `--method ${name}`, 'Use --method mcmc or em for these.');
  const specification = await definition.specify(data, {
    options,
    constraints,
    seed,
    signal,
    method: name,
  });
  const settings = {
    specification,
    sampler: options.sampler ?? 'adaptive',
    request,
    seed,
    truth,
    calibrate,
  };
  return { definition, model: definition.create(data, settings), settings, method };
}
