import { describeResponses } from '../data/describe.js';
import type { ResponseMatrix } from '../data/matrix.js';
import {
  asChoices,
  checkReadOptions,
  groupColumn,
  holdsNumbers,
  MEANING_RULES,
  READ_RULES,
  type Purpose,
  type ReadOptions,
} from '../data/options.js';
import type { TableSource } from '../data/read.js';
import { hasNumbers, type Responses } from '../data/responses.js';
import { valueKey } from '../data/values.js';
import type { GcmConstraints } from '../models/gcm/constraints.js';
import { InputError } from '../platform/errors.js';
import { isFileSource, type FileSource } from '../platform/files.js';
import { flagOf, isObject, isRecord } from '../platform/option-rules.js';
import { CONSTRAINT_RULES, type ConstraintOptions } from './constraints.js';
import { pick } from './rules.js';

/** One file or several, records, what `readResponses` gave, or a respondents × items matrix. */
export type ResponseSource = TableSource | Responses | ResponseMatrix;

export const READ_OPTION_NAMES = (Object.keys(READ_RULES) as (keyof ReadOptions)[]).filter(
  (name) => name !== 'signal',
);

export async function loadResponses(
  source: ResponseSource,
  given: ReadOptions,
  purpose?: Purpose,
): Promise<Responses> {
  const options = asChoices(given);
  if (isFiles(source) || isRecords(source))
    return (
      await (await import('../data/read.js')).readTables(source, pick(options, READ_RULES), purpose)
    ).responses;

  const unused = READ_OPTION_NAMES.find(
    (name) =>
      options[name] !== undefined &&
      !(name in MEANING_RULES) &&
      !(name === 'blankIs' && options.ranked),
  );
  if (unused)
    throw new InputError(
      `${flagOf(unused)} says how to read a file or records, and the responses are neither. Drop it.`,
    );
  if (groupColumn(options) !== undefined)
    throw new InputError(
      'group names a column, but the responses are not in a file. Give it to readResponses, or list a value for each respondent.',
    );
  if (!isObject(source) || !('byItem' in source)) {
    checkReadOptions(options);
    if (options.ranked === 'order')
      throw new InputError(
        'A matrix has a column for each item. Give their ranks, with ranked: true.',
      );
    const { responsesFromMatrix } = await import('../data/matrix.js');
    return describeResponses(
      responsesFromMatrix(source as ResponseMatrix, {
        ...options,
        continuous: holdsNumbers(options),
      }),
      options,
      purpose,
    );
  }

  if (options.key && source.marking)
    throw new InputError('These responses were marked when they were read. Drop key here.');
  const hasChoices = source.multipleChoice ?? source.labels.length > 2;
  const {
    multipleChoice = hasChoices,
    ranked = source.ranked,
    continuous = hasNumbers(source) && !ranked,
    dontKnow = source.dontKnow,
  } = options;
  checkReadOptions({ ...options, multipleChoice });
  const contrary =
    hasChoices && !multipleChoice
      ? 'multipleChoice'
      : (continuous || Boolean(ranked)) !== hasNumbers(source)
        ? ranked
          ? 'ranked'
          : 'continuous'
        : valueKey(dontKnow ?? '') !== valueKey(source.dontKnow ?? '') && 'dontKnow';
  if (contrary)
    throw new InputError(
      `These responses were read with another ${contrary}. Give it to readResponses, and drop it here.`,
    );
  return describeResponses(source, { ...options, multipleChoice }, purpose);
}

export function isPaths(source: unknown): source is string | readonly string[] {
  return typeof source === 'string' || (Array.isArray(source) && typeof source[0] === 'string');
}

export function isFiles(source: unknown): source is FileSource | readonly FileSource[] {
  return isFileSource(Array.isArray(source) ? source[0] : source);
}

function isRecords(source: unknown): source is TableSource {
  return Array.isArray(source) && isRecord(source[0]);
}

/**
 * @returns `undefined` if none is given.
 * @throws InputError for an unknown id, or for constraints that contradict each other or `model`.
 */
export async function loadConstraints(
  model: string,
  data: Responses,
  options: ConstraintOptions & { readonly signal?: AbortSignal },
): Promise<GcmConstraints | undefined> {
  if (Object.keys(pick(options, CONSTRAINT_RULES)).length === 0) return undefined;
  return (await import('./resolve-constraints.js')).resolveConstraints(model, data, options);
}
