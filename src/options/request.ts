/** A fit as it was asked for, which is saved so that its report can say how to repeat it. */
import { PRINTING_OPTIONS } from '../platform/option-rules.js';
import { packageVersion } from '../platform/assets.js';
import { isPaths, type ResponseSource } from './load.js';

export interface Request {
  /** `null` for responses that were in memory. */
  readonly files: readonly string[] | null;
  readonly options: Readonly<Record<string, unknown>>;
  /** The version of the package that was asked. */
  readonly release?: string;
}

const WITHOUT_EFFECT = ['out', 'force', 'saveWarmup', 'threads', 'signal', ...PRINTING_OPTIONS];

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

/** JSON would write a `Map` as `{}`. */
function asPlainData(value: unknown): unknown {
  return value instanceof Map ? Object.fromEntries(value) : value;
}
