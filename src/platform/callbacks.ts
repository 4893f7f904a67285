import { isObject } from './option-rules.js';

type Callback = (...values: unknown[]) => unknown;

/**
 * Runs `work` on options whose callbacks may be `async`. They are not awaited. One that rejects stops
 * the work through its signal, as one that throws would, where Node.js would end the host's process.
 */
export async function heedingCallbacks<Options, Result>(
  options: Options,
  work: (options: Options) => Promise<Result>,
): Promise<Result> {
  const callbacks = Object.entries(isObject(options) ? options : {}).filter(
    (entry): entry is [string, Callback] => typeof entry[1] === 'function',
  );
  if (callbacks.length === 0) return work(options);
  const failure = new AbortController();
  const { signal = failure.signal } = options as { signal?: unknown };
  // `work` refuses it.
  if (!(signal instanceof AbortSignal)) return work(options);

  const heeded = callbacks.map(([name, callback]): [string, Callback] => [
    name,
    (...values) => {
      Promise.resolve(callback(...values)).catch((reason: unknown) => {
        failure.abort(reason);
      });
    },
  ]);
  const result = await work({
    ...options,
    ...Object.fromEntries(heeded),
    signal: AbortSignal.any([signal, failure.signal]),
  });
  failure.signal.throwIfAborted();
  return result;
}
