/** One worker thread, and the queue of those who wait for its replies. */
import { InputError, messageOf } from './errors.js';
import { availableCores } from './machine.js';
import { moduleUrl, spawnWorker } from './thread-host.js';
import type { Port, Request } from './thread-protocol.js';

/** The command's bundler may have turned `Name` into `_Name` or `Name2`. Workers load no bundle. */
export function exportedName({ name }: { readonly name: string }): string {
  return name.replace(/^_|\d{1,3}$/g, '');
}

let spare: WorkerThread | undefined;

/**
 * Starts a worker that loads these modules while this thread loads its own. It keeps no process
 * alive until it is taken.
 */
export function startSpareWorker(modules: readonly string[]): void {
  if (spare || availableCores() === 1) return;
  spare = new WorkerThread();
  spare.holdProcess(false);
  // Whoever needs one of them meets the same failure, and reports it.
  for (const module of modules)
    spare.send({ kind: 'load', url: moduleUrl(module) }).catch(() => undefined);
}

export function takeWorker(): WorkerThread {
  const worker = spare ?? new WorkerThread();
  spare = undefined;
  worker.holdProcess(true);
  return worker;
}

export class WorkerThread {
  private readonly port: Port;
  private readonly waiting: { resolve(value: unknown): void; reject(error: unknown): void }[] = [];
  private failure: Error | undefined;

  constructor(spawn = spawnWorker) {
    this.port = spawn({
      onReply: (reply) => {
        const caller = this.waiting.shift();
        if ('value' in reply) caller?.resolve(reply.value);
        else
          caller?.reject(reply.isInputError ? new InputError(messageOf(reply.error)) : reply.error);
      },
      onFailure: (error) => {
        this.failure ??= error;
        for (const caller of this.waiting.splice(0)) caller.reject(this.failure);
      },
    });
  }

  send(request: Request): Promise<unknown> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.port.post(request);
      this.waiting.push({ resolve, reject });
    });
  }

  holdProcess(isHeld: boolean): void {
    this.port.holdProcess(isHeld);
  }

  terminate(): Promise<void> {
    return this.port.terminate();
  }
}
