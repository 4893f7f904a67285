import { isRecord } from './option-rules.js';

type Callback = (...values: unknown[]) => unknown;

/**
 * Lets the callbacks among a function's options be `async`. They are not awaited. One that rejects stops
 * the work through its signal, as one that throws would, where Node.js would end the host's process.
 */
export function heedingCallbacks<Work extends (...values: never[]) => Promise<unknown>>(
  work: Work,
): Work {
  return (async (...values) => {
    const failure = new AbortController();
    const result = await work(...values.map((value) => heeded(value, failure) as never));
    failure.signal.throwIfAborted();
    return result;
  }) as Work;
}

/** Anything but options with callbacks stays as it is. So does a bad signal, for the work to refuse. */
function heeded(options: unknown, failure: AbortController): unknown {
  if (!isRecord(options)) return options;
  const { signal = failure.signal } = options;
  const callbacks = Object.entries(options).filter(
    (entry): entry is [string, Callback] =>
      /^on[A-Z]/.test(entry[0]) && typeof entry[1] === 'function',
  );
  if (callbacks.length === 0 || !(signal instanceof AbortSignal)) return options;

  const guarded = callbacks.map(([name, callback]): [string, Callback] => [
    name,
    (...values) => {
      Promise.resolve(callback(...values)).catch((reason: unknown) => {
        failure.abort(reason);
      });
    },
  ]);
  return {
    ...options,
    ...Object.fromEntries(guarded),
    signal: AbortSignal.any([signal, failure.signal]),
  };
}
