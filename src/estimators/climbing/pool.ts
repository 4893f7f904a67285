/** Climbers on threads, all with one objective. */
import { sharedArray } from '../../platform/shared-memory.js';
import type { Remote, Service } from '../../platform/threads.js';
import type { EstimatorSetup } from '../estimator.js';
import type { Image } from '../objective/surface.js';
import { Climber, type ClimberSetup } from './climber.js';

export type PoolSetup = Pick<EstimatorSetup, 'threads' | 'deadline' | 'signal'>;

const CLIMBER = { module: 'estimators/climbing/climber.js', type: Climber };

export class Pool<Member = Climber> {
  private readonly members: Promise<Remote<Member>>[] = [];
  private readonly isAborted = sharedArray(Uint8Array, 1);
  private readonly abort = (): void => void this.isAborted.fill(1);

  constructor(
    private readonly service: Service<ClimberSetup, Member>,
    private readonly image: Image,
    private readonly setup: PoolSetup,
  ) {
    setup.signal?.addEventListener('abort', this.abort);
  }

  /** Lends `work` a pool of plain climbers. */
  static for<Result>(
    image: Image,
    setup: PoolSetup,
    work: (pool: Pool) => Promise<Result>,
  ): Promise<Result> {
    const pool = new Pool(CLIMBER, image, setup);
    return work(pool).finally(() => pool.close());
  }

  /** Each thread takes the next task when it is free. The results are in the tasks' order. */
  async map<Result>(
    tasks: number,
    run: (member: Remote<Member>, task: number) => Promise<Result>,
  ): Promise<Result[]> {
    const results = new Array<Result>(tasks);
    let next = 0;
    await this.split(tasks, async (member) => {
      for (let task = next++; task < tasks; task = next++) {
        results[task] = await run(member, task);
        this.setup.signal?.throwIfAborted();
      }
      return [];
    });
    return results;
  }

  /** Each thread takes a run of tasks, the same whenever there are as many. */
  async split<Result>(
    tasks: number,
    run: (member: Remote<Member>, first: number, end: number) => Promise<Result[]>,
  ): Promise<Result[]> {
    const { threads, deadline, signal } = this.setup;
    signal?.throwIfAborted();
    const length = Math.min(threads.count, tasks);
    const firstOf = (thread: number): number => Math.floor((thread * tasks) / length);
    const { image, isAborted } = this;
    const own = { image, isAborted, deadline: performance.timeOrigin + deadline };
    const shares = Array.from({ length }, async (_, thread) => {
      const member = await (this.members[thread] ??= threads.create(thread, this.service, own));
      return run(member, firstOf(thread), firstOf(thread + 1));
    });
    return (await Promise.all(shares)).flat();
  }

  async close(): Promise<void> {
    this.abort();
    this.setup.signal?.removeEventListener('abort', this.abort);
    for (const member of await Promise.allSettled(this.members.splice(0)))
      if (member.status === 'fulfilled') member.value.release();
  }
}
