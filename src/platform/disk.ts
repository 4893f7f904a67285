/** Files and folders that must outlive a crash: what these functions have written is on the disk. */
import { createHash } from 'node:crypto';
import { mkdir, open, readdir, realpath, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { InputError } from './errors.js';

export { join as joinPath };

/** One call reads, writes or hashes at most this much: the limit is 2 GB, and signals need a turn. */
const PART_BYTES = 1 << 26;

/** The names in a folder; `null` if nothing is at the path. */
export async function listFolder(path: string): Promise<string[] | 'file' | null> {
  try {
    return await readdir(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'ENOENT' && code !== 'ENOTDIR') throw error;
    return (await fileSize(path)) === null ? null : 'file';
  }
}

/** `null` if there is no such file. */
export async function fileSize(path: string): Promise<number | null> {
  try {
    return (await stat(path)).size;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return null;
    throw error;
  }
}

/** The real path of what is at `path`, then of each folder above it; none if nothing is there. */
export async function ancestry(path: string): Promise<string[]> {
  const paths: string[] = [];
  let next = await realpath(path).catch(() => null);
  for (; next !== null && next !== paths.at(-1); next = dirname(next)) paths.push(next);
  return paths;
}

/** Follows links. A path with nothing at it is the same as no other. */
export async function isSameEntry(first: string, second: string): Promise<boolean> {
  const real = await Promise.all([first, second].map((path) => realpath(path).catch(() => null)));
  return real[0] !== null && real[0] === real[1];
}

export async function makeFolder(path: string): Promise<void> {
  const firstMade = await mkdir(path, { recursive: true });
  if (firstMade !== undefined) await syncFolder(dirname(firstMade));
}

/** Of a link, only the link goes. */
export function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true });
}

/** The file's name is safe only after `syncFolder` or `moveInto`. */
export async function writeDurably(
  path: string,
  pieces: Iterable<string | Uint8Array>,
): Promise<void> {
  const file = await open(path, 'w');
  try {
    for (const piece of pieces) await file.writeFile(piece);
    await file.datasync();
  } finally {
    await file.close();
  }
}

/** Atomic for a file. A folder cannot replace another, so that must be removed first. */
export async function moveInto(path: string, draft: string): Promise<void> {
  await rename(draft, path);
  await syncFolder(dirname(path));
}

export async function syncFolder(path: string): Promise<void> {
  // Windows, and some network file systems, cannot sync a folder.
  if (process.platform === 'win32') return;
  const folder = await open(path);
  try {
    await folder.sync();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code !== 'EINVAL' && code !== 'ENOTSUP') throw error;
  } finally {
    await folder.close();
  }
}

/** Fills `target` from byte `offset` of the file on, or as much of it as the file reaches. */
export async function readInto(target: Uint8Array, path: string, offset: number): Promise<void> {
  const file = await open(path);
  try {
    for (let done = 0; done < target.length;) {
      const length = Math.min(PART_BYTES, target.length - done);
      const { bytesRead } = await file.read(target, done, length, offset + done);
      if (bytesRead === 0) return;
      done += bytesRead;
    }
  } finally {
    await file.close();
  }
}

export function sha256(bytes: Uint8Array): string {
  const hash = createHash('sha256');
  for (let start = 0; start < bytes.length; start += PART_BYTES)
    hash.update(bytes.subarray(start, start + PART_BYTES));
  return hash.digest('hex');
}

const REASONS: Partial<Record<string, string>> = {
  ENOTDIR: 'part of its path is a file',
  EEXIST: 'part of its path is a file',
  EACCES: 'permission is denied',
  EPERM: 'permission is denied',
  EROFS: 'the disk is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'your disk quota is used up',
  EFBIG: 'a file would pass the limit on its size',
};

/** Why the system refused; `null` if the error is not the system's. */
export function diskFailure(error: unknown): string | null {
  const { code = '', syscall, message } = (error ?? {}) as NodeJS.ErrnoException;
  return syscall === undefined ? null : (REASONS[code] ?? message);
}

/** Turns the system's refusal into an `InputError` that begins with `what`. */
export async function explainingFailure<Value>(
  what: string,
  work: () => Promise<Value>,
): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    const reason = diskFailure(error);
    throw reason === null ? error : new InputError(`${what}: ${reason}.`);
  }
}
