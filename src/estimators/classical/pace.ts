/** Awaited between the steps of a long loop, with how far it has come, from 0 to 1. */
export type Pace = (fraction: number) => Promise<void>;

const TURN_MILLISECONDS = 50;

/** Gives signals and timers a turn now and then. It rejects once `signal` is aborted. */
export function createPace(signal?: AbortSignal, onProgress?: (fraction: number) => void): Pace {
  let turnAt = 0;
  return async (fraction) => {
    if (performance.now() < turnAt) return;
    onProgress?.(fraction);
    await new Promise((resume) => setTimeout(resume));
    signal?.throwIfAborted();
    turnAt = performance.now() + TURN_MILLISECONDS;
  };
}

/** For a stage that takes the work from `from` to `to`. */
export function paceBetween(pace: Pace, from: number, to: number): Pace {
  return (fraction) => pace(from + fraction * (to - from));
}
