/** What each worker of `Threads` runs. */
import { parentPort } from 'node:worker_threads';
import { InputError } from './errors.js';
import type { Reply, Request } from './thread-protocol.js';

type Instance = Record<string, (...values: unknown[]) => unknown>;

const objects = new Map<number, Instance>();
let created = 0;

async function handle(request: Request): Promise<unknown> {
  switch (request.kind) {
    case 'load':
      await import(request.url);
      return undefined;
    case 'create': {
      const exports = (await import(request.url)) as Record<
        string,
        new (setup: unknown) => Instance
      >;
      objects.set(created, new exports[request.name](request.setup));
      return created++;
    }
    case 'call': {
      const instance = objects.get(request.object);
      if (instance === undefined)
        throw new Error(`${request.method} was called on a released object.`);
      return instance[request.method](...request.values);
    }
    case 'release':
      return objects.delete(request.object);
    case 'collect':
      await (await import('./garbage.js')).collectGarbage();
      return undefined;
  }
}

function reply(message: Reply): void {
  parentPort?.postMessage(message);
}

let queue = Promise.resolve();
parentPort?.on('message', (request: Request) => {
  queue = queue.then(async () => {
    try {
      reply({ value: await handle(request) });
    } catch (error) {
      reply({ error, isInputError: error instanceof InputError });
    }
  });
});
