import { Session } from 'node:inspector/promises';

/**
 * Collects this thread's garbage now. V8 does not count shared memory towards its heap, so
 * gigabytes of dead draws would never prompt a collection by themselves. The inspector does it
 * within the process, where `--expose-gc` would change our host's flags.
 */
export async function collectGarbage(): Promise<void> {
  const session = new Session();
  session.connect();
  try {
    await session.post('HeapProfiler.collectGarbage');
  } finally {
    session.disconnect();
  }
}
