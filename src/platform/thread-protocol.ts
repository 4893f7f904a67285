/** Messages between `Threads` and its workers. Each request gets one reply, in order. */

export type Request =
  | { kind: 'load'; url: string }
  | { kind: 'create'; object: number; url: string; name: string; setup: unknown }
  | { kind: 'call'; object: number; method: string; values: unknown[] }
  | { kind: 'release'; object: number }
  | { kind: 'collect' };

export type Reply =
  | { value: unknown }
  /** Cloning keeps an error's message and stack, but not a class of ours. */
  | { error: unknown; isInputError: boolean };

/** A worker, as its platform gives it. */
export interface Port {
  post(request: Request): void;
  holdProcess(isHeld: boolean): void;
  terminate(): Promise<void>;
}

export interface Listener {
  readonly onReply: (reply: Reply) => void;
  readonly onFailure: (error: Error) => void;
}
