/** Joins given parameters to a simulation's options, and to what it draws. */
import { counted, quote } from '../data/phrases.js';
import type { Responses } from '../data/responses.js';
import { randomStream } from '../math/random.js';
import { logit } from '../math/special.js';
import { drawState, itemId, respondentId } from '../models/gcm/simulate.js';
import { GCM_VARIANTS, type GcmSpecification, type GcmState } from '../models/gcm/specification.js';
import { InputError } from '../platform/errors.js';
import { specify, type ModelOptions } from './model-options.js';
import { LISTS, type GivenValues, type LoadedParameters } from './parameters-file.js';

export type Ids = Pick<Responses, 'respondents' | 'items'>;

type Side = keyof Ids;

export function givenValue(values: GivenValues | undefined, unit: number): number | null {
  return (typeof values === 'number' ? values : values?.[unit]) ?? null;
}

/** How many respondents or items there are: as many as were asked for, or else as are listed. */
export function settleCount(
  given: LoadedParameters,
  side: Side,
  asked: number | undefined,
): number | undefined {
  const lists = LISTS[side].flatMap((field) => {
    const values = given[field];
    return Array.isArray(values) ? { field, length: values.length } : [];
  });
  const first = lists.at(0);
  if (first === undefined) return asked;
  const has = ({ field, length }: typeof first): string =>
    `"${field}" has ${counted(length, 'value')}`;
  const odd = lists.find(({ length }) => length !== first.length);
  if (odd)
    throw new InputError(
      `${given.name}: ${has(first)}, but ${has(odd)}. Make them as long, with null for a value to draw.`,
    );
  if (asked !== undefined && asked < first.length)
    throw new InputError(`${given.name}: ${has(first)}, but --${side} is ${asked}. Drop the flag.`);
  return asked ?? first.length;
}

export function settleSpecification(
  given: LoadedParameters,
  options: ModelOptions,
): GcmSpecification {
  const baseRate =
    options.baseRate ?? (options.baseRatePrior ? 'learn' : (given.baseRate ?? undefined)) ?? 0.5;
  if (baseRate !== (given.baseRate ?? baseRate))
    throw new InputError(
      `${given.name} gives the base rate as ${given.baseRate}, so drop --base-rate${options.baseRate ? '' : '-prior'}.`,
    );

  const specification = specify({ ...options, model: options.model ?? given.model, baseRate });
  const { freeBias, freeDifficulty } = GCM_VARIANTS[specification.name];
  for (const [field, isFree] of [
    ['bias', freeBias],
    ['difficulty', freeDifficulty],
  ] as const) {
    if (!isFree && [given[field]].flat().some((value) => (value ?? 0.5) !== 0.5))
      throw new InputError(
        `${given.name} gives "${field}", which ${specification.name} fixes at 0.5. ` +
          'Leave it out, or use another --model.',
      );
  }
  return specification;
}

/** Those that were given, and then numbered ones. */
export function settleIds(given: LoadedParameters, counts: Record<Side, number>): Ids {
  const idsOf = (side: Side, numbered: (unit: number) => string): string[] => {
    const ids = Array.from(
      { length: counts[side] },
      (_, unit) => given[side]?.[unit] ?? numbered(unit),
    );
    const seen = new Set<string>();
    const repeated = given[side] && ids.find((id) => seen.size === seen.add(id).size);
    if (repeated !== undefined)
      throw new InputError(
        `${given.name}: two ${side} would be called ${quote(repeated)}. Give each its own id.`,
      );
    return ids;
  };
  return { respondents: idsOf('respondents', respondentId), items: idsOf('items', itemId) };
}

/** Everything is drawn first, so that giving one value never changes another. */
export function settleState(
  given: LoadedParameters,
  specification: GcmSpecification,
  { respondents, items }: Ids,
  seed: string,
): GcmState {
  const random = randomStream(seed, 'true parameters');
  const drawn = drawState(specification, respondents.length, items.length, random);
  const logits = (field: 'ability' | 'bias' | 'difficulty'): Float64Array =>
    Float64Array.from(drawn[field], (value, unit) => {
      const probability = givenValue(given[field], unit);
      return probability === null ? value : logit(probability);
    });
  return {
    baseRate: drawn.baseRate,
    ability: logits('ability'),
    bias: logits('bias'),
    difficulty: logits('difficulty'),
    key: Uint8Array.from(drawn.key, (label, item) => givenValue(given.key, item) ?? label),
  };
}
