/**
 * One writer to a folder, across machines that share it, and no lock outlives its process.
 *
 * A contender puts down an empty file that names it, and only then looks for others, so two can
 * never both see none. It gives way to a live one that holds the folder or whose name comes first,
 * and waits for any other to give way, so of several that come at once exactly one wins. The winner
 * marks its file. Each touches its file every second. One that is silent for long loses its file,
 * and finds that out before it next changes anything.
 */
import type { Stats } from 'node:fs';
import { open, readdir, rm, truncate, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from './disk-failure.js';
import { InputError } from './errors.js';

const LOCK_NAME = /^\.lock-([1-9]\d*)-[0-9a-f]{8}-(.*)$/;

const HEARTBEAT_MILLISECONDS = 1000;
const SILENCE_MILLISECONDS = 30_000;
const POLL_MILLISECONDS = 100;

export interface Lock {
  /** @throws InputError if another process has taken the folder over. */
  verify(): Promise<void>;
  release(): Promise<void>;
}

export function isLockName(name: string): boolean {
  return LOCK_NAME.test(name);
}

/** @throws InputError if a live process holds the folder. */
export async function lockFolder(
  folder: string,
  signal?: AbortSignal,
  silence = SILENCE_MILLISECONDS,
): Promise<Lock> {
  const own = `.lock-${process.pid}-${crypto.randomUUID().slice(0, 8)}-${thisHost()}`;
  const path = join(folder, own);
  await writeFile(path, '');
  const heartbeat = setInterval(() => {
    utimes(path, new Date(), new Date()).catch(() => undefined);
  }, HEARTBEAT_MILLISECONDS).unref();

  const lock: Lock = {
    async verify() {
      if ((await statusOf(path)) === null)
        throw new InputError(`Another process has taken over ${folder}, so this one has stopped.`);
    },
    async release() {
      clearInterval(heartbeat);
      await rm(path, { force: true });
    },
  };
  try {
    const others = (await readdir(folder)).filter((name) => name !== own && isLockName(name));
    await Promise.all(others.map((name) => outlast(folder, name, own, silence, signal)));
    await lock.verify();
    await truncate(path, 1);
    return lock;
  } catch (error) {
    await lock.release();
    signal?.throwIfAborted();
    throw error;
  }
}

/** Ends when the other's file has gone, or has been removed as dead. */
async function outlast(
  folder: string,
  name: string,
  own: string,
  silence: number,
  signal?: AbortSignal,
): Promise<void> {
  const [, id, host] = LOCK_NAME.exec(name) as string[];
  const path = join(folder, name);
  // A live id proves nothing, as ids are used again; and machines' clocks differ, so age doesn't.
  const mayLive = (): boolean => host !== thisHost() || isRunning(Number(id));
  const busy = (): InputError =>
    new InputError(
      `${folder} is being written by process ${id} on ${host}. Wait for it to end, or stop it.`,
    );
  const first = await statusOf(path);
  let isLive = false;
  for (const end = performance.now() + silence; mayLive() && performance.now() < end;) {
    await sleep(POLL_MILLISECONDS, undefined, { signal });
    const now = await statusOf(path);
    if (now === null) return;
    isLive = now.mtimeMs !== first?.mtimeMs;
    if (isLive && (now.size > 0 || name < own)) throw busy();
  }
  // A holder of release 0.1.0 leaves its file unmarked.
  if (isLive && mayLive()) throw busy();
  await rm(path, { force: true });
}

function thisHost(): string {
  return hostname().replace(/[^\w.-]/g, '_');
}

function isRunning(id: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(id, 0);
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

/** `null` if the file is gone. */
async function statusOf(path: string): Promise<Stats | null> {
  try {
    // NFS answers `stat` from a cache, but asks the server when a file is opened.
    const file = await open(path);
    return await file.stat().finally(() => file.close());
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ESTALE') return null;
    throw error;
  }
}
