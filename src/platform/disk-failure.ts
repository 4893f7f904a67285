/** The system's refusals, in words. */
import { InputError } from './errors.js';

const ELSEWHERE = 'Choose another place.';
const MAKE_ROOM = 'Make room, or choose another place.';

const REFUSALS: Partial<Record<string, readonly [reason: string, remedy: string]>> = {
  ENOENT: ['there is no such folder', 'Create it first.'],
  ENOTDIR: ['part of its path is a file', ELSEWHERE],
  EEXIST: ['part of its path is a file', ELSEWHERE],
  EISDIR: ['it is a folder', 'Name a file in it.'],
  EACCES: ['permission is denied', ELSEWHERE],
  EPERM: ['permission is denied, or another program has it open', 'Close it, or choose another.'],
  EBUSY: ['another program has it open', 'Close it there.'],
  EROFS: ['the disk is read-only', ELSEWHERE],
  ENOSPC: ['the disk is full', MAKE_ROOM],
  EDQUOT: ['your disk quota is used up', MAKE_ROOM],
  EFBIG: ['a file would pass the limit on its size', 'Raise it, as by "ulimit -f".'],
};

class DiskError extends InputError {
  constructor(
    what: string,
    readonly reason: string,
    remedy: string,
  ) {
    super(`${what}: ${reason}. ${remedy}`.trimEnd());
  }
}

export function codeOf(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | null)?.code;
}

/**
 * Turns the system's refusal into a `DiskError` that begins with `what`.
 *
 * @param remedy Stands in for the usual one, which is meant for a place that is being written.
 */
export async function explainingFailure<Value>(
  what: string,
  work: () => Promise<Value>,
  remedy?: string,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    if (error instanceof DiskError && remedy !== undefined)
      throw new DiskError(what, error.reason, remedy);
    const { code = '', syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const [reason, usual] = REFUSALS[code] ?? [message, ''];
    throw new DiskError(what, reason, remedy ?? usual);
  }
}
