/**
 * The `webgpu` engine on several GPUs. A driver decides which it shows as it loads, so each has a
 * process of its own.
 */
import { nodesOf } from '../../model/algebra.js';
import { adopt } from '../../model/expression.js';
import { actionsOf, PROGRAM_VERSION, type Program } from '../../model/sweep/program.js';
import type { DrawShape } from '../../models/draws.js';
import { DeviceError, InputError, messageOf } from '../../platform/errors.js';
import { createInProcess } from '../../platform/subprocess.js';
import { Threads, type Remote } from '../../platform/threads.js';
import type { Card } from '../../platform/webgpu.js';
import type { Chains, Engine, Job } from '../engine.js';
import { splitChains } from '../split-chains.js';
import { startChains } from './chains.js';
import { openDevice } from './device.js';
import { openWebGpuEngine } from './engine.js';
import { Layout } from './layout.js';
import { Pipelines } from './pipelines.js';

const METHODS = [
  'tune',
  'advance',
  'takeMoments',
  'readStretch',
  'writeStretch',
  'save',
  'restore',
  'close',
] as const;

type Method = (typeof METHODS)[number];

/** What runs in a card's process. */
export class CardServer {
  private readonly pipelines: Promise<Pipelines>;
  private readonly jobs: Required<Pick<Chains, Method>>[] = [];

  constructor(device: string) {
    this.pipelines = openDevice({ device, threads: new Threads(1) }).then(
      (own) => new Pipelines(own),
    );
    // `name` reports it.
    this.pipelines.catch(() => undefined);
  }

  async name(): Promise<string> {
    return (await this.pipelines).device.name;
  }

  /** @returns The job's number. */
  async start(program: Program, shape: DrawShape, job: Omit<Job, 'model'>): Promise<number> {
    const stores = actionsOf(program).flatMap((action) =>
      'stores' in action ? [...action.stores, ...('totals' in action ? action.totals : [])] : [],
    );
    adopt(nodesOf([...program.memory.offsets.keys(), ...stores.flat()]));
    const chains = await startChains(await this.pipelines, new Layout(program, shape), job);
    return this.jobs.push(chains) - 1;
  }

  call(job: number, method: Method, value: unknown): Promise<unknown> {
    return this.jobs[job][method](value as never);
  }
}

/**
 * @param first The engine on the first of them, in this process. It is closed once they all open, since
 * Dawn keeps a thread busy while it has a device.
 * @throws InputError or DeviceError if any card will not open.
 */
export async function openOnCards(
  first: Engine,
  cards: readonly Card[],
  threads: Threads,
): Promise<Engine> {
  const service = { module: 'engines/webgpu/cards.js', type: CardServer };
  const servers: Remote<CardServer>[] = [];
  const release = (): void => {
    // One whose process did not start has left a gap.
    servers.forEach((server) => {
      server.release();
    });
  };
  const opening = cards.map(async ({ name, variables }, at) => {
    servers[at] = await createInProcess(service, name, variables);
    const opened = await servers[at].call('name');
    if (opened !== name) throw new DeviceError(`${opened} opened in its place`);
  });
  for (const [at, outcome] of (await Promise.allSettled(opening)).entries()) {
    if (outcome.status === 'fulfilled') continue;
    release();
    throw failureOf(cards[at], outcome.reason);
  }

  await first.close();
  const names = cards.map(({ name }) => name);
  return {
    ...first,
    device: new Set(names).size > 1 ? names.join(' + ') : `${names.length} × ${names[0]}`,
    start: (job) =>
      splitChains(
        job,
        servers.map((server, at) => (share) => startOn(server, cards[at], share)),
        threads,
      ),
    async evaluate(model, probes) {
      const engine = await openWebGpuEngine({ threads, device: first.device });
      return engine.evaluate(model, probes).finally(() => engine.close());
    },
    close(): Promise<void> {
      release();
      return Promise.resolve();
    },
  };
}

async function startOn(
  server: Remote<CardServer>,
  card: Card,
  { model, ...job }: Job,
): Promise<Chains> {
  const fail = (error: unknown): never => {
    throw failureOf(card, error);
  };
  const number = await server.call('start', model.program(), model.shape, job).catch(fail);
  const methods = METHODS.map((method) => [
    method,
    (value: unknown) => server.call('call', number, method, value).catch(fail),
  ]);
  return { ...(Object.fromEntries(methods) as Pick<Chains, Method>), version: PROGRAM_VERSION };
}

/** A message keeps no class of error but `InputError`. */
function failureOf({ name }: Card, error: unknown): Error {
  if (error instanceof InputError) return error;
  const message = messageOf(error);
  return new DeviceError(message.startsWith(name) ? message : `${name} failed: ${message}`);
}
