/** Streams of bytes: a look at their start, or the whole of them. */
import { tooLarge } from './sheet.js';

export type Chunks = AsyncGenerator<Uint8Array>;

export interface Peeked {
  /** The start of the stream, which `chunks` still includes. */
  readonly head: Uint8Array;
  readonly chunks: Chunks;
}

const HEAD_BYTES = 1 << 16;
/** The most of a format that cannot be streamed. */
export const MOST_BYTES = 500_000_000;

export function concatenate(parts: readonly Uint8Array[]): Uint8Array<ArrayBuffer> {
  const whole = new Uint8Array(parts.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of parts) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export async function peek(stream: Chunks): Promise<Peeked> {
  const parts: Uint8Array[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const next = await stream.next();
    if (next.done) break;
    parts.push(next.value);
    size += next.value.length;
  }
  const start = concatenate(parts);
  async function* chunks(): Chunks {
    yield start;
    yield* stream;
  }
  return { head: start.subarray(0, HEAD_BYTES), chunks: chunks() };
}

export async function gather(chunks: Chunks, name: string): Promise<Uint8Array<ArrayBuffer>> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) throw tooLarge(name, MOST_BYTES, 'byte');
  }
  return concatenate(parts);
}
