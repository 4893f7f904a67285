/** What each web worker of `Threads` runs. */
import type { Request } from '../thread-protocol.js';
import { createServer } from '../thread-server.js';
import { Blanks, takeFilling, withArrays, type FilledReply } from './copies.js';

/** @param services By its module, what loads each. The build lists them. */
export function serve(services: Readonly<Record<string, () => Promise<unknown>>>): void {
  const answer = createServer((module) => services[module]());
  const blanks = new Blanks();
  self.onmessage = async ({ data }: MessageEvent<Request>) => {
    const { request, arrays } = withArrays(data);
    const open = blanks.during(request, arrays);
    const message: FilledReply = { reply: await answer(request), fillings: open.map(takeFilling) };
    self.postMessage(message, { transfer: message.fillings.map(({ values }) => values.buffer) });
  };
}
