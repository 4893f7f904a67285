/** Objects that live on worker threads. Sampling and diagnostics share one set of threads. */
import { availableParallelism } from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { moduleUrl, takeWorker, type WorkerThread } from './worker.js';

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

  /**
   * @param includesCaller Thread 0 is the calling thread. That saves starting a worker, but the
   * caller's timers and signals must then wait for each call to end.
   */
  constructor(
    readonly count: number,
    private readonly includesCaller = count === 1,
  ) {}

  /** Starts a worker for each core now, so that they load while the caller does something else. */
  prestart(): void {
    const end = Math.min(this.count, availableThreads());
    for (let thread = Number(this.includesCaller); thread < end; thread++) this.worker(thread);
  }

  async create<Setup, Instance>(
    thread: number,
    service: Service<Setup, Instance>,
    setup: Setup,
  ): Promise<Remote<Instance>> {
    if (this.includesCaller && thread === 0) return onThisThread(new service.type(setup));
    const worker = this.worker(thread);
    const url = moduleUrl(service.module);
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
    const worker = this.workers.get(thread) ?? takeWorker();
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
