/** Node.js's streams of bytes. */
import { open } from 'node:fs/promises';
import { CHUNK_BYTES } from './chunks.js';
import { codeOf } from './disk-failure.js';
import { DamagedError, messageOf } from './errors.js';

/** Unpacks gzip, a chunk at a time. */
export async function* gunzip(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  const [{ createGunzip }, { pipeline }] = await Promise.all([
    import('node:zlib'),
    import('node:stream'),
  ]);
  try {
    // A failure at either end surfaces in the iteration, which leaves the callback nothing to do.
    yield* pipeline(chunks, createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
  } catch (error) {
    throw codeOf(error)?.startsWith('Z_') ? new DamagedError(messageOf(error)) : error;
  }
}

export async function standardInput(signal?: AbortSignal): Promise<AsyncIterable<Uint8Array>> {
  if (process.stdin.isTTY) throw new Error('it is a terminal. Pipe the data in, or name a file.');
  if (process.stdin.readableEnded)
    throw new Error('it has been read already. Give "-" for one file, and name the others.');
  const { addAbortSignal } = await import('node:stream');
  return signal ? addAbortSignal(signal, process.stdin) : process.stdin;
}

export async function* fileChunks(path: string): AsyncGenerator<Uint8Array> {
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
