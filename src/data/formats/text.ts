/** Turns bytes into text. */
import { InputError } from '../../platform/errors.js';
import { type Chunks, concatenate } from './bytes.js';

/** Each encoding that we read: its name in jschardet, and in `TextDecoder`. */
const ENCODINGS = new Map([
  ['utf-8', 'utf-8'],
  ['utf-8-sig', 'utf-8'],
  ['utf-16', 'utf-16'],
  ['utf-16-le', 'utf-16le'],
  ['utf-16-be', 'utf-16be'],
  ['cp1252', 'windows-1252'],
]);

const BEYOND_ASCII = /[^\0-\x7f]|\0.\0/;

export class TextStream {
  /** Final only at the end. */
  encoding = 'utf-8';
  readonly pieces: AsyncGenerator<string>;

  constructor(
    chunks: Chunks,
    private readonly name: string,
  ) {
    this.pieces = this.decode(chunks);
  }

  private async *decode(chunks: Chunks): AsyncGenerator<string> {
    // ASCII shows no encoding and needs none, so most files never load the detector.
    let next = await chunks.next();
    for (; !next.done; next = await chunks.next()) {
      const text = new TextDecoder('utf-8', { ignoreBOM: true }).decode(next.value);
      if (BEYOND_ASCII.test(text)) break;
      yield text;
    }
    if (next.done) return;

    const following = await chunks.next();
    const sample = concatenate(following.done ? [next.value] : [next.value, following.value]);
    const { chardet } = await import('#jschardet');
    const { encoding } = chardet.detect(sample, {
      includeEncodings: [...ENCODINGS.keys()],
      maxBytes: sample.length,
      compatNames: false,
    });
    // To `TextDecoder`, plain UTF-16 is little-endian whatever its byte-order mark.
    const label = encoding === 'utf-16' && sample[0] === 0xfe ? 'utf-16-be' : encoding;
    const decoder = new TextDecoder(ENCODINGS.get(label ?? ''), { fatal: true });
    this.encoding = decoder.encoding;
    try {
      yield decoder.decode(sample, { stream: true });
      for await (const chunk of chunks) yield decoder.decode(chunk, { stream: true });
      yield decoder.decode();
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new InputError(
        `${this.name} is a binary file, or text that is not all ${this.encoding.toUpperCase()}. ` +
          'Save it again as CSV, in UTF-8.',
      );
    }
  }
}
