/** What Linux lets this process have, which a container or a scheduler sets below what the machine has. */
import { readFileSync } from 'node:fs';
import { posix } from 'node:path';

/** Each is `Infinity` where there is no limit, as on other systems. */
export interface Limits {
  readonly memoryBytes: number;
  /** A quota of processor time, which may be a fraction. */
  readonly cores: number;
  /** `ulimit -v`. */
  readonly addressBytes: number;
}

let own: Limits | undefined;

export function processLimits(): Limits {
  return (own ??= readLimits('/'));
}

/** Node.js sees only the memory limit of the process's own control group, and before 22 no quota. */
export function readLimits(root: string): Limits {
  const read = (...path: string[]): string => readSystemFile(posix.join(root, ...path));
  const groups = groupFolders(read('proc/self/cgroup'));
  const least = (limitsOf: (group: string) => string[][]): number =>
    Math.min(...groups.flatMap(limitsOf).map(([amount, per]) => limitOf(amount, per)));
  return {
    // The files of version 2, and of version 1.
    memoryBytes: least((group) => [
      [read(group, 'memory.max')],
      [read(group, 'memory.limit_in_bytes')],
    ]),
    cores: least((group) => [
      read(group, 'cpu.max').split(' '),
      [read(group, 'cpu.cfs_quota_us'), read(group, 'cpu.cfs_period_us')],
    ]),
    addressBytes: limitOf(/^Max address space +(\d+)/m.exec(read('proc/self/limits'))?.[1]),
  };
}

/** Empty where the system has no such file, or keeps it from us. */
export function readSystemFile(path: string): string {
  try {
    return readFileSync(path, 'utf8').trim();
  } catch {
    return '';
  }
}

/** The process's groups, and all above them. A container may have only the top one, which is its own. */
function groupFolders(membership: string): string[] {
  const lines = membership.matchAll(/^\d+:(|memory|cpu|cpu,cpuacct|cpuacct,cpu):(.*)$/gm);
  return [...lines].flatMap(([, controllers, path]) =>
    path
      .split('/')
      .map((_, last, names) =>
        posix.join('sys/fs/cgroup', controllers, ...names.slice(0, last + 1)),
      ),
  );
}

/** No limit is written as "max", as -1, or not at all. */
function limitOf(amount: string | undefined, per = '1'): number {
  const limit = Number(amount) / Number(per);
  return limit > 0 ? limit : Infinity;
}
