/** CSV that is safe to open in a spreadsheet. */

export type Cell = string | number | null;

/** A column's heading, and its cell in a row. */
export type Column<Row> = readonly [heading: string, cellOf: (row: Row) => Cell];

/** A spreadsheet runs text that starts like this as a formula. */
const FORMULA = /^(\s*[=+\-@＝＋－＠]|[\t\r])/;
/** Such as the label -1, which is harmless, and must read back as it was. */
const NUMBER = /^[+-]?\d+(\.\d+)?$/;

export function csvField(cell: Cell): string {
  if (typeof cell !== 'string') return cell === null ? '' : String(cell);
  const text = FORMULA.test(cell) && !NUMBER.test(cell) ? `'${cell}` : cell;
  // Where a spreadsheet splits at semicolons or tabs, a formula could start after one.
  return /[",;\t\r\n]|^\s|\s$/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function* csvTable<Row>(
  columns: readonly Column<Row>[],
  rows: Iterable<Row>,
): Generator<string> {
  yield `${columns.map(([heading]) => csvField(heading)).join()}\n`;
  for (const row of rows) yield `${columns.map(([, cellOf]) => csvField(cellOf(row))).join()}\n`;
}
