/** One page, on loopback. */
import { InputError, messageOf } from './errors.js';

export interface Served {
  readonly url: string;
  close(): Promise<void>;
}

const LOOPBACK = '127.0.0.1';

/** @param port 0 takes any that is free. */
export async function servePage(html: string, port: number): Promise<Served> {
  const { createServer } = await import('node:http');
  const server = createServer(({ url = '' }, response) => {
    const isPage = ['/', '/index.html'].includes(url.split('?')[0]);
    response.writeHead(isPage ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    response.end(isPage ? html : '');
  });
  await new Promise<void>((listening, failed) => {
    server.once('error', failed).listen(port, LOOPBACK, listening);
  }).catch((error: unknown) => {
    throw new InputError(
      `Cannot listen on port ${port} (${messageOf(error)}). Choose another --port.`,
    );
  });
  return {
    url: `http://${LOOPBACK}:${(server.address() as { port: number }).port}/`,
    close: () =>
      new Promise((closed) => {
        server.close(() => {
          closed();
        });
        server.closeAllConnections();
      }),
  };
}
