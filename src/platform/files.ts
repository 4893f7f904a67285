/** Files and standard input, as streams of bytes. */
import { blobChunks } from './chunks.js';
import { codeOf } from './disk-failure.js';
import { DamagedError, InputError, messageOf } from './errors.js';
import { fileChunks, gunzip, standardInput } from './streams.js';

export const STANDARD_INPUT = '-';

/** A path, or a file that a page was given. */
export type FileSource = string | File;

const REASONS: Partial<Record<string, string>> = {
  ENOENT: 'there is no such file. Check its name and folder.',
  ENOTDIR: 'there is no such file. Check its name and folder.',
  EISDIR: 'it is a folder. Name the files in it.',
  EACCES: 'permission is denied. Check who may read it.',
};

export function isFileSource(value: unknown): value is FileSource {
  return typeof value === 'string' || value instanceof File;
}

/** How messages refer to one. */
export function displayName(file: FileSource): string {
  if (typeof file !== 'string') return file.name;
  return file === STANDARD_INPUT ? 'standard input' : file;
}

export async function* readChunks(
  file: FileSource,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  try {
    if (typeof file !== 'string') yield* blobChunks(file);
    else yield* file === STANDARD_INPUT ? await standardInput(signal) : fileChunks(file);
  } catch (error) {
    signal?.throwIfAborted();
    const reason = REASONS[codeOf(error) ?? ''] ?? messageOf(error);
    throw new InputError(`Cannot read ${displayName(file)}: ${reason}`);
  }
}

/** Unpacks gzip, a chunk at a time. */
export async function* unpacked(
  chunks: AsyncIterable<Uint8Array>,
  name: string,
): AsyncGenerator<Uint8Array> {
  try {
    yield* gunzip(chunks);
  } catch (error) {
    if (!(error instanceof DamagedError)) throw error;
    throw new InputError(
      `${name} is a damaged gzip file (${error.message}). Copy or compress it again.`,
    );
  }
}
