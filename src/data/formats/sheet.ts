/** What every format is read into: rows of cells, each a code for its text. */
import { InputError } from '../../platform/errors.js';
import { counted } from '../phrases.js';
import type { FileFormat } from '../source.js';

/** The code of an empty cell. */
export const BLANK = 0;

export const MOST_CELLS = 400_000_000;
const MOST_TEXTS = 10_000_000;
const MOST_CHARACTERS = 500_000_000;

const NOT_PLAIN_ASCII = /[^ -~]/;
/** Colour codes, control characters other than white space, and marks of no width. */
// eslint-disable-next-line no-control-regex
const INVISIBLE = /\x1b\[[\d;]*m|[\0-\x08\x0e-\x1f\x7f\u200b\ufeff]/g;
const ODD_SPACE = /[\u00a0\u2000-\u200a\u202f]/g;
const FULL_WIDTH_NUMBER = /^[\d\uff10-\uff19]+$/;

export function tooLarge(name: string, limit: number, unit: string): InputError {
  return new InputError(
    `${name} is past the limit of ${counted(limit, unit)}. ` +
      'Keep only the columns that matter, or fit the data in parts.',
  );
}

/** Texts that look the same are the same. */
export function cleanText(text: string): string {
  if (!NOT_PLAIN_ASCII.test(text)) return text.trim();
  const visible = text
    .replace(INVISIBLE, '')
    .replace(/\r\n?/g, '\n')
    .replace(ODD_SPACE, ' ')
    .trim();
  return visible.normalize(FULL_WIDTH_NUMBER.test(visible) ? 'NFKC' : 'NFC');
}

/** A typed value as the text of a cell. A list of one label is that label. */
export function cellText(value: unknown): string {
  if (typeof value === 'string') return value;
  if (typeof value === 'number' || typeof value === 'bigint' || typeof value === 'boolean')
    return String(value);
  if (typeof value !== 'object' || value === null) return '';
  if (value instanceof Date)
    return Number.isNaN(value.getTime())
      ? ''
      : value.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
  if (!Array.isArray(value)) return '{…}';
  const texts = value.map((part) => (Array.isArray(part) ? '[…]' : cellText(part)));
  return texts.length > 1 ? `[${texts.join(', ')}]` : texts.join();
}

/** No file can be made to collide in a hash that it cannot know. No code depends on it. */
const HASH_SEED = Math.floor(Math.random() * 2 ** 31);

/**
 * Holds each different text once, so that a cell costs four bytes and compares as a number. It is its own
 * hash table, since a `Map` would need a string to be made of every cell.
 */
export class Dictionary {
  readonly texts: string[] = [''];
  /** The texts as they were written, and the code of each. */
  private readonly spellings: string[] = [];
  private readonly codes: number[] = [];
  /** Pairs of a hash, and one more than the index of its spelling. At most half are used. */
  private slots = new Int32Array(1 << 10);
  private characters = 0;

  /** Of a text, or of a part of one. */
  code(text: string, start = 0, end = text.length): number {
    if (start === end) return BLANK;
    let hash = HASH_SEED;
    for (let at = start; at < end; at++) {
      hash = Math.imul(hash ^ text.charCodeAt(at), 0x5bd1e995);
      hash ^= hash >>> 15;
    }
    const { slots } = this;
    const mask = slots.length - 2;
    for (let slot = hash & mask; slots[slot + 1] > 0; slot = (slot + 2) & mask) {
      if (slots[slot] !== hash) continue;
      const spelling = this.spellings[slots[slot + 1] - 1];
      let at = spelling.length === end - start ? start : -1;
      while (at >= 0 && at < end && text.charCodeAt(at) === spelling.charCodeAt(at - start)) at++;
      if (at === end) return this.codes[slots[slot + 1] - 1];
    }
    return this.add(text.slice(start, end), hash);
  }

  private add(text: string, hash: number): number {
    this.characters += text.length;
    if (this.codes.length >= MOST_TEXTS) throw tooLarge('The data', MOST_TEXTS, 'different value');
    if (this.characters > MOST_CHARACTERS)
      throw tooLarge('The text in the data', MOST_CHARACTERS, 'character');
    // V8 makes a longer slice a view, which would keep its whole chunk of the file alive.
    const copy = text.length < 13 ? text : ` ${text}`.slice(1);
    const clean = cleanText(copy);
    const code = clean === copy ? this.texts.push(copy) - 1 : this.code(clean);
    this.spellings.push(copy);
    this.place(hash, this.codes.push(code));
    const old = this.slots;
    if (4 * this.codes.length > old.length) {
      this.slots = new Int32Array(4 * old.length);
      for (let slot = 0; slot < old.length; slot += 2)
        if (old[slot + 1] > 0) this.place(old[slot], old[slot + 1]);
    }
    return code;
  }

  private place(hash: number, entry: number): void {
    const { slots } = this;
    let slot = hash & (slots.length - 2);
    while (slots[slot + 1] > 0) slot = (slot + 2) & (slots.length - 2);
    slots[slot] = hash;
    slots[slot + 1] = entry;
  }
}

export class Sheet {
  /** The names of the columns, in a format that keeps them apart from the rows. */
  names: readonly string[] | null = null;
  /** The wording of the questions, in a format that has it. */
  wordings: readonly string[] | undefined;
  /** The last comment above the first row, without its `#`. */
  openingComment = '';
  /** Whether a row may leave out blank cells at its end. */
  ragged = false;
  rowCount = 0;
  private cellCount = 0;
  private cells: Uint32Array = new Uint32Array(1 << 12);
  private starts: Uint32Array = new Uint32Array(1 << 10);
  private lines: Uint32Array = new Uint32Array(1 << 10);

  file: FileFormat;

  /** @param unit What messages call the place of a row. */
  constructor(
    file: Pick<FileFormat, 'name' | 'format'> & Partial<FileFormat>,
    readonly dictionary: Dictionary,
    readonly unit: 'line' | 'row' | 'record',
  ) {
    const { name, format, encoding = null, separator = null, sheet = null } = file;
    this.file = { name, format, encoding, separator, sheet };
  }

  addCell(code: number): void {
    if (this.cellCount === this.cells.length) this.cells = this.grown(this.cells);
    this.cells[this.cellCount++] = code;
  }

  endRow(line: number): void {
    if (this.rowCount + 1 === this.starts.length) {
      this.starts = this.grown(this.starts);
      this.lines = this.grown(this.lines);
    }
    this.lines[this.rowCount++] = line;
    this.starts[this.rowCount] = this.cellCount;
  }

  addRow(texts: Iterable<string | undefined>, line: number): void {
    for (const text of texts) this.addCell(text ? this.dictionary.code(text) : BLANK);
    this.endRow(line);
  }

  length(row: number): number {
    return this.starts[row + 1] - this.starts[row];
  }

  /** The row's length without the blank cells at its end. */
  extent(row: number): number {
    let end = this.starts[row + 1];
    while (end > this.starts[row] && this.cells[end - 1] === BLANK) end--;
    return end - this.starts[row];
  }

  code(row: number, column: number): number {
    const index = this.starts[row] + column;
    return index < this.starts[row + 1] ? this.cells[index] : BLANK;
  }

  /** @param column Within the row's length. */
  setCode(row: number, column: number, code: number): void {
    this.cells[this.starts[row] + column] = code;
  }

  text(row: number, column: number): string {
    return this.dictionary.texts[this.code(row, column)];
  }

  texts(row: number): string[] {
    return Array.from({ length: this.extent(row) }, (_, column) => this.text(row, column));
  }

  /** Where the row starts in the file, counting from 1. */
  line(row: number): number {
    return this.lines[row];
  }

  /** Such as "survey.csv, line 12". */
  place(row: number): string {
    return `${this.file.name}, ${this.unit} ${this.lines[row]}`;
  }

  private grown(array: Uint32Array): Uint32Array {
    if (array.length === MOST_CELLS) throw tooLarge(this.file.name, MOST_CELLS, 'cell');
    const larger = new Uint32Array(Math.min(2 * array.length, MOST_CELLS));
    larger.set(array);
    return larger;
  }
}
