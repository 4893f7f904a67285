/** What is asked, of whom, and under which model: the options joined to the given parameters. */
import { counted, quote } from '../../data/phrases.js';
import {
  numberedIds,
  numberedQuestionnaire,
  unanswered,
  type Questionnaire,
} from '../../data/questionnaire.js';
import { MOST_LABELS } from '../../data/responses.js';
import { usualLabels, type Definition } from '../../definitions/definition.js';
import { definitionOf } from '../../definitions/registry.js';
import type { Graph } from '../../model/graph.js';
import { parametersOf } from '../../model/point.js';
import { isGcmName } from '../../models/gcm/specification.js';
import type { Specification } from '../../models/model.js';
import { MOST_FACTORS } from '../../options/item-response.js';
import { InputError } from '../../platform/errors.js';
import { flagOf, isListOf, TEXT, wholeNumber, type Rule } from '../../platform/option-rules.js';
import { gcmGraph } from './gcm-graph.js';
import type { Given } from './given.js';
import type { Entry } from './known-values.js';
import { typical } from './truths.js';
import type { ModelSimulateOptions as Options } from './options.js';

export type Side = 'respondents' | 'items';

export interface Setting {
  readonly specification: Specification;
  readonly questionnaire: Questionnaire;
  readonly graph: Graph;
  readonly entries: readonly Entry[];
}

/** They describe the questionnaire, under any model. */
export const COMMON_FIELDS = ['model', 'labels', 'respondents', 'items', 'choices'];

export const LABELS = wholeNumber(2, MOST_LABELS);

export async function graphOf(specification: Specification, asked: Questionnaire): Promise<Graph> {
  if (isGcmName(specification.name)) return gcmGraph(specification, asked);
  const definition = await definitionOf(specification);
  return definition.create(unanswered(asked), { specification }).posterior.graph;
}

/** Each variable is given by its own name. */
export async function plainSetting(
  definition: Definition,
  given: Given,
  options: Options,
  size: Record<Side, number>,
  seed: string,
): Promise<Setting> {
  const { name, responses } = definition;
  if (given.isResult && given.fields.model !== name)
    throw new InputError(
      `${given.name} is a result of another model than ${name}. Change --model.`,
    );
  const labels = agreed(given, 'labels', options.labels, LABELS) ?? usualLabels(definition);
  const hasLabels = responses === 'labels' || responses === 'levels';
  if (!hasLabels && labels !== usualLabels(definition))
    throw new InputError(`The responses of ${name} are ${responses}, so drop --labels.`);
  const questionnaire = {
    ...(await questionnaireOf(given, size, labels, options.signal)),
    multipleChoice: hasLabels,
    ...(responses === 'levels' && { ordinal: true }),
    ...(responses === 'ranks' && { ranked: true }),
  };
  // A result's values are on the scale, and among the cultures, that it had.
  const { standardScale, share } = given.fields;
  const cultures =
    options.cultures ?? (Array.isArray(share) ? share.length : options.group ? 2 : undefined);
  const sizes = given.fields.concentration ?? share;
  const classes = options.classes ?? (Array.isArray(sizes) ? sizes.length : given.isResult ? 1 : 2);
  const { priors = {}, values = {} } = definition.typical ?? {};
  const unset = Object.entries(priors).filter(([key]) => !options[key as keyof Options]);
  const own = {
    ...options,
    ...Object.fromEntries(unset),
    ...(definition.options.includes('cultures') && { cultures }),
    ...(definition.options.includes('classes') && { classes }),
    ...(definition.options.includes('factors') && !options.qMatrix && factorsOf(given, options)),
  };
  const specification = {
    ...(await definition.specify(unanswered(questionnaire), {
      options: own,
      constraints: undefined,
      seed,
    })),
    ...(given.isResult && (standardScale as object)),
  };
  const graph = await graphOf(specification, questionnaire);

  const variables = parametersOf(graph).map((quantity) => quantity.name);
  if (!given.isResult) given.refuseOthers([...COMMON_FIELDS, ...variables]);
  const usual = new Map(Object.entries(values));
  const entries = variables.flatMap((variable) => {
    const value = given.fields[variable] ?? usual.get(variable) ?? typical(graph, variable) ?? null;
    const isGuess = given.isResult && isOnlyProbable(graph, variable, value);
    return value === null || isGuess ? [] : { variable, field: `"${variable}"`, value };
  });
  return { specification, questionnaire, graph, entries };
}

