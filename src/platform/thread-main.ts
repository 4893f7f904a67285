/** What each worker of `Threads` runs. */
import { parentPort } from 'node:worker_threads';
import type { Request } from './thread-protocol.js';
import { createServer } from './thread-server.js';

const answer = createServer(
  async (url, name = '') => ((await import(url)) as Record<string, unknown>)[name],
);

parentPort?.on('message', (request: Request) => {
  void answer(request).then((reply) => parentPort?.postMessage(reply));
});
