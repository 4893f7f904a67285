/** Tables from rows of any kind, for the terminal and the page alike. */
import { fixed, type Figure } from '../data/figures.js';
import type { Estimate } from '../findings/result.js';
import type { Captioned, Cell } from './document.js';

export interface Column<Row> {
  readonly title: string;
  /** Figures are aligned to the right, and never cut short. */
  readonly isFigure?: boolean;
  readonly cell: (row: Row) => Cell;
  /** The headings of a cell's values in a download. Default: the title. */
  readonly fields?: readonly string[];
  /** The columns that take its place on a terminal. */
  readonly apart?: readonly Column<Row>[];
}

/** A table before it is laid out. A column that is blank throughout is left out then. */
export interface Listing<Row> extends Captioned {
  readonly rows: readonly Row[];
  readonly columns: readonly Column<Row>[];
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
  return { title, cell };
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
    return [text, value, ...others];
  };
  const fields = parts.map(([word]) => `${title.replaceAll('\u00a0', ' ')} ${word}`.trim());
  return { title, isFigure: true, fields, cell };
}

export type Bounded = Pick<Estimate, 'mean' | 'lower' | 'upper'>;

/** The mean, and its interval where there is one. */
export function estimateColumn<Row>(
  title: string,
  estimateOf: (row: Row) => Bounded | null | undefined,
  digits = 2,
): Column<Row> {
  const mean: ValueOf<Row> = (row) => estimateOf(row)?.mean;
  const together = numberColumn(title, { '': mean, ...boundsOf(estimateOf) }, (value, row) => {
    const { lower = null, upper = null } = estimateOf(row) ?? {};
    return (
      fixed(value, digits) +
      (lower === upper ? '' : ` [${fixed(lower, digits)}, ${fixed(upper, digits)}]`)
    );
  });
  const apart = [
    numberColumn(title, mean, digits),
    intervalColumn('95% interval', estimateOf, digits),
  ];
  return { ...together, apart };
}

export function intervalColumn<Row>(
  title: string,
  estimateOf: (row: Row) => Omit<Bounded, 'mean'> | null | undefined,
  digits = 2,
): Column<Row> {
  const bounds = boundsOf(estimateOf);
  return numberColumn(
    title,
    bounds,
    (lower, row) => `${fixed(lower, digits)} to ${fixed(bounds.upper(row), digits)}`,
  );
}

/** A figure ± its standard error. */
export function errorColumn<Row>(
  title: string,
  of: (row: Row) => readonly [value: Figure, error: Figure],
  digits: number,
): Column<Row> {
  return numberColumn(
    title,
    { '': (row) => of(row)[0], SE: (row) => of(row)[1] },
    (value, row) => fixed(value, digits) + (of(row)[1] ? ` ± ${fixed(of(row)[1], digits)}` : ''),
  );
}

/** From 1. */
export function numbered<Row>(rows: readonly Row[]): (Row & { readonly number: number })[] {
  return rows.map((row, index) => ({ ...row, number: index + 1 }));
}

function boundsOf<Row>(
  estimateOf: (row: Row) => Omit<Bounded, 'mean'> | null | undefined,
): Record<'lower' | 'upper', ValueOf<Row>> {
  return { lower: (row) => estimateOf(row)?.lower, upper: (row) => estimateOf(row)?.upper };
}
