/** A grid under its header: named columns, and the rows of data that are still in play. */
import { InputError } from '../../platform/errors.js';
import { BLANK, type Sheet } from '../formats/sheet.js';
import { quote } from '../phrases.js';
import type { RowsLeftOut } from '../source.js';
import { type Grid, type Header, keepRows } from './grid.js';

export class Table {
  readonly sheet: Sheet;
  readonly names: readonly string[];
  /** Rows of the sheet, including any of only separators. */
  rows: Uint32Array;
  readonly leftOut: RowsLeftOut[] = [];
  private readonly distinctCodes = new Map<number, readonly number[]>();

  constructor(
    grid: Grid,
    readonly header: Header,
  ) {
    const { sheet } = grid;
    this.sheet = sheet;
    this.names = header.names;
    // Files joined end to end repeat their header.
    const top = header.start === 0 || header.kind === 'none' ? -1 : grid.rows[header.start - 1];
    this.rows = keepRows(grid.rows.subarray(header.start), (row) => {
      if (top >= 0 && sameCells(sheet, row, top)) return false;
      if (grid.fits(row)) return true;
      if (sheet.extent(row) > 0) throw grid.misfit(row);
      return false;
    });
    if (!this.rows.some((row) => sheet.extent(row) > 0))
      throw new InputError(
        `${sheet.file.name} has no rows of data below its header. ` +
          'If its first row is data, use --no-header.',
      );
  }

  keep(test: (row: number) => boolean): void {
    const kept = keepRows(this.rows, test);
    if (kept.length === this.rows.length) return;
    this.rows = kept;
    this.distinctCodes.clear();
  }

  /** Drops the rows in which a column has one of these codes, and keeps count. */
  leaveOut(column: number, codes: readonly number[], reason: string): void {
    if (codes.length === 0) return;
    const [unwanted, before] = [new Set(codes), this.rows.length];
    this.keep((row) => !unwanted.has(this.sheet.code(row, column)));
    this.leftOut.push({ count: before - this.rows.length, reason });
  }

  /** The different codes in a column, other than a blank, in their order. */
  distinct(column: number): readonly number[] {
    const known = this.distinctCodes.get(column);
    if (known) return known;
    const { sheet, rows } = this;
    const isSeen = new Uint8Array(sheet.dictionary.texts.length);
    const codes: number[] = [];
    for (let index = 0; index < rows.length; index++) {
      const code = sheet.code(rows[index], column);
      if (!isSeen[code] && code !== BLANK) codes.push(code);
      isSeen[code] = 1;
    }
    this.distinctCodes.set(column, codes);
    return codes;
  }

  textOf(code: number): string {
    return this.sheet.dictionary.texts[code];
  }

  /** The column's name, or else its position. */
  title(column: number): string {
    return this.names[column] || String(column + 1);
  }

  /** What a flag calls the column: its name if that is its own, or else its position. */
  reference(column: number): string | number {
    const name = this.names[column];
    return name !== '' && this.names.indexOf(name) === this.names.lastIndexOf(name)
      ? name
      : column + 1;
  }

  /** What `--items` calls these columns, with a range for each stretch of them. */
  references(columns: readonly number[]): (string | number)[] {
    const firsts = columns.filter((column, at) => columns[at - 1] !== column - 1);
    const lasts = columns.filter((column, at) => columns[at + 1] !== column + 1);
    return firsts.map((first, at) =>
      first === lasts[at]
        ? this.reference(first)
        : `${this.reference(first)}:${this.reference(lasts[at])}`,
    );
  }

  place(row: number, column: number): string {
    const name = this.names[column];
    return `${this.sheet.place(row)}, column ${column + 1}${name ? ` (${quote(name)})` : ''}`;
  }

  /** What else may be wrong when a cell of this row is no response. */
  hint(row: number): string {
    if (row !== this.rows[0] || this.sheet.names) return '';
    return this.header.kind === 'none'
      ? ' If this row is the header, use --header.'
      : ' If this row is a second header, remove it.';
  }
}

function sameCells(sheet: Sheet, row: number, other: number): boolean {
  for (let column = sheet.length(other) - 1; column >= 0; column--)
    if (sheet.code(row, column) !== sheet.code(other, column)) return false;
  return true;
}
