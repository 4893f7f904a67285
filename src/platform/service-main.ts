/** What the process of `createInProcess` runs. */
import { spill } from './spill.js';
import type { Request } from './thread-protocol.js';
import { createServer } from './thread-server.js';

/** It follows the standard streams and the channel. */
const SPILL_FILE = 4;

const answer = createServer(
  async (url, name = '') => ((await import(url)) as Record<string, unknown>)[name],
);

// A terminal or a scheduler signals every process of a job, and the parent still needs this one to save its run.
for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(name, () => undefined);
process.on('disconnect', () => process.exit());
process.on('message', (request: Request) => {
  void answer(request).then((reply) => process.send?.(spill(reply, SPILL_FILE)));
});
