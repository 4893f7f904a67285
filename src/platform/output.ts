/**
 * The one way of writing: to files, folders and standard output, text that may be longer than a
 * string can be. What these functions have written is whole, and on the disk.
 *
 * Whether a path may be written is for `store/destination.ts` and `store/result-folder.ts` to say.
 */
import { constants, fstatSync, writeFileSync } from 'node:fs';
import { chmod, chown, link, lstat, mkdir, open, rename, rm, stat } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { setImmediate, setTimeout as sleep } from 'node:timers/promises';
import { linkTarget } from './disk.js';
import { codeOf, explainingFailure } from './disk-failure.js';

export const STANDARD_OUTPUT = '-';

/** Of any length. Each is written before the next is asked for, so they may share memory. */
export type Pieces = Iterable<string | Uint8Array>;

/** A file's pieces, or a folder's files by their paths within it. */
export type Content =
  { readonly pieces: Pieces } | { readonly files: Iterable<readonly [string, Pieces]> };

export interface Place {
  readonly path: string;
  /** The user chose it, so a link, a pipe or a device there is written to, and not replaced. */
  readonly isNamed?: boolean;
  /** The file whose permissions it takes, if there is one. Default: the one that it replaces. */
  readonly like?: string;
  /** Called once every output is complete, and before any is in place. It may still refuse. */
  readonly beforePlacing?: (draft: string) => Promise<void>;
}

export type Output = Place & Content;

interface Draft {
  readonly output: Output;
  readonly draft: string;
  readonly target: string;
  /** The user named it, and nothing had the name. */
  readonly wasFree: boolean;
}

/** The reader of a pipe has had enough, as `head` does. */
export class ClosedPipeError extends Error {
  override readonly name = 'ClosedPipeError';
}

const CHUNK_CHARACTERS = 1 << 16;

const DRAFT_ENDING = /(\.[0-9a-f]{8})?\.part$/;

/** On Windows and its shares, a virus scanner or an indexer holds a new file for a moment. */
const HELD = ['EPERM', 'EACCES', 'EBUSY'];
const RETRY_MILLISECONDS = [10, 20, 50, 100, 200, 400, 800, 1600];

/** What the draft was to become; `null` if the name is not a draft's. */
export function draftTarget(name: string): string | null {
  return DRAFT_ENDING.test(name) ? name.replace(DRAFT_ENDING, '') : null;
}

/**
 * Half a table would read as a whole one, so each output is written as a draft, and they take their
 * own names, in order, only once all are complete. Until then, what was there before still stands.
 *
 * @throws ClosedPipeError once the other outputs are written, if one was a pipe that closed early.
 */
export async function writeOutputs(
  outputs: readonly Output[],
  signal?: AbortSignal,
): Promise<void> {
  const drafts: Draft[] = [];
  let closed: ClosedPipeError | undefined;
  try {
    for (const output of outputs) {
      await writing(output, async () => {
        const { path, isNamed } = output;
        const old = isNamed ? await stat(path).catch(() => null) : null;
        const isStream = path === STANDARD_OUTPUT || old?.isFile() === false;
        if (isStream && 'pieces' in output) {
          if (!(await stream(path, output.pieces, signal)))
            closed = new ClosedPipeError(`The reader of ${nameOf(output)} left early.`);
          return;
        }
        const target = isNamed ? await linkTarget(path) : path;
        const draft = newDraft(target);
        drafts.push({ output, draft, target, wasFree: isNamed === true && old === null });
        await writeDraft(draft, output, output.like ?? target, signal);
      });
    }
    for (const { output, draft } of drafts)
      await writing(output, async () => output.beforePlacing?.(draft));
    for (const draft of drafts) await writing(draft.output, () => place(draft));
  } catch (error) {
    await Promise.allSettled(drafts.map(({ draft }) => remove(draft)));
    throw error;
  }
  if (closed) throw closed;
}

/** For a record that several processes may add to at once. */
export async function appendLine(path: string, line: string): Promise<void> {
  const { O_WRONLY, O_CREAT, O_APPEND, O_NOFOLLOW } = constants;
  const file = await open(path, O_WRONLY | O_CREAT | O_APPEND | O_NOFOLLOW);
  try {
    await file.writeFile(`${line}\n`);
    await file.datasync();
  } finally {
    await file.close();
  }
}

export async function makeFolder(path: string): Promise<void> {
  const firstMade = await mkdir(path, { recursive: true });
  if (firstMade !== undefined) await syncFolder(dirname(firstMade));
}

/** Of a link, only the link goes. */
export function remove(path: string): Promise<void> {
  return retrying(() => rm(path, { recursive: true, force: true }));
}

export async function move(from: string, to: string): Promise<void> {
  await retrying(() => rename(from, to));
  await syncFolder(dirname(to));
}

function nameOf({ path }: Place): string {
  return path === STANDARD_OUTPUT ? 'standard output' : path;
}

function writing(place: Place, write: () => Promise<void>): Promise<void> {
  return explainingFailure(`Cannot write ${nameOf(place)}`, write);
}

function newDraft(target: string): string {
  return `${target}.${crypto.randomUUID().slice(0, 8)}.part`;
}

