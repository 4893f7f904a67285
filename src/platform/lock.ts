/**
 * One writer to a folder, across machines that share it, and no lock outlives its process.
 *
 * A contender puts down an empty file that names it, and only then looks for others, so two can
 * never both see none. A holder touches its file every second. One that is silent for long loses
 * its file, and finds that out before it next changes anything.
 */
import { open, readdir, rm, utimes, writeFile } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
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
      if ((await lastTouched(path)) === null)
        throw new InputError(`Another process has taken over ${folder}, so this one has stopped.`);
    },
    async release() {
      clearInterval(heartbeat);
      await rm(path, { force: true });
    },
  };
  try {
    const others = (await readdir(folder)).filter((name) => name !== own && isLockName(name));
    await Promise.all(others.map((name) => clearIfDead(folder, name, silence, signal)));
    return lock;
  } catch (error) {
    await lock.release();
    signal?.throwIfAborted();
    throw error;
  }
}

async function clearIfDead(
  folder: string,
  name: string,
  silence: number,
  signal?: AbortSignal,
): Promise<void> {
  const [, id, host] = LOCK_NAME.exec(name) as string[];
  const path = join(folder, name);
  // A live id proves nothing, as ids are used again; and machines' clocks differ, so age doesn't.
  const mayLive = (): boolean => host !== thisHost() || isRunning(Number(id));
  const first = await lastTouched(path);
  for (const end = performance.now() + silence; mayLive() && performance.now() < end;) {
    await sleep(POLL_MILLISECONDS, undefined, { signal });
    const touched = await lastTouched(path);
    if (touched === null) return;
    if (touched !== first) {
      throw new InputError(
        `${folder} is being written by process ${id} on ${host}. Wait for it to end, or stop it.`,
      );
    }
  }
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
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** `null` if the file is gone. */
async function lastTouched(path: string): Promise<number | null> {
  try {
    // NFS answers `stat` from a cache, but asks the server when a file is opened.
    const file = await open(path);
    return (await file.stat().finally(() => file.close())).mtimeMs;
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ESTALE') return null;
    throw error;
  }
}
