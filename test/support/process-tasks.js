/** Tasks that end badly, for `runInProcess`. */
import { writeFileSync } from 'node:fs';

/** Like a call into a driver that never returns: no timer or signal handler runs. */
export async function hang(path, { folder, note }) {
  process.on('SIGTERM', () => undefined);
  writeFileSync(path, JSON.stringify({ pid: process.pid, folder }));
  note('hanging');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
}

export async function crash(_, { note }) {
  note('sweeping');
  console.error('driver fault');
  process.kill(process.pid, 'SIGKILL');
}
