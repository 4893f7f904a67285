/** The one way of writing CSV: safe to open in a spreadsheet. The report's page uses it too. */

export type Cell = string | number | null;

/** A column's heading, and its cell in a row. */
export type Column<Row> = readonly [heading: string, cellOf: (row: Row, at: number) => Cell];

/** A spreadsheet runs text that starts like this as a formula. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
/** Such as the labels -1 and +, which are harmless, and must read back as they were. */
const SIGN_OR_NUMBER = /^[+-]?(\d+(\.\d+)?)?$/;

const BYTE_ORDER_MARK = '\uFEFF';
const BEYOND_ASCII = /\P{ASCII}/u;

export function csvField(cell: Cell): string {
  // `String` would leave each number's text in V8's old space: a gigabyte for a million rows.
  if (Number.isFinite(cell)) return JSON.stringify(cell);
  if (typeof cell !== 'string') return cell === null ? '' : String(cell);
  const text = FORMULA.test(cell) && !SIGN_OR_NUMBER.test(cell) ? `'${cell}` : cell;
  // Where a spreadsheet splits at semicolons or tabs, a formula could start after one.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

/**
 * The first line of a table whose rows are put together from `csvField`s as they are written.
 *
 * Excel takes a file for UTF-8 only if it starts with a byte-order mark. Some other readers take
 * the mark for text, so a table that is all ASCII goes without.
 *
 * @param texts Lists of all the texts that the rows can hold.
 */
export function csvHeader(headings: readonly string[], ...texts: Iterable<Cell>[]): string {
  const mark = [headings, ...texts].every(isAscii) ? '' : BYTE_ORDER_MARK;
  return `${mark}${headings.map(csvField).join()}\n`;
}

/** A whole table, a line at a time. */
export function* csvTable<Row>(
  columns: readonly Column<Row>[],
  rows: readonly Row[],
): Generator<string> {
  /** A column that has one number has no texts. */
  function* texts(): Generator<Cell> {
    for (const [, cellOf] of columns) {
      for (let at = 0; at < rows.length; at++) {
        const cell = cellOf(rows[at], at);
        if (typeof cell === 'number') break;
        if (cell) yield cell;
      }
    }
  }
  yield csvHeader(
    columns.map(([heading]) => heading),
    texts(),
  );
  for (const [at, row] of rows.entries())
    yield `${columns.map(([, cellOf]) => csvField(cellOf(row, at))).join()}\n`;
}

function isAscii(cells: Iterable<Cell>): boolean {
  for (const cell of cells) if (typeof cell === 'string' && BEYOND_ASCII.test(cell)) return false;
  return true;
}
