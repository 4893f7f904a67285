/** Files and standard input, as streams of bytes. */
import { open } from 'node:fs/promises';
import { InputError, messageOf } from './errors.js';

export const STANDARD_INPUT = '-';

const CHUNK_BYTES = 1 << 18;

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file. Check its name and folder.',
  ENOTDIR: 'there is no such file. Check its name and folder.',
  EISDIR: 'it is a folder. Name the files in it.',
  EACCES: 'permission is denied. Check who may read it.',
};

/** How messages refer to a path. */
export function displayName(path: string): string {
  return path === STANDARD_INPUT ? 'standard input' : path;
}

export async function* readChunks(path: string, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  try {
    yield* path === STANDARD_INPUT ? await standardInput(signal) : fileChunks(path);
  } catch (error) {
    signal?.throwIfAborted();
    const reason = REASONS[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot read ${displayName(path)}: ${reason}`);
  }
}

/** Unpacks gzip, a chunk at a time. */
export async function* gunzip(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([
    import('node:zlib'),
    import('node:stream'),
  ]);
  try {
    // A failure at either end surfaces in the iteration, which leaves the callback nothing to do.
    yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  } catch (error) {
    if (!(error as NodeJS.ErrnoException).code?.startsWith('Z_')) throw error;
    throw new InputError(
      `${name} is a damaged gzip file (${messageOf(error)}). Copy or compress it again.`,
    );
  }
}

async function standardInput(signal?: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  if (process.stdin.isTTY) throw new Error('it is a terminal. Pipe the data in, or name a file.');
  if (process.stdin.readableEnded)
    throw new Error('it has been read already. Give "-" for one file, and name the others.');
  const { addAbortSignal } = await import('node:stream');
  return signal ? addAbortSignal(signal, process.stdin) : process.stdin;
}

async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
  const file = await open(path);
  try {
    for (;;) {
      const { buffer, bytesRead } = await file.read(new Uint8Array(CHUNK_BYTES), 0, CHUNK_BYTES);
      if (bytesRead === 0) return;
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}
