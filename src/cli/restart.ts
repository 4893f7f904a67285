import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { parseArgs } from 'node:util';
import { missingNodeFlags } from '../platform/address-space.js';
import { availableThreads } from '../platform/threads.js';

const RESTARTED = 'CONDORCET_RESTARTED';

/** If Node.js needs flags that it was not given, runs the command again with them, and ends as that ends. */
export async function restartIfNeeded(): Promise<void> {
  // The first process is the one that the user knows, so killing that must end this too.
  if (process.env[RESTARTED]) process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));

  const { threads } = parseArgs({ options: { threads: { type: 'string' } }, strict: false }).values;
  const flags = missingNodeFlags(Number(threads) || availableThreads());
  if (flags.length === 0) return;

  const child = spawn(process.execPath, [...flags, ...process.execArgv, ...process.argv.slice(1)], {
    stdio: ['inherit', 'inherit', 'inherit', 'ipc'],
    // glibc would reserve 64 MB for each of the process's threads.
    env: { MALLOC_ARENA_MAX: '2', ...process.env, [RESTARTED]: '1' },
  });
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const)
    process.on(name, () => child.kill(name));
  const [status, signal] = (await once(child, 'exit')) as [number | null, NodeJS.Signals];
  process.exit(status ?? 128 + constants.signals[signal]);
}
