/** Objects that live on worker threads. Sampling and diagnostics share one set of threads. */
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { assetUrl } from './assets.js';
import { InputError, messageOf } from './errors.js';
import type { Reply, Request } from './thread-protocol.js';

/** A class that a thread can load. Its arguments and results must survive structured cloning. */
export interface Service<Setup, Instance> {
  /** The built module that exports the class by its name, from the root of `src`. */
  readonly module: string;
  readonly type: new (setup: Setup) => Instance;
}

type Method = (...values: never[]) => unknown;
type MethodName<Instance> = {
  [Name in keyof Instance]: Instance[Name] extends Method ? Name : never;
}[keyof Instance] &
  string;
type MethodOf<Instance, Name extends keyof Instance> = Extract<Instance[Name], Method>;

/** An object on a thread. Calls run in the order in which they are made. */
export interface Remote<Instance> {
  call<Name extends MethodName<Instance>>(
    method: Name,
    ...values: Parameters<MethodOf<Instance, Name>>
  ): Promise<Awaited<ReturnType<MethodOf<Instance, Name>>>>;
  release(): void;
}

export function availableThreads(): number {
  return availableParallelism();
}

/** Shared memory is left to pile up this far before the threads collect it. */
const MOST_GARBAGE_BYTES = 2 ** 27;

export class Threads {
  private garbageBytes = 0;
  private readonly workers = new Map<number, WorkerThread>();

  /** @param count With 1, the work runs on the calling thread and no worker is started. */
  constructor(readonly count: number) {}

  /** Starts a worker for each core now, so that they load while the caller does something else. */
  prestart(): void {
    if (this.count === 1) return;
    for (let thread = 0; thread < Math.min(this.count, availableThreads()); thread++)
      this.worker(thread);
  }

  async create<Setup, Instance>(
    thread: number,
    service: Service<Setup, Instance>,
    setup: Setup,
  ): Promise<Remote<Instance>> {
    if (this.count === 1) return onThisThread(new service.type(setup));
    const worker = this.worker(thread);
    const url = assetUrl(`dist/src/${service.module}`).href;
    const object = (await worker.send({
      kind: 'create',
      url,
      name: service.type.name,
      setup,
    })) as number;
    return {
      call: (method, ...values) => worker.send({ kind: 'call', object, method, values }) as never,
      release: () => {
        // A worker that has gone has released everything already.
        worker.send({ kind: 'release', object }).catch(() => undefined);
      },
    };
  }

  /** Notes that shared memory has fallen out of use. It is freed once every thread has let go. */
  async discard(bytes: number): Promise<void> {
    this.garbageBytes += bytes;
    if (this.garbageBytes < MOST_GARBAGE_BYTES) return;
    this.garbageBytes = 0;
    const workers = [...this.workers.values()].map((worker) => worker.send({ kind: 'collect' }));
    (await import('./garbage.js')).collectGarbage();
    await Promise.all(workers);
  }

  async close(): Promise<void> {
    const workers = [...this.workers.values()];
    this.workers.clear();
    await Promise.all(workers.map((worker) => worker.terminate()));
  }

  private worker(thread: number): WorkerThread {
    const worker = this.workers.get(thread) ?? new WorkerThread();
    this.workers.set(thread, worker);
    return worker;
  }
}

function onThisThread<Instance>(instance: Instance): Remote<Instance> {
  return {
    async call(method, ...values): Promise<never> {
      // Gives signals and timers their turn between long calls.
      await setImmediate();
      return (instance[method] as Method)(...values) as never;
    },
    release: () => undefined,
  };
}

class WorkerThread {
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

  async terminate(): Promise<void> {
    await this.worker.terminate();
  }

  private fail(error: Error): void {
    this.failure ??= error;
    for (const caller of this.waiting.splice(0)) caller.reject(this.failure);
  }
}