/** It takes the permissions and the owner of `old`, and is at no moment more open than that. */
async function writeDraft(
  draft: string,
  content: Content,
  old: string,
  signal?: AbortSignal,
): Promise<void> {
  const isFolder = 'files' in content;
  const entry = await lstat(old).catch(() => null);
  const like = (isFolder ? entry?.isDirectory() : entry?.isFile()) ? entry : null;
  if (isFolder) {
    await mkdir(draft, like ? 0o700 : undefined);
    await writeFolder(draft, content.files, old, signal);
  } else await writeFile(draft, content.pieces, signal, like ? 0o600 : undefined);
  if (!like) return;
  // Only root may give a file away, and some file systems have neither owners nor permissions.
  const ignore = (): void => undefined;
  await chown(draft, like.uid, like.gid).catch(() => chown(draft, -1, like.gid).catch(ignore));
  await chmod(draft, like.mode).catch(ignore);
}

async function writeFile(
  path: string,
  pieces: Pieces,
  signal?: AbortSignal,
  mode?: number,
): Promise<void> {
  const file = await open(path, 'wx', mode);
  try {
    for (const chunk of chunks(pieces, signal)) await file.writeFile(chunk);
    await file.datasync();
  } finally {
    await file.close();
  }
}

async function writeFolder(
  path: string,
  files: Iterable<readonly [string, Pieces]>,
  old: string,
  signal?: AbortSignal,
): Promise<void> {
  const byFolder = new Map<string, (readonly [string, Pieces])[]>();
  for (const [name, pieces] of files) {
    const folder = join(path, dirname(name));
    const siblings = byFolder.get(folder) ?? [];
    siblings.push([name, pieces]);
    byFolder.set(folder, siblings);
  }
  for (const folder of byFolder.keys()) await mkdir(folder, { recursive: true });
  // Syncs that wait together share the disk's round trips.
  const writes = [...byFolder].map(async ([folder, siblings]) => {
    for (const [name, pieces] of siblings)
      await writeDraft(join(path, name), { pieces }, join(old, name), signal);
    await syncFolder(folder);
  });
  // Nothing may be left writing while a failure is cleared up.
  await Promise.allSettled(writes);
  await Promise.all(writes);
}

async function place({ output, draft, target, wasFree }: Draft): Promise<void> {
  if ('files' in output) return replaceFolder(draft, target);
  if (!wasFree) return move(draft, target);
  try {
    // Unlike a rename, it fails if another writer has just taken the name.
    await link(draft, target);
  } catch {
    // So does a file system that has no links. Either way, the output has the last word.
    await output.beforePlacing?.(draft);
    return move(draft, target);
  }
  await remove(draft);
  await syncFolder(dirname(target));
}

/** A folder cannot take another's place in one step. */
async function replaceFolder(draft: string, target: string): Promise<void> {
  const old = newDraft(target);
  await move(target, old).catch((error: unknown) => {
    if (codeOf(error) !== 'ENOENT') throw error;
  });
  await move(draft, target);
  await remove(old);
}

async function syncFolder(path: string): Promise<void> {
  // Windows, and some network file systems, cannot sync a folder. Nor can one who may not read it.
  if (process.platform === 'win32') return;
  try {
    const folder = await open(path);
    await folder.sync().finally(() => folder.close());
  } catch (error) {
    if (!['EINVAL', 'ENOTSUP', 'EACCES'].includes(codeOf(error) ?? '')) throw error;
  }
}

async function retrying(change: () => Promise<void>): Promise<void> {
  for (const wait of RETRY_MILLISECONDS) {
    try {
      await change();
      return;
    } catch (error) {
      if (!HELD.includes(codeOf(error) ?? '')) throw error;
      await sleep(wait);
    }
  }
  await change();
}

/** @returns Whether its reader took it all. */
async function stream(path: string, pieces: Pieces, signal?: AbortSignal): Promise<boolean> {
  const file = path === STANDARD_OUTPUT ? null : await open(path, 'w');
  try {
    let isFirst = true;
    for (const chunk of chunks(pieces, signal)) {
      // A byte-order mark is for a spreadsheet that opens a file. In a pipe it would be data.
      const data = isFirst && typeof chunk === 'string' ? chunk.replace(/^\uFEFF/, '') : chunk;
      await (file ? file.writeFile(data) : print(data));
      isFirst = false;
    }
    return true;
  } catch (error) {
    if (codeOf(error) === 'EPIPE') return false;
    throw error;
  } finally {
    await file?.close();
  }
}

async function print(data: string | Uint8Array): Promise<void> {
  // To a file, `process.stdout` drops the rest of a short write without a word.
  if (fstatSync(1).isFile()) writeFileSync(1, data);
  else {
    // A failure reaches the write's callback. Unheard as an event too, it would end the process.
    const ignore = (): void => undefined;
    process.stdout.on('error', ignore);
    await new Promise<void>((written, failed) => {
      process.stdout.write(data, (error) => {
        if (error) failed(error);
        else written();
      });
    });
    process.stdout.off('error', ignore);
  }
  // Such writes need not wait, which would leave signals no turn.
  await setImmediate();
}

/** Gathers text into few writes. */
function* chunks(pieces: Pieces, signal?: AbortSignal): Generator<string | Uint8Array> {
  let text = '';
  for (const piece of pieces) {
    const isText = typeof piece === 'string';
    if (isText) text += piece;
    if (isText && text.length < CHUNK_CHARACTERS) continue;
    signal?.throwIfAborted();
    if (text !== '') yield text;
    if (!isText) yield piece;
    text = '';
  }
  signal?.throwIfAborted();
  if (text !== '') yield text;
}
