/** A listing as the page has it: small enough to open and to send, whatever the size of the data. */
import { grouped } from '../../data/phrases.js';
import { sentences } from '../../findings/wording/phrases.js';
import type { Column, Listing } from '../columns.js';
import type { Cell, Table } from '../document.js';

/** In characters: the most for a table, and about what a row takes beside its id and question. */
const SIZE = { most: 5_000_000, row: 200 };
const MOST_EXTREMES = 1000;

interface Extremes<Row> {
  /** The file of the run that has every row. */
  readonly file: string;
  /** An equal share is kept from the front of each. */
  readonly orders: () => (readonly Row[])[];
  /** What those rows are, in words. */
  readonly which: string;
}

export function table<Row>({ title, guide, rows, columns }: Listing<Row>): Table {
  const used = columns.filter((column) => rows.some((row) => column.cell(row) !== ''));
  const headings = used.map((column) => ({
    title: column.title,
    isNumeric: column.isFigure ?? false,
    fields: column.fields ?? [column.title],
  }));
  const cells = rows.map((row) => used.map((column) => cellOf(column, row)));
  return {
    kind: 'table',
    title,
    guide,
    grid: { columns: headings, rows: cells, total: rows.length },
  };
}

function cellOf<Row>({ cell, isFigure }: Column<Row>, row: Row): Cell {
  const own = cell(row);
  if (!isFigure || typeof own === 'string') return own;
  const [text, ...values] = own;
  return [text.replaceAll('-', '−'), ...values];
}

/** All the rows if they fit, and otherwise the extremes. */
export function longTable<Row extends object>(
  {
    title,
    guide,
    rows: all,
    columns,
  }: Listing<Row & { readonly id?: string; readonly text?: string | null }>,
  { file, orders, which }: Extremes<Row>,
): Table {
  const size = all.reduce(
    (sum, { id, text }) => sum + SIZE.row + (id?.length ?? 0) + (text?.length ?? 0),
    0,
  );
  const rows = size <= SIZE.most || all.length <= MOST_EXTREMES ? all : extremes(all, orders());
  const omission =
    rows.length < all.length &&
    `The page holds ${grouped(rows.length)} of ${grouped(all.length)} rows, ${which}.`;
  const made = table({ title, guide: sentences(guide, omission), rows, columns });
  return { ...made, grid: { ...made.grid, total: all.length, file } };
}

function extremes<Row>(rows: readonly Row[], orders: readonly (readonly Row[])[]): Row[] {
  const share = Math.floor(MOST_EXTREMES / orders.length);
  const kept = new Set(orders.flatMap((order) => order.slice(0, share)));
  return rows.filter((row) => kept.has(row));
}
