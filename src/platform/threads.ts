/** Objects that live on worker threads. Sampling and diagnostics share one set of threads. */
import { missingNodeFlags, threadsThatFit } from './address-space.js';
import { InputError } from './errors.js';
import { availableCores } from './machine.js';
import { moduleUrl, mostHoldersOf, nextTurn } from './thread-host.js';
import { exportedName, takeWorker, type WorkerThread } from './worker.js';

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
  return threadsThatFit(availableCores());
}

/** Whoever makes the first WebAssembly memory of a job asks this. */
export function requireAddresses(threads = availableThreads()): void {
  const flags = missingNodeFlags(threads);
  if (flags.length > 0)
    throw new InputError(
      `Under this ulimit -v, WebAssembly cannot reserve its memory. Lift the limit, or start Node.js with "${flags.join(' ')}".`,
    );
}

let isCallerFree = false;

/** For a program that has nothing else to do. A library's host needs its own thread. */
export function lendCallingThread(): void {
  isCallerFree = true;
}

let isFirstJob = true;

/** Whence a time limit counts. The first job of such a program also answers for its start-up. */
export function startOfLimit(began: number): number {
  const start = isCallerFree && isFirstJob ? 0 : began;
  isFirstJob = false;
  return start;
}

/** Shared memory is left to pile up this far before the threads collect it. */
const MOST_GARBAGE_BYTES = 2 ** 27;

export class Threads {
  readonly count: number;
  private garbageBytes = 0;
  private readonly workers = new Map<number, WorkerThread>();

  /**
   * Thread 0 is the calling thread. That saves starting a worker, but the caller's timers and
   * signals must then wait for a call to end, or to `takeTurns`.
   */
  private readonly includesCaller: boolean;

  /** @param isBrief The job is over in a few seconds. */
  constructor(wanted: number, isBrief = false) {
    this.count = threadsThatFit(wanted);
    this.includesCaller = this.count === 1 || (isBrief && isCallerFree);
    requireAddresses(this.count);
  }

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
    const isHere = (this.includesCaller && thread === 0) || thread >= mostHoldersOf(setup);
    if (isHere) return onThisThread(new service.type(setup));
    return onWorker(this.worker(thread), service, setup);
  }

  /** Notes that shared memory has fallen out of use. It is freed once every thread has let go. */
  async discard(bytes: number): Promise<void> {
    this.garbageBytes += bytes;
    if (this.garbageBytes < MOST_GARBAGE_BYTES) return;
    this.garbageBytes = 0;
    const workers = [...this.workers.values()].map((worker) => worker.send({ kind: 'collect' }));
    await Promise.all([(await import('./garbage.js')).collectGarbage(), ...workers]);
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

const TURN_MILLISECONDS = 20;
let turnEnds = 0;

/** Awaited between the steps of long work, it lets timers, signals and I/O run now and then. */
export async function takeTurns(signal?: AbortSignal): Promise<void> {
  if (performance.now() >= turnEnds) {
    await nextTurn();
    turnEnds = performance.now() + TURN_MILLISECONDS;
  }
  signal?.throwIfAborted();
}

/** Does one piece of work that cannot take turns, on a worker that `signal` ends at once. */
export async function runOnWorker<Setup, Result>(
  service: Service<Setup, { run(): Result }>,
  setup: Setup,
  signal?: AbortSignal,
): Promise<Result> {
  signal?.throwIfAborted();
  const worker = takeWorker();
  const stop = (): void => void worker.terminate();
  signal?.addEventListener('abort', stop);
  try {
    return await (await onWorker(worker, service, setup)).call('run');
  } catch (error) {
    throw signal?.aborted ? signal.reason : error;
  } finally {
    signal?.removeEventListener('abort', stop);
    await worker.terminate();
  }
}

let objectsCreated = 0;

export async function onWorker<Setup, Instance>(
  worker: WorkerThread,
  service: Service<Setup, Instance>,
  setup: Setup,
): Promise<Remote<Instance>> {
  const url = moduleUrl(service.module);
  const object = objectsCreated++;
  await worker.send({ kind: 'create', object, url, name: exportedName(service.type), setup });
  return {
    call: (method, ...values) => worker.send({ kind: 'call', object, method, values }) as never,
    release: () => {
      // A worker that has gone has released everything already.
      worker.send({ kind: 'release', object }).catch(() => undefined);
    },
  };
}

function onThisThread<Instance>(instance: Instance): Remote<Instance> {
  return {
    async call(method, ...values): Promise<never> {
      // Gives signals and timers their turn between long calls.
      await nextTurn();
      return (instance[method] as Method)(...values) as never;
    },
    release: () => undefined,
  };
}
