/** Tables from rows of any kind. */
import { fixed } from '../data/figures.js';
import type { Captioned, Cell, Heading, Table } from './document.js';

export interface Column<Row> extends Heading {
  cell(row: Row): Cell;
}

type ValueOf<Row> = (row: Row) => number | null | undefined;

/** @param wholeOf What is searched and downloaded, where that is not what is shown. */
export function textColumn<Row>(
  title: string,
  textOf: (row: Row) => string | null,
  wholeOf?: (row: Row) => string,
): Column<Row> {
  const cell = (row: Row): Cell => {
    const text = textOf(row) ?? '';
    return wholeOf && text !== '' ? [text, wholeOf(row)] : text;
  };
  return { title, isNumeric: false, fields: [title], cell };
}

/**
 * @param values One number, or several by the word that follows the title in a download's heading.
 *   The cell is blank without the first.
 * @param format The digits after the point, or what writes the cell.
 */
export function numberColumn<Row>(
  title: string,
  values: ValueOf<Row> | Readonly<Record<string, ValueOf<Row>>>,
  format: number | ((value: number, row: Row) => string),
): Column<Row> {
  const parts = Object.entries(typeof values === 'function' ? { '': values } : values);
  const cell = (row: Row): Cell => {
    const [value, ...others] = parts.map(([, valueOf]) => valueOf(row) ?? null);
    if (value === null) return '';
    const text = typeof format === 'number' ? fixed(value, format) : format(value, row);
    return [text.replaceAll('-', '−'), value, ...others];
  };
  const fields = parts.map(([word]) => `${title.replaceAll('\u00a0', ' ')} ${word}`.trim());
  return { title, isNumeric: true, fields, cell };
}

/** A column that is blank throughout is left out. */
export function table<Row>(
  caption: Captioned,
  rows: readonly Row[],
  columns: readonly Column<Row>[],
): Table {
  const used = columns.filter((column) => rows.some((row) => column.cell(row) !== ''));
  return {
    kind: 'table',
    ...caption,
    grid: {
      columns: used.map(({ title, isNumeric, fields }) => ({ title, isNumeric, fields })),
      rows: rows.map((row) => used.map((column) => column.cell(row))),
      total: rows.length,
    },
  };
}
