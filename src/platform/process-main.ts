/** What the process of `runInProcess` runs. Its parent ends it. */
import { messageOf } from './errors.js';
import type { Message, Order, Task } from './subprocess.js';
import { lendCallingThread } from './threads.js';

function send(message: Message): void {
  process.send?.(message);
}

async function carryOut({ url, name, request, folder }: Order): Promise<unknown> {
  const exports = (await import(url)) as Record<string, Task<unknown, unknown>['run']>;
  const note = (message: string): void => {
    send({ kind: 'note', message });
  };
  return exports[name](request, { folder, note });
}

lendCallingThread();
process.on('disconnect', () => process.exit());
process.on('message', (order: Order) => {
  carryOut(order).then(
    (value) => {
      send({ kind: 'done', value });
    },
    (error: unknown) => {
      const name = error instanceof Error ? error.name : 'Error';
      send({ kind: 'failed', name, message: messageOf(error) });
    },
  );
});
