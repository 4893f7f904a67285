/** What is on the disk. All that changes it is in `output.ts`. */
import { createHash } from 'node:crypto';
import { createReadStream, fstatSync, type Stats } from 'node:fs';
import { open, readdir, readlink, realpath, stat } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join, resolve, sep } from 'node:path';
import { codeOf } from './disk-failure.js';

export { join as joinPath };

/** One call reads or hashes at most this much: the limit is 2 GB, and signals need a turn. */
const PART_BYTES = 1 << 26;
const STREAM_BYTES = 1 << 20;

/** The names in a folder; `null` if nothing is at the path. */
export async function listFolder(path: string): Promise<string[] | 'file' | null> {
  const entry = await entryAt(path);
  return entry && (entry.isDirectory() ? readdir(path) : 'file');
}

/** None, if it is no folder. */
export async function namesIn(path: string): Promise<string[]> {
  const names = await listFolder(path);
  return Array.isArray(names) ? names : [];
}

/** `null` if there is no such file. */
export async function fileSize(path: string): Promise<number | null> {
  return (await entryAt(path))?.size ?? null;
}

/** Whether writing there could lose anything. An empty file, a pipe and a device hold nothing. */
export async function holdsAnything(path: string): Promise<boolean> {
  const entry = await entryAt(path);
  return entry !== null && (entry.isFile() ? entry.size > 0 : entry.isDirectory());
}

/** Where a write to this path lands. A link may lead to a file that is yet to be made. */
export async function linkTarget(path: string): Promise<string> {
  if (await entryAt(path)) return realpath(path);
  const next = await readlink(path).catch(() => null);
  if (next === null) return path;
  // Not `join`, which would take ".." without following the links before it.
  return linkTarget(isAbsolute(next) ? next : dirname(path) + sep + next);
}

/** The path with its links followed, and then each folder above it. Nothing need be there. */
export async function ancestry(path: string): Promise<string[]> {
  const paths = [await realPathOf(path)];
  for (let next = dirname(paths[0]); next !== paths.at(-1); next = dirname(next)) paths.push(next);
  return paths;
}

export async function isSamePath(first: string, second: string): Promise<boolean> {
  return (await realPathOf(first)) === (await realPathOf(second));
}

/** Whether standard input is redirected from this file. */
export async function isStandardInput(path: string): Promise<boolean> {
  const [input, entry] = [fstatSync(0), await entryAt(path)];
  return input.isFile() && input.ino > 0 && input.ino === entry?.ino && input.dev === entry.dev;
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

/** `null` if there is no such file. */
export async function readText(path: string, mostBytes = Infinity): Promise<string | null> {
  const size = await fileSize(path);
  if (size === null) return null;
  const bytes = new Uint8Array(Math.min(size, mostBytes));
  await readInto(bytes, path, 0);
  return new TextDecoder().decode(bytes);
}

/** Whether the file is the start of this text, and not all of it. */
export async function isCutFrom(path: string, pieces: Iterable<string>): Promise<boolean> {
  const entry = await entryAt(path);
  if (!entry?.isFile()) return false;
  const hash = createHash('sha256');
  let left = entry.size;
  for (const piece of pieces) {
    const bytes = Buffer.from(piece);
    hash.update(bytes.subarray(0, left));
    left -= bytes.length;
    if (left < 0) return hash.digest('hex') === (await checksumOf(path));
  }
  return false;
}

export function sha256(bytes: Uint8Array): string {
  const hash = createHash('sha256');
  for (let start = 0; start < bytes.length; start += PART_BYTES)
    hash.update(bytes.subarray(start, start + PART_BYTES));
  return hash.digest('hex');
}

/** The SHA-256 of a file, or of a folder's names with the checksum of each. */
export async function checksumOf(path: string): Promise<string> {
  const hash = createHash('sha256');
  const entry = await entryAt(path);
  if (entry?.isDirectory()) {
    // The Finder leaves one in any folder that it shows.
    const names = (await readdir(path)).filter((name) => name !== '.DS_Store');
    for (const name of names.sort())
      hash.update(`${await checksumOf(join(path, name))}  ${name}\n`);
  } else if (entry?.isFile()) {
    for await (const part of createReadStream(path, { highWaterMark: STREAM_BYTES }))
      hash.update(part as Buffer);
  }
  return hash.digest('hex');
}

async function entryAt(path: string): Promise<Stats | null> {
  try {
    return await stat(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return null;
    throw error;
  }
}

function realPathOf(path: string): Promise<string> {
  return realpath(path).catch(async () => {
    const whole = resolve(await linkTarget(path).catch(() => path));
    if (dirname(whole) === whole) return whole;
    return join(await realPathOf(dirname(whole)), basename(whole));
  });
}
