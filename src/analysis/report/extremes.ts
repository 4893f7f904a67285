/** Keeps a table small enough to open, whatever the size of the data. */
import { grouped } from '../../data/phrases.js';

const MOST_ROWS = 1000;

/** All the rows if they fit; otherwise an equal share from the front of each of `orders`. */
export function extremes<Row>(
  rows: readonly Row[],
  orders: () => (readonly Row[])[],
): readonly Row[] {
  if (rows.length <= MOST_ROWS) return rows;
  const lists = orders();
  const kept = new Set(
    lists.flatMap((list) => list.slice(0, Math.floor(MOST_ROWS / lists.length))),
  );
  return rows.filter((row) => kept.has(row));
}

/** What a table's guide says of the rows that it lacks. */
export function omission(shown: number, all: number, which: string, file: string): string {
  return shown < all
    ? `These are ${grouped(shown)} of ${grouped(all)}, ${which}. ${file} has them all.`
    : '';
}
