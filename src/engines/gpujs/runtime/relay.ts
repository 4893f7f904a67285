/**
 * Only one thread may hold a WebGPU device. The others do the host's work for their own chains and
 * send their passes to it. Tables lie in shared memory, so a message is a few references.
 */
import type { PassCall, Passes } from './passes.js';

interface Request {
  readonly id: number;
  readonly call: PassCall;
}

/** The request that is done, or word that a pass failed and the block is to be given up. */
type Reply = number | 'stop';

/** The device's side. It answers on one channel for each name. */
export class Relay {
  private readonly channels: readonly BroadcastChannel[];
  private readonly answering = new Set<Promise<void>>();
  private failure: { readonly error: unknown } | undefined;

  constructor(names: readonly string[], passes: Passes) {
    this.channels = names.map((name) => {
      const channel = new BroadcastChannel(name);
      channel.onmessage = ({ data }: MessageEvent<Request>): void => {
        const answer = passes
          .run(data.call)
          .catch((error: unknown) => (this.failure ??= { error }))
          .then(() => {
            this.answering.delete(answer);
            channel.postMessage((this.failure ? 'stop' : data.id) satisfies Reply);
          });
        this.answering.add(answer);
      };
      return channel;
    });
  }

  /** Throws what made the threads give up, which would lose its class if they threw it. */
  check(): void {
    if (this.failure) throw this.failure.error;
  }

  /** Waits for the passes that a block which was given up has left running. */
  async close(): Promise<void> {
    for (const channel of this.channels) channel.onmessage = null;
    await Promise.all(this.answering);
    for (const channel of this.channels) channel.close();
  }
}

/** A thread's side. If a pass fails, `work` is abandoned, and `Relay.check` says why. */
export async function throughRelay(
  name: string,
  work: (passes: Passes) => Promise<void>,
): Promise<void> {
  const channel = new BroadcastChannel(name);
  const waiting = new Map<number, () => void>();
  let requests = 0;

  const stopped = new Promise<void>((stop) => {
    channel.onmessage = ({ data }: MessageEvent<Reply>): void => {
      if (data === 'stop') stop();
      else waiting.get(data)?.();
    };
  });
  const run = async (call: PassCall): Promise<void> => {
    const id = requests++;
    channel.postMessage({ id, call } satisfies Request);
    await new Promise<void>((resolve) => waiting.set(id, resolve));
    waiting.delete(id);
  };

  try {
    await Promise.race([work({ run }), stopped]);
  } finally {
    channel.close();
  }
}
