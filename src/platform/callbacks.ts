import { isRecord } from './option-rules.js';

type Callback = (...values: unknown[]) => unknown;

/**
 * Lets the callbacks among a function's options be `async`. They are not awaited. One that rejects stops
 * the work through its signal, as one that throws would, where Node.js would end the host's process.
 */
export function heedingCallbacks<Work extends (...values: never[]) => Promise<unknown>>(
  work: Work,
): Work {
  return (async (...values: unknown[]) => {
    const options = values.find(
      (value): value is Record<string, unknown> => isRecord(value) && callbacksOf(value).length > 0,
    );
    const stopping = new AbortController();
    const { signal = new AbortController().signal } = options ?? {};
    // A bad signal is for the work to refuse.
    if (!options || !(signal instanceof AbortSignal)) return work(...(values as never[]));

    // Not `AbortSignal.any`, which lets a timeout's signal be collected before it fires.
    const passOn = (): void => {
      stopping.abort(signal.reason);
    };
    if (signal.aborted) passOn();
    signal.addEventListener('abort', passOn);
    try {
      const heeded = { ...options, ...guarded(options, stopping), signal: stopping.signal };
      const result = await work(
        ...values.map((value) => (value === options ? heeded : value) as never),
      );
      if (!signal.aborted) stopping.signal.throwIfAborted();
      return result;
    } finally {
      signal.removeEventListener('abort', passOn);
    }
  }) as unknown as Work;
}

function callbacksOf(options: object): [string, Callback][] {
  return Object.entries(options).filter(
    (entry): entry is [string, Callback] =>
      /^on[A-Z]/.test(entry[0]) && typeof entry[1] === 'function',
  );
}

function guarded(options: object, stopping: AbortController): Record<string, Callback> {
  return Object.fromEntries(
    callbacksOf(options).map(([name, callback]): [string, Callback] => [
      name,
      (...values) => {
        Promise.resolve(callback(...values)).catch((reason: unknown) => {
          stopping.abort(reason);
        });
      },
    ]),
  );
}
