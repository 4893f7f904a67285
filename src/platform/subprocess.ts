/** Work in a process of its own, which can be ended even while it hangs in a driver. */
import { fork, type ChildProcess } from 'node:child_process';
import { mkdtemp, open, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { nodeFlagsFor } from './address-space.js';
import { assetUrl } from './assets.js';
import { unspill } from './spill.js';
import { moduleUrl } from './thread-host.js';
import type { Listener, Port, Reply } from './thread-protocol.js';
import { onWorker, type Remote, type Service } from './threads.js';
import { exportedName, WorkerThread } from './worker.js';

export interface Workplace {
  /** Empty, and removed however the work ends. */
  readonly folder: string;
  /** Says how far the work has come, in case it never ends. */
  readonly note: (text: string) => void;
}

/** A function that a process can load. Its argument and result must survive structured cloning. */
export interface Task<Request, Result> {
  /** The built module that exports the function by its name, from the root of `src`. */
  readonly module: string;
  readonly run: (request: Request, workplace: Workplace) => Promise<Result>;
}

export type Ending<Result> =
  | { readonly kind: 'done'; readonly value: Result }
  | { readonly kind: 'failed'; readonly name: string; readonly message: string }
  /** With the last note. */
  | { readonly kind: 'timed-out'; readonly message: string };

export interface Order {
  readonly url: string;
  readonly name: string;
  readonly request: unknown;
  readonly folder: string;
}

export type Message = Ending<unknown> | { readonly kind: 'note'; readonly message: string };

const LAST_CHARACTERS = 400;

export async function runInProcess<Request, Result>(
  task: Task<Request, Result>,
  request: Request,
  { seconds, threads, signal }: { seconds: number; threads: number; signal?: AbortSignal },
): Promise<Ending<Result>> {
  const folder = await mkdtemp(join(tmpdir(), 'condorcet-'));
  const child = start('process-main', nodeFlagsFor(threads));
  let stop = (): void => undefined;
  let timer: NodeJS.Timeout | undefined;
  try {
    signal?.throwIfAborted();
    const ending = await new Promise<Ending<Result>>((end, fail) => {
      let note = 'starting';
      child.on('message', (message: Message) => {
        if (message.kind === 'note') note = message.message;
        else end(message as Ending<Result>);
      });
      onEnd(child, (cause, complaints) => {
        const message = `Its process ended (${cause}) while ${note}. ${complaints}`.trim();
        end({ kind: 'failed', name: 'Error', message });
      });
      child.on('error', fail);
      stop = () => {
        end({ kind: 'timed-out', message: note });
      };
      timer = setTimeout(stop, 1000 * seconds);
      signal?.addEventListener('abort', stop);
      const order: Order = {
        url: moduleUrl(task.module),
        name: exportedName(task.run),
        request,
        folder,
      };
      child.send(order);
    });
    signal?.throwIfAborted();
    return ending;
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', stop);
    kill(child);
    await rm(folder, { recursive: true, force: true, maxRetries: 5 });
  }
}

/** Like `Threads.create`, in a process with these further variables. Releasing the object ends that. */
export async function createInProcess<Setup, Instance>(
  service: Service<Setup, Instance>,
  setup: Setup,
  variables: Readonly<Record<string, string>>,
): Promise<Remote<Instance>> {
  const path = join(tmpdir(), `condorcet-${crypto.randomUUID()}`);
  const file = await open(path, 'wx+', 0o600);
  await rm(path);
  const worker = new WorkerThread((listener) =>
    portOf(start('service-main', [], variables, [file.fd]), listener),
  );
  const release = (): void => void Promise.allSettled([worker.terminate(), file.close()]);
  const remote = await onWorker(worker, service, setup).catch((error: unknown) => {
    release();
    throw error;
  });
  // The file holds one reply at a time.
  let last: Promise<unknown> = Promise.resolve();
  return {
    call(method, ...values): Promise<never> {
      const reply = last.then(async () => unspill(await remote.call(method, ...values), file));
      last = reply.catch(() => undefined);
      return reply as Promise<never>;
    },
    release,
  };
}

function portOf(child: ChildProcess, { onReply, onFailure }: Listener): Port {
  child.on('message', (reply: Reply) => {
    onReply(reply);
  });
  child.on('error', onFailure);
  onEnd(child, (cause, complaints) => {
    onFailure(new Error(`its process ended (${cause}). ${complaints}`.trim()));
  });
  return {
    // A process that has gone is reported by its end, which says more.
    post: (request) => child.send(request, () => undefined),
    holdProcess: () => undefined,
    terminate(): Promise<void> {
      kill(child);
      onFailure(new Error('its process was ended'));
      return Promise.resolve();
    },
  };
}

function start(
  main: string,
  execArgv: string[],
  variables = {},
  files: number[] = [],
): ChildProcess {
  return fork(assetUrl(`dist/src/platform/${main}.js`), {
    execArgv,
    env: { ...process.env, ...variables },
    serialization: 'advanced',
    stdio: ['ignore', 'ignore', 'pipe', 'ipc', ...files],
  });
}

function onEnd(child: ChildProcess, report: (cause: string, complaints: string) => void): void {
  let complaints = '';
  child.stderr?.setEncoding('utf8').on('data', (text: string) => {
    complaints = (complaints + text).slice(-LAST_CHARACTERS);
  });
  child.on('close', (status, killer) => {
    report(String(killer ?? status), complaints.replace(/\s+/g, ' '));
  });
}

/** One that is stuck in the kernel outlives even this signal, so nothing waits for it. */
function kill(child: ChildProcess): void {
  child.kill('SIGKILL');
  child.stderr?.destroy();
  child.channel?.unref();
  child.unref();
}
