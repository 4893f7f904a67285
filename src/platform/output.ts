/** Writes text that may be longer than a string can be, to files and to standard output. */
import { open, realpath, rename, rm, stat } from 'node:fs/promises';
import { resolve } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { InputError, messageOf } from './errors.js';

export const STANDARD_OUTPUT = '-';

export interface Output {
  readonly path: string;
  /** The text, in pieces of any length. They are asked for only as fast as they can be written. */
  readonly pieces: Iterable<string>;
}

/** The reader of a pipe has had enough, as `head` does. */
export class ClosedPipeError extends Error {
  override readonly name = 'ClosedPipeError';
}

const CHUNK_CHARACTERS = 1 << 16;

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such folder. Create it first.',
  ENOTDIR: 'there is no such folder. Create it first.',
  EISDIR: 'it is a folder. Name a file in it.',
  EACCES: 'permission is denied. Choose another place.',
  EROFS: 'the disk is read-only. Choose another place.',
  ENOSPC: 'the disk is full. Make room, or choose another place.',
};

export function isSamePath(first: string, second: string): boolean {
  return resolve(first) === resolve(second);
}

/**
 * Half a table would read as a whole one, so each file is written under another name, and all take
 * their own only once all are complete. After a failure, what was there before still stands.
 *
 * @throws ClosedPipeError once the other outputs are written, if one was a pipe that closed early.
 */
export async function writeOutputs(
  outputs: readonly Output[],
  signal?: AbortSignal,
): Promise<void> {
  const drafts: { draft: string; target: string }[] = [];
  let closed: ClosedPipeError | undefined;
  try {
    for (const { path, pieces } of outputs) {
      await writing(path, async () => {
        if (path === STANDARD_OUTPUT) return writeStandardOutput(pieces, signal);
        const existing = await stat(path).catch(() => undefined);
        // A pipe or a device can't be replaced.
        if (existing && !existing.isFile()) return writeFile(path, pieces, signal);
        const target = existing ? await realpath(path) : path;
        const draft = `${target}.${crypto.randomUUID().slice(0, 8)}.part`;
        drafts.push({ draft, target });
        return writeFile(draft, pieces, signal);
      }).catch((error: unknown) => {
        if (!(error instanceof ClosedPipeError)) throw error;
        closed = error;
      });
    }
    for (const { draft, target } of drafts) await writing(target, () => rename(draft, target));
  } catch (error) {
    await Promise.allSettled(drafts.map(({ draft }) => rm(draft)));
    throw error;
  }
  if (closed) throw closed;
}

async function writing(path: string, write: () => Promise<void>): Promise<void> {
  try {
    await write();
  } catch (error) {
    const { code = '', syscall } = (error ?? {}) as NodeJS.ErrnoException;
    if (syscall === undefined) throw error;
    const name = path === STANDARD_OUTPUT ? 'standard output' : path;
    if (code === 'EPIPE') throw new ClosedPipeError(`The reader of ${name} left early.`);
    throw new InputError(`Cannot write ${name}: ${REASONS[code] ?? messageOf(error)}`);
  }
}

async function writeFile(
  path: string,
  pieces: Iterable<string>,
  signal?: AbortSignal,
): Promise<void> {
  const file = await open(path, 'w');
  try {
    for (const chunk of chunks(pieces, signal)) await file.writeFile(chunk);
  } finally {
    await file.close();
  }
}

async function writeStandardOutput(pieces: Iterable<string>, signal?: AbortSignal): Promise<void> {
  // A failure reaches the write's callback. Unheard as an event too, it would end the process.
  const ignore = (): void => undefined;
  process.stdout.on('error', ignore);
  for (const chunk of chunks(pieces, signal)) {
    await new Promise<void>((written, failed) => {
      process.stdout.write(chunk, (error) => {
        if (error) failed(error);
        else written();
      });
    });
    // Writes to a file never wait, which would leave signals no turn.
    await setImmediate();
  }
  process.stdout.off('error', ignore);
}

/** Gathers pieces into few writes. */
export function* chunks(pieces: Iterable<string>, signal?: AbortSignal): Generator<string> {
  let chunk = '';
  for (const piece of pieces) {
    chunk += piece;
    if (chunk.length < CHUNK_CHARACTERS) continue;
    signal?.throwIfAborted();
    yield chunk;
    chunk = '';
  }
  signal?.throwIfAborted();
  if (chunk !== '') yield chunk;
}
