/** A fit as it was asked for, which is saved so that its report can say how to repeat it. */
import { isObject, PRINTING_OPTIONS } from '../platform/option-rules.js';
import { packageVersion } from '../platform/assets.js';
import { isPaths, type ResponseSource } from './load.js';

export interface Request {
  /** `null` for responses that were in memory. */
  readonly files: readonly string[] | null;
  readonly options: Readonly<Record<string, unknown>>;
  /** The version of the package that was asked. */
  readonly release?: string;
}

/** It stands for a model that was given as an object. */
export const OWN_MODEL = { ownModel: true };

const WITHOUT_EFFECT = [
  'out',
  'force',
  'saveWarmup',
  'threads',
  'signal',
  'stop',
  ...PRINTING_OPTIONS,
];

export function requestOf(source: ResponseSource, options: object): Request {
  const given = Object.entries(options).filter(
    ([name, value]) =>
      value !== undefined && typeof value !== 'function' && !WITHOUT_EFFECT.includes(name),
  );
  return {
    files: isPaths(source) ? [source].flat() : null,
    options: Object.fromEntries(given.map(([name, value]) => [name, asPlainData(value)])),
    release: packageVersion(),
  };
}

/** JSON would write a `Map` as `{}`, and a user's model without its function. */
function asPlainData(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(asPlainData);
  if (isObject(value) && 'state' in value && typeof value.state === 'function') return OWN_MODEL;
  return value instanceof Map ? Object.fromEntries(value) : value;
}
