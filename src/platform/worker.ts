/** One worker thread, and the queue of those who wait for its replies. */
import { Worker } from 'node:worker_threads';
import { assetUrl } from './assets.js';
import { InputError, messageOf } from './errors.js';
import { availableCores } from './machine.js';
import type { Reply, Request } from './thread-protocol.js';

/** @param module A built module, from the root of `src`. */
export function moduleUrl(module: string): string {
  return assetUrl(`dist/src/${module}`).href;
}

/** The command's bundler may have turned `Name` into `_Name` or `Name2`. Workers load no bundle. */
export function exportedName({ name }: { readonly name: string }): string {
  return name.replace(/^_|\d+$/g, '');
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
  // The parent's flags, such as --input-type or --eval, are not meant for our worker.
  private readonly worker = new Worker(assetUrl('dist/src/platform/thread-main.js'), {
    execArgv: [],
  });
  private readonly waiting: { resolve(value: unknown): void; reject(error: unknown): void }[] = [];
  private failure: Error | undefined;

  constructor() {
    this.worker.on('message', (reply: Reply) => {
      const caller = this.waiting.shift();
      if ('value' in reply) caller?.resolve(reply.value);
      else
        caller?.reject(reply.isInputError ? new InputError(messageOf(reply.error)) : reply.error);
    });
    this.worker.on('error', (error) => {
      this.fail(error);
    });
    this.worker.on('exit', () => {
      this.fail(new Error('A worker thread stopped before its work was done.'));
    });
  }

  send(request: Request): Promise<unknown> {
    if (this.failure) return Promise.reject(this.failure);
    return new Promise((resolve, reject) => {
      this.worker.postMessage(request);
      this.waiting.push({ resolve, reject });
    });
  }

  holdProcess(isHeld: boolean): void {
    if (isHeld) this.worker.ref();
    else this.worker.unref();
  }

  async terminate(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const caller of this.waiting.splice(0)) caller.reject(this.failure);
  }
}
