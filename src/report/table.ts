/** Tables from rows of any kind. */
import { fixed } from '../data/figures.js';
import type { Captioned, Cell, Table } from './document.js';

export interface Column<Row> {
  readonly title: string;
  readonly isNumeric: boolean;
  cell(row: Row): Cell;
}

export function textColumn<Row>(title: string, text: (row: Row) => string | null): Column<Row> {
  return { title, isNumeric: false, cell: (row) => ({ text: text(row) ?? '' }) };
}

/** @param format The digits after the point, or what writes the cell. */
export function numberColumn<Row>(
  title: string,
  valueOf: (row: Row) => number | null | undefined,
  format: number | ((value: number, row: Row) => string),
): Column<Row> {
  const cell = (row: Row): Cell => {
    const value = valueOf(row) ?? null;
    if (value === null) return { text: '' };
    const text = typeof format === 'number' ? fixed(value, format) : format(value, row);
    return { text: text.replaceAll('-', '−'), value };
  };
  return { title, isNumeric: true, cell };
}

/** A column that is blank throughout is left out. */
export function table<Row>(
  caption: Captioned,
  rows: readonly Row[],
  columns: readonly Column<Row>[],
): Table {
  const used = columns.filter((column) => rows.some((row) => column.cell(row).text !== ''));
  return {
    kind: 'table',
    ...caption,
    columns: used.map(({ title, isNumeric }) => ({ title, isNumeric })),
    rows: rows.map((row) => used.map((column) => column.cell(row))),
  };
}
