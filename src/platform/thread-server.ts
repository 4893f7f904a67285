/** A worker's side of `thread-protocol.ts`. */
import { InputError } from './errors.js';
import type { Reply, Request } from './thread-protocol.js';

type Instance = Record<string, (...values: unknown[]) => unknown>;

/** Finds a class of a module, or with no name only loads that. */
export type Loader = (url: string, name?: string) => Promise<unknown>;

/** @returns What answers each request, once those before it are answered. It never rejects. */
export function createServer(load: Loader): (request: Request) => Promise<Reply> {
  const objects = new Map<number, Instance>();

  async function handle(request: Request): Promise<unknown> {
    switch (request.kind) {
      case 'load':
        await load(request.url);
        return undefined;
      case 'create': {
        const type = (await load(request.url, request.name)) as new (setup: unknown) => Instance;
        objects.set(request.object, new type(request.setup));
        return undefined;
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

  let queue = Promise.resolve<Reply>({ value: undefined });
  return (request) =>
    (queue = queue
      .then(() => handle(request))
      .then(
        (value) => ({ value }),
        (error: unknown) => ({ error, isInputError: error instanceof InputError }),
      ));
}