/** As many as the given slopes have. Given correlations make them oblique. */
function factorsOf(
  { fields: { slopes, partials } }: Given,
  { factors, rotation }: Options,
): Pick<Options, 'factors' | 'rotation'> {
  const row: unknown = Array.isArray(slopes) ? slopes.find(Array.isArray) : undefined;
  const stated = isListOf(() => true, 1, MOST_FACTORS)(row) ? (row as unknown[]).length : undefined;
  return { factors: factors ?? stated, rotation: rotation ?? (partials ? 'oblimin' : undefined) };
}

/** A fit gives a discrete variable's probabilities, and no value. */
function isOnlyProbable({ discretes, kept }: Graph, variable: string, value: unknown): boolean {
  const { values = [] } = kept.categories.find(({ name }) => name === variable) ?? {};
  const fits = (own: unknown): boolean =>
    [own].flat().length === values.length && [own].flat().every(Number.isInteger);
  return discretes.some(({ name }) => name === variable) && !isListOf(fits)(value);
}

/** An option that the given parameters may state too. */
export function agreed<Value>(
  given: Given,
  option: string,
  asked: Value | undefined,
  rule: Rule,
  stated = given.read(option, rule) as Value | undefined,
): Value | undefined {
  if (asked !== undefined && asked !== (stated ?? asked))
    throw new InputError(
      `${given.name} makes ${flagOf(option)} ${String(stated)}, and not ${String(asked)}. Drop the flag.`,
    );
  return asked ?? stated;
}

/**
 * How many respondents or items there are: as many as were asked for, or else as are listed.
 *
 * @param lists By what messages call them.
 */
export function settleCount(
  given: Given,
  side: Side,
  lists: readonly (readonly [field: string, value: unknown])[],
  asked: number | undefined,
): number | undefined {
  const ids = given.list(side, [TEXT[0], 'an id, in quotes'], 'a list of ids');
  const choices = side === 'items' ? given.fields.choices : null;
  const lengths = [[`"${side}"`, ids] as const, ...lists, ['"choices"', choices] as const].flatMap(
    ([field, value]) => (Array.isArray(value) ? { field, length: value.length } : []),
  );
  const first = lengths.at(0);
  if (first === undefined) return asked;
  const has = ({ field, length }: typeof first): string =>
    `${field} has ${counted(length, 'value')}`;
  const odd = lengths.find(({ length }) => length !== first.length);
  if (odd)
    throw new InputError(
      `${given.name}: ${has(first)}, but ${has(odd)}. Make them as long, with null for a value to draw.`,
    );
  if (asked !== undefined && asked < first.length)
    throw new InputError(`${given.name}: ${has(first)}, but --${side} is ${asked}. Drop the flag.`);
  return asked ?? first.length;
}

export async function questionnaireOf(
  given: Given,
  size: Record<Side, number>,
  labels: number,
  signal?: AbortSignal,
): Promise<Questionnaire> {
  const numbered = { ...numberedQuestionnaire(0, 0, labels), ...(await numberedIds(size, signal)) };
  const idsOf = (side: Side): readonly string[] => {
    const own = given.fields[side] as string[] | null | undefined;
    if (!own) return numbered[side];
    const [ids, seen] = [own.concat(numbered[side].slice(own.length)), new Set<string>()];
    const repeated = ids.find((id) => seen.size === seen.add(id).size);
    if (repeated === undefined) return ids;
    throw new InputError(
      `${given.name}: two ${side} would be called ${quote(repeated)}. Give each its own id.`,
    );
  };
  const isOffer = (own: unknown): boolean =>
    own === null || (isListOf(wholeNumber(0, labels - 1)[0])(own) && new Set(own as []).size > 1);
  const offer: Rule = [
    isOffer,
    `a list of two labels or more from 0 to ${labels - 1}, such as [0, 1]`,
  ];
  const offers = given.list('choices', offer, 'a list') as (number[] | null)[] | undefined;
  const bitsOf = (item: number): number =>
    offers?.at(item)?.reduce((bits, label) => bits | (1 << label), 0) ?? 2 ** labels - 1;
  return {
    ...numbered,
    respondents: idsOf('respondents'),
    items: idsOf('items'),
    choices: offers && Uint32Array.from(numbered.items, (_, item) => bitsOf(item)),
  };
}
