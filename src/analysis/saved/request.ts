/** A fit as it was asked for, which is saved so that its report can say how to repeat it. */
import { PRINTING_OPTIONS } from '../../platform/option-rules.js';
import { isPaths, type ResponseSource } from '../load.js';

export interface Request {
  /** `null` for responses that were in memory. */
  readonly files: readonly string[] | null;
  readonly options: Readonly<Record<string, unknown>>;
}

const WITHOUT_EFFECT = ['out', 'force', 'saveWarmup', 'threads', 'signal', ...PRINTING_OPTIONS];

export function requestOf(source: ResponseSource, options: object): Request {
  const given = Object.entries(options).filter(
    ([name, value]) =>
      value !== undefined && typeof value !== 'function' && !WITHOUT_EFFECT.includes(name),
  );
  return { files: isPaths(source) ? [source].flat() : null, options: Object.fromEntries(given) };
}
