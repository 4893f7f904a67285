/** Joins given parameters to a simulation's options. */
import { counted, quote } from '../../data/phrases.js';
import { itemId, respondentId } from '../../data/questionnaire.js';
import type { Responses } from '../../data/responses.js';
import { poleOf, valueKey } from '../../data/values.js';
import { refuseUnsupported } from '../../models/extended/unsupported.js';
import { InputError } from '../../platform/errors.js';
import { flagOf } from '../../platform/option-rules.js';
import type { ExtensionOptions } from '../../options/extensions.js';
import { specify, type ModelOptions } from '../../options/model.js';
import { refuseMisfitting } from './given-refusals.js';
import type { Setting } from './given-state.js';
import { isListOfUnits, LISTS, type LoadedParameters } from './parameters-file.js';

/** The options that say which model to draw from. */
export interface SettingOptions extends ModelOptions, ExtensionOptions {
  /** Each has its own key and difficulties. Default: 1, or 2 with `group`. */
  readonly cultures?: number;
  /** Draws the distributions of ability, bias and difficulty, in place of their Beta priors. */
  readonly hierarchical?: boolean;
  /** The name of a column to write each respondent's culture in. */
  readonly group?: string;
  readonly multipleChoice?: boolean;
  /** How many there are, written from 0. It implies `multipleChoice`, and with that the default is 4. */
  readonly labels?: number;
  /** The response of one who does not know, and does not guess. */
  readonly dontKnow?: string;
}

export type Side = keyof Pick<Responses, 'respondents' | 'items'>;

const USUAL_LABELS = 4;

/** How many respondents or items there are: as many as were asked for, or else as are listed. */
export function settleCount(
  given: LoadedParameters,
  side: Side,
  asked: number | undefined,
): number | undefined {
  const fields: readonly string[] = LISTS[side];
  const lists = [given, ...(given.cultures ?? [])].flatMap((owner, culture) =>
    Object.entries(owner).flatMap(([field, values]: [string, unknown]) =>
      fields.includes(field) && isListOfUnits(field, values)
        ? {
            name: `"${field}"${culture > 0 ? ` of culture ${culture}` : ''}`,
            length: values.length,
          }
        : [],
    ),
  );
  const first = lists.at(0);
  if (first === undefined) return asked;
  const has = ({ name, length }: typeof first): string => `${name} has ${counted(length, 'value')}`;
  const odd = lists.find(({ length }) => length !== first.length);
  if (odd)
    throw new InputError(
      `${given.name}: ${has(first)}, but ${has(odd)}. Make them as long, with null for a value to draw.`,
    );
  if (asked !== undefined && asked < first.length)
    throw new InputError(`${given.name}: ${has(first)}, but --${side} is ${asked}. Drop the flag.`);
  return asked ?? first.length;
}

export function settleSetting(
  given: LoadedParameters,
  options: SettingOptions,
  counts: Record<Side, number>,
): Setting {
  const agreed = <Value>(
    option: keyof SettingOptions,
    asked?: Value,
    stated?: Value | null,
  ): Value | undefined => {
    if (asked !== undefined && asked !== (stated ?? asked))
      throw new InputError(
        `${given.name} makes ${flagOf(option)} ${String(stated)}, and not ${String(asked)}. Drop the flag.`,
      );
    return asked ?? stated ?? undefined;
  };
  const labels = agreed('labels', options.labels, given.labels);
  const multipleChoice = options.multipleChoice ?? labels !== undefined;
  if (!multipleChoice && labels !== undefined)
    throw new InputError('labels is for multiple choice, so drop multipleChoice: false.');
  const cultures =
    agreed('cultures', options.cultures, given.cultures?.length) ?? (options.group ? 2 : 1);
  if (options.group !== undefined && cultures === 1)
    throw new InputError(
      '--group writes who is of which culture, so it needs --cultures 2 or more.',
    );

  const count = labels ?? (multipleChoice ? USUAL_LABELS : 2);
  const questionnaire = {
    respondents: settleIds(given, 'respondents', counts.respondents, respondentId),
    items: settleIds(given, 'items', counts.items, itemId),
    labels: Array.from({ length: count }, (_, label) => String(label)),
    dontKnow: agreed('dontKnow', options.dontKnow, given.dontKnow),
    choices: given.choices ? choiceBits(given.choices, counts.items, count) : undefined,
  };
  checkDontKnow(questionnaire, multipleChoice);

  const { baseRate, baseRates } = multipleChoice
    ? settleLabelRates(given, options, count)
    : { baseRate: settleBaseRate(given, options), baseRates: null };
  const specification = {
    ...specify({ ...options, model: options.model ?? given.model, baseRate }),
    cultures,
    multipleChoice,
    hierarchical: agreed('hierarchical', options.hierarchical, given.population && true) ?? false,
  };
  const setting = { specification, questionnaire, baseRates };
  refuseMisfitting(given, setting);
  refuseUnsupported(specification, questionnaire);
  return setting;
}

function settleBaseRate(given: LoadedParameters, options: ModelOptions): 'learn' | number {
  const baseRate =
    options.baseRate ?? (options.baseRatePrior ? 'learn' : (given.baseRate ?? undefined)) ?? 0.5;
  if (baseRate !== (given.baseRate ?? baseRate))
    throw new InputError(
      `${given.name} gives the base rate as ${given.baseRate}, so drop --base-rate${options.baseRate ? '' : '-prior'}.`,
    );
  return baseRate;
}

/** Equal, unless they are given or are to be drawn. */
function settleLabelRates(
  given: LoadedParameters,
  { baseRate, baseRatePrior }: ModelOptions,
  labels: number,
): { baseRate: 'learn' } & Pick<Setting, 'baseRates'> {
  if (typeof baseRate === 'number')
    throw new InputError(
      '--base-rate gives the share of Yes, and multiple choice has no Yes. Give "baseRateByLabel" in --parameters.',
    );
  const isDrawn = baseRate === 'learn' || baseRatePrior !== undefined;
  if (isDrawn && given.baseRateByLabel)
    throw new InputError(
      `${given.name} gives the base rates, so drop --base-rate${baseRate ? '' : '-prior'}.`,
    );
  const rates = given.baseRateByLabel ?? new Array<number>(labels).fill(1 / labels);
  return { baseRate: 'learn', baseRates: isDrawn ? null : rates };
}

function choiceBits(
  choices: NonNullable<LoadedParameters['choices']>,
  items: number,
  labels: number,
): Uint32Array {
  return Uint32Array.from(
    { length: items },
    (_, item) =>
      choices.at(item)?.reduce((bits, label) => bits | (1 << label), 0) ?? 2 ** labels - 1,
  );
}

function checkDontKnow(
  { labels, dontKnow }: Setting['questionnaire'],
  multipleChoice: boolean,
): void {
  if (dontKnow === undefined) return;
  const key = valueKey(dontKnow);
  if (labels.includes(key) || (!multipleChoice && poleOf(key) !== undefined))
    throw new InputError(
      `--dont-know ${quote(dontKnow)} would be read as an answer. Use a value such as "?".`,
    );
}

/** Those that were given, and then numbered ones. */
function settleIds(
  given: LoadedParameters,
  side: Side,
  length: number,
  numbered: (unit: number) => string,
): string[] {
  const ids = Array.from({ length }, (_, unit) => given[side]?.[unit] ?? numbered(unit));
  const seen = new Set<string>();
  const repeated = given[side] && ids.find((id) => seen.size === seen.add(id).size);
  if (repeated !== undefined)
    throw new InputError(
      `${given.name}: two ${side} would be called ${quote(repeated)}. Give each its own id.`,
    );
  return ids;
}
