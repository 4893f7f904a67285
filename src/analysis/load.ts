import { responsesFromMatrix, type ResponseMatrix } from '../data/matrix.js';
import { READ_RULES, type ReadOptions } from '../data/options.js';
import type { Responses } from '../data/responses.js';
import { InputError } from '../platform/errors.js';
import { flagOf, isObject } from '../platform/option-rules.js';

/** A path, several paths, what `readResponses` gave, or a respondents × items matrix. */
export type ResponseSource = string | readonly string[] | Responses | ResponseMatrix;

export const READ_OPTION_NAMES = (Object.keys(READ_RULES) as (keyof ReadOptions)[]).filter(
  (name) => name !== 'signal',
);

export async function loadResponses(
  source: ResponseSource,
  options: ReadOptions,
): Promise<Responses> {
  if (isPaths(source)) return (await import('../data/read.js')).readResponses(source, options);

  const unused = READ_OPTION_NAMES.find((name) => options[name] !== undefined);
  if (unused)
    throw new InputError(
      `${flagOf(unused)} says how to read a file, but the responses are not in one. Drop it.`,
    );
  return isObject(source) && 'byItem' in source ? source : responsesFromMatrix(source);
}

export function isPaths(source: unknown): source is string | readonly string[] {
  return typeof source === 'string' || (Array.isArray(source) && typeof source[0] === 'string');
}
