/** Web workers. Their code is in the bundle as text, so that no bundler need know of them, and nothing is fetched. */
import type * as node from '../thread-host.js';
import { addFilling, Blanks, copiedBytes, withBlanks, type FilledReply } from './copies.js';

/** What the build made of `thread-main.ts`. */
declare const THREAD_SOURCE: string;

/** Beyond this in all, copying costs more than further threads gain. */
const MOST_COPIED_BYTES = 2 ** 27;

let sourceUrl: string | undefined;

/** A timer would wait 4 ms, and a second in a hidden tab. */
export const nextTurn: typeof node.nextTurn = () =>
  new Promise((resolve) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => {
      port1.close();
      resolve();
    };
    port2.postMessage(null);
  });

export const moduleUrl: typeof node.moduleUrl = (module) => module;

export const spawnWorker: typeof node.spawnWorker = ({ onReply, onFailure }) => {
  sourceUrl ??= URL.createObjectURL(new Blob([THREAD_SOURCE], { type: 'text/javascript' }));
  const worker = new Worker(sourceUrl);
  const blanks = new Blanks();
  const awaited: ReturnType<Blanks['during']>[] = [];
  worker.onmessage = ({ data: { reply, fillings } }: MessageEvent<FilledReply>) => {
    awaited.shift()?.forEach((array, at) => {
      addFilling(array, fillings[at]);
    });
    onReply(reply);
  };
  worker.onerror = worker.onmessageerror = (event: Event) => {
    const reason =
      event instanceof ErrorEvent ? event.message : "the page's policy must allow worker-src blob:";
    onFailure(new Error(`A worker failed: ${reason}`));
  };
  return {
    post(request): void {
      const { sent, arrays } = withBlanks(request);
      worker.postMessage(sent);
      awaited.push(blanks.during(request, arrays));
    },
    holdProcess: () => undefined,
    terminate(): Promise<void> {
      worker.terminate();
      onFailure(new Error('A worker thread stopped before its work was done.'));
      return Promise.resolve();
    },
  };
};

export const mostHoldersOf: typeof node.mostHoldersOf = (setup) =>
  Math.floor(MOST_COPIED_BYTES / copiedBytes(setup));
