/** Messages between `Threads` and its workers. Each request gets one reply, in order. */

export type Request =
  | { kind: 'create'; url: string; name: string; setup: unknown }
  | { kind: 'call'; object: number; method: string; values: unknown[] }
  | { kind: 'release'; object: number }
  | { kind: 'collect' };

export type Reply = { value: unknown } | { error: unknown };
