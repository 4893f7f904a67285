/** Keeps a report small enough to open and to send, whatever the size of the data. */
import { grouped } from '../../data/phrases.js';
import type { Captioned, Table } from '../document.js';
import { table, type Column } from '../table.js';
import { sentences } from './wording.js';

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

/** All the rows if they fit, and otherwise the extremes. */
export function longTable<Row extends object>(
  { title, guide }: Captioned,
  all: readonly (Row & { readonly id?: string; readonly text?: string | null })[],
  columns: readonly Column<Row>[],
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
  const made = table({ title, guide: sentences(guide, omission) }, rows, columns);
  return { ...made, grid: { ...made.grid, total: all.length, file } };
}

function extremes<Row>(rows: readonly Row[], orders: readonly (readonly Row[])[]): Row[] {
  const share = Math.floor(MOST_EXTREMES / orders.length);
  const kept = new Set(orders.flatMap((order) => order.slice(0, share)));
  return rows.filter((row) => kept.has(row));
}
