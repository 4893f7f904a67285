/**
 * The system finds a page of memory only when it is first written, which takes several times as long as
 * copying into it. So where one thread must fill a large new array, all of them first touch its pages.
 */
import type { Threads } from './threads.js';

const PAGE_BYTES = 2 ** 12;

/** Fewer would not repay a thread's messages. */
const BYTES_PER_THREAD = 2 ** 21;

export class Pages {
  constructor(private readonly bytes: Uint8Array) {}

  touch(): void {
    for (let at = 0; at < this.bytes.length; at += PAGE_BYTES) this.bytes[at] = 0;
  }
}

/** For a shared array that is all zeros. It never throws: a thread that fails says so at its next task. */
export async function touchPages(array: ArrayBufferView, threads: Threads): Promise<void> {
  const { buffer, byteOffset, byteLength } = array;
  if (byteLength < 2 * BYTES_PER_THREAD || threads.count < 2 || buffer instanceof ArrayBuffer)
    return;
  const count = Math.min(threads.count, Math.floor(byteLength / BYTES_PER_THREAD));
  const share = Math.ceil(byteLength / count);
  const bytes = new Uint8Array(buffer, byteOffset, byteLength);
  await Promise.allSettled(
    Array.from({ length: count }, async (_, thread) => {
      const own = bytes.subarray(thread * share, (thread + 1) * share);
      const pages = await threads.create(thread, { module: 'platform/pages.js', type: Pages }, own);
      await pages.call('touch');
      pages.release();
    }),
  );
}
