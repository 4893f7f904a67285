/** The rectangle of cells within a sheet, and the ways in which its rows can name its columns. */
import { InputError, type Warning } from '../../platform/errors.js';
import { cleanText, type Sheet } from '../formats/sheet.js';
import { counted } from '../phrases.js';
import type { FileLayout } from '../source.js';

/** A header is looked for among this many rows, to get past titles and notes. */
export const TOP_ROWS = 50;
/** A row is judged by this many of its cells. */
export const LEFT_COLUMNS = 1000;

export interface Header {
  readonly kind: FileLayout['header'];
  /** One for each column; empty where it has none. */
  readonly names: readonly string[];
  /** The wording of the questions, where a survey has it. */
  readonly texts?: readonly string[];
  /** SurveyMonkey's question above each column. */
  readonly questions?: readonly string[];
  /** Qualtrics' own ids for the columns. */
  readonly importIds?: readonly string[];
  /** The index, in the grid's rows, of the first row of data. */
  readonly start: number;
}

/** A sheet without its comments and its empty columns at the right. */
export class Grid {
  readonly rows: Uint32Array;
  readonly width: number;
  /** The commonest length of a row. */
  private readonly usualLength: number;
  /** Rows that start with `#`, and yet are not comments. */
  private readonly hashRows: number[] = [];

  constructor(readonly sheet: Sheet) {
    const all = new Uint32Array(sheet.rowCount);
    for (let row = 0; row < all.length; row++) all[row] = row;
    this.usualLength = commonestLength(sheet);
    this.rows = sheet.names ? all : keepRows(all, (row) => !this.isComment(row));
    let width = sheet.names?.length ?? 0;
    for (let index = 0; index < this.rows.length; index++) {
      const extent = sheet.extent(this.rows[index]);
      if (extent > width && (sheet.ragged || extent <= this.usualLength)) width = extent;
    }
    this.width = width;
    if (width === 0) throw new InputError(`${sheet.file.name} is empty. Export the data again.`);
  }

  /** Whether the row has as many cells as the table. */
  fits(row: number): boolean {
    const { sheet, width } = this;
    return sheet.ragged || (sheet.length(row) >= width && sheet.extent(row) <= width);
  }

  hasGapBelow(index: number): boolean {
    const { sheet, rows } = this;
    if (index + 1 === rows.length) return false;
    const next = rows[index + 1];
    return sheet.extent(next) === 0 || sheet.line(next) > sheet.line(rows[index]) + 1;
  }

  /** The row at an index, read as names. R's `write.table` leaves out the cell above the ids. */
  namesAt(index: number, count = this.width): string[] {
    const { sheet, width } = this;
    const row = this.rows[index];
    const oneShort =
      !sheet.ragged &&
      sheet.extent(row) === width - 1 &&
      sheet.length(row) === this.usualLength - 1;
    const names = oneShort ? [''] : [];
    for (let column = 0; names.length < Math.min(count, width); column++)
      names.push(sheet.text(row, column));
    return names;
  }

  headerAt(index: number): Header {
    const row = this.rows[index];
    // Mechanical Turk names two last columns that its rows leave out.
    const beyond = this.sheet.texts(row).slice(this.width);
    if (beyond.some((name) => name !== 'Approve' && name !== 'Reject')) throw this.misfit(row);
    return { kind: 'names', names: this.namesAt(index), start: index + 1 };
  }

  noHeader(start: number): Header {
    return { kind: 'none', names: new Array<string>(this.width).fill(''), start };
  }

  /** The header of a format that keeps its names apart from its rows. */
  givenHeader(): Header | null {
    const { names, wordings: texts } = this.sheet;
    return names && { kind: 'names', names, texts, start: 0 };
  }

  /** The comment above the table, if it has a word for each column, as `numpy.savetxt` writes. */
  commentHeader(): Header | null {
    const { file, openingComment } = this.sheet;
    if (file.separator === null) return null;
    const names = cleanText(openingComment)
      .split(file.separator === ' ' ? /\s/ : file.separator)
      .map(cleanText)
      .filter((name) => name !== '' || file.separator !== ' ');
    const fits = names.length === this.width && new Set(names).size === names.length;
    return fits && names.every((name) => /^\S+$/.test(name))
      ? { kind: 'names', names, start: 0 }
      : null;
  }

  misfit(row: number): InputError {
    const { sheet, width } = this;
    const cells = Math.max(sheet.extent(row), Math.min(sheet.length(row), width));
    return new InputError(
      `${sheet.place(row)} has ${counted(cells, 'cell')}, but the table has ` +
        `${counted(width, 'column')}. Give every row a cell for each column (NA for no ` +
        'response), put quotes round a text that holds the separator, and start a note with "# ".',
    );
  }

  /** Warns if a few rows of data start with `#`, since they may have been commented out. */
  doubtfulComments(): Warning[] {
    const marked = this.hashRows.filter((row) => /^#(?!$|N\/A$)/.test(this.sheet.text(row, 0)));
    if (marked.length === 0 || 2 * marked.length >= this.rows.length) return [];
    const message =
      `${this.sheet.place(marked[0])} starts with "#" but has a full row of cells, so it was read ` +
      `as part of the table (${counted(marked.length, 'such row')}). Start a comment with "# ".`;
    return [{ code: 'comment-read', message }];
  }

  /** A row that starts with `#` and has a table's cells is data: `#12` may well be an id. */
  private isComment(row: number): boolean {
    const { sheet } = this;
    const first = sheet.text(row, 0);
    if (!first.startsWith('#'))
      return first.startsWith('```') || (row === 0 && /^sep=.?$/i.test(first));
    const isFull =
      sheet.extent(row) > 1 && (sheet.ragged || sheet.length(row) === this.usualLength);
    if (!isFull || /^#[ #]/.test(first)) return true;
    this.hashRows.push(row);
    return false;
  }
}

/** Not `filter`, which gathers its results on the heap. */
export function keepRows(rows: Uint32Array, test: (row: number) => boolean): Uint32Array {
  const kept = new Uint32Array(rows.length);
  let count = 0;
  for (let index = 0; index < rows.length; index++)
    if (test(rows[index])) kept[count++] = rows[index];
  return kept.subarray(0, count);
}

/** Among the last rows. A tie goes to the later row. */
function commonestLength(sheet: Sheet): number {
  const lengths: number[] = [];
  for (let row = sheet.rowCount - 1; row >= 0 && lengths.length < TOP_ROWS; row--) {
    const isNote = sheet.extent(row) === 1 && /^(#|```)/.test(sheet.text(row, 0));
    if (sheet.extent(row) > 0 && !isNote) lengths.push(sheet.length(row));
  }
  // Shorter lines above the table are titles, however many they are.
  const voters = lengths.slice(0, lengths.findLastIndex((length) => length >= lengths[0]) + 1);
  const votes = voters.map((length) => voters.filter((other) => other === length).length);
  return voters[votes.indexOf(Math.max(...votes))] ?? 0;
}
