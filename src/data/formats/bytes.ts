/** Streams of bytes: a look at their start, and their text. */
import { InputError } from '../../platform/errors.js';

export type Chunks = AsyncIterable<Uint8Array>;

export interface Peeked {
  /** The start of the stream, which `chunks` still includes. */
  readonly head: Uint8Array;
  readonly chunks: Chunks;
}

const HEAD_BYTES = 1 << 16;

export function concatenate(parts: readonly Uint8Array[]): Uint8Array {
  const filled = parts.filter((part) => part.length > 0);
  if (filled.length === 1) return filled[0];
  const whole = new Uint8Array(filled.reduce((sum, part) => sum + part.length, 0));
  let offset = 0;
  for (const part of filled) {
    whole.set(part, offset);
    offset += part.length;
  }
  return whole;
}

export async function peek(stream: AsyncGenerator<Uint8Array>): Promise<Peeked> {
  const parts: Uint8Array[] = [];
  for (let size = 0; size < HEAD_BYTES;) {
    const next = await stream.next();
    if (next.done) break;
    parts.push(next.value);
    size += next.value.length;
  }
  const start = concatenate(parts);
  async function* chunks(): AsyncGenerator<Uint8Array> {
    yield start;
    yield* stream;
  }
  return { head: start.subarray(0, HEAD_BYTES), chunks: chunks() };
}

/** Text in UTF-8, UTF-16 or Windows-1252. */
export class TextStream {
  /** Final only at the end: Windows-1252 shows itself at the first byte beyond ASCII. */
  encoding: string;
  /** The start of the text, good enough to tell its format by. */
  readonly sample: string;

  constructor(
    private readonly bytes: Peeked,
    private readonly name: string,
  ) {
    const [first, second, third, fourth] = bytes.head;
    if ((first === 0xff && second === 0xfe) || (second === 0 && fourth === 0))
      this.encoding = 'utf-16le';
    else if ((first === 0xfe && second === 0xff) || (first === 0 && third === 0))
      this.encoding = 'utf-16be';
    else this.encoding = 'utf-8';
    this.sample = new TextDecoder(this.encoding).decode(bytes.head);
  }

  async *[Symbol.asyncIterator](): AsyncGenerator<string> {
    let decoder = new TextDecoder(this.encoding, { fatal: true });
    let onlyAscii = this.encoding === 'utf-8';
    const decode = (bytes: Uint8Array, last: boolean): string => {
      try {
        const text = decoder.decode(bytes, { stream: true }) + (last ? decoder.decode() : '');
        onlyAscii &&= text.length === bytes.length;
        return text;
      } catch {
        if (!onlyAscii)
          throw new InputError(
            `${this.name} starts as ${this.encoding.toUpperCase()}, but has bytes that are not. ` +
              'Save it again as UTF-8.',
          );
        onlyAscii = false;
        this.encoding = 'windows-1252';
        decoder = new TextDecoder(this.encoding);
        return decode(bytes, last);
      }
    };

    // Cutting after an ASCII byte leaves nothing inside a decoder that may yet be replaced.
    let held: Uint8Array = new Uint8Array();
    for await (const chunk of this.bytes.chunks) {
      const bytes = concatenate([held, chunk]);
      const cut = bytes.findLastIndex((byte) => byte < 0x80) + 1 || bytes.length;
      held = bytes.subarray(cut);
      yield decode(bytes.subarray(0, cut), false);
    }
    yield decode(held, true);
  }
}
