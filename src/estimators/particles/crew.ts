/** Groups of particles or chains, shared out among threads. Results come back in the groups' order. */
import type { Remote, Service, Threads } from '../../platform/threads.js';

/** The groups that one thread runs. */
export interface Share {
  readonly first: number;
  readonly count: number;
}

export class Crew<Member> {
  private constructor(private readonly members: readonly Remote<Member>[]) {}

  static async start<Setup, Member>(
    threads: Threads,
    groups: number,
    service: Service<Setup & Share, Member>,
    setup: Setup,
  ): Promise<Crew<Member>> {
    const length = Math.min(threads.count, groups);
    const firstOf = (thread: number): number => Math.floor((thread * groups) / length);
    const members = Array.from({ length }, (_, thread) => {
      const share = { first: firstOf(thread), count: firstOf(thread + 1) - firstOf(thread) };
      return threads.create(thread, service, { ...setup, ...share });
    });
    return new Crew(await Promise.all(members));
  }

  /** @param task Gives one result for each of the member's groups. */
  async ask<Result>(task: (member: Remote<Member>) => Promise<Result[]>): Promise<Result[]> {
    return (await Promise.all(this.members.map(task))).flat();
  }

  release(): void {
    for (const member of this.members) member.release();
  }
}
