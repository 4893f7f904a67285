/** Node.js's worker threads. */
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { assetUrl } from './assets.js';
import type { Listener, Port, Reply } from './thread-protocol.js';

/** Lets timers, signals and I/O run. */
export const nextTurn: () => Promise<void> = setImmediate;

/** @param module A built module, from the root of `src`. */
export function moduleUrl(module: string): string {
  return assetUrl(`dist/src/${module}`).href;
}

export function spawnWorker(listener: Listener): Port {
  // The parent's flags, such as --input-type or --eval, are not meant for our worker.
  const worker = new Worker(assetUrl('dist/src/platform/thread-main.js'), { execArgv: [] });
  worker.on('message', (reply: Reply) => {
    listener.onReply(reply);
  });
  worker.on('error', listener.onFailure);
  worker.on('exit', () => {
    listener.onFailure(new Error('A worker thread stopped before its work was done.'));
  });
  return {
    post(request): void {
      worker.postMessage(request);
    },
    holdProcess(isHeld): void {
      if (isHeld) worker.ref();
      else worker.unref();
    },
    async terminate(): Promise<void> {
      await worker.terminate();
    },
  };
}

/** How many threads are worth giving this to. */
export const mostHoldersOf: (setup: unknown) => number = () => Infinity;
