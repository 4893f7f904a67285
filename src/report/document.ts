/** A report as plain data. All of its text is text: none is ever read as markup. */
import type { Finding } from '../findings/wording/finding.js';
import type { Chart } from './chart.js';

export interface Report {
  readonly title: string;
  /** What was fitted to what, in a line. */
  readonly subtitle: string;
  readonly findings: readonly Finding[];
  readonly warnings: readonly string[];
  readonly sections: readonly Section[];
}

/** One without blocks is left out. */
export interface Section {
  readonly title: string;
  readonly blocks: readonly Block[];
}

export type Block = Paragraph | Passage | References | Table | Figure;

export interface Paragraph {
  readonly kind: 'paragraph';
  readonly text: string;
}

/** Text that is there to be copied. */
export interface Passage {
  readonly kind: 'prose' | 'code';
  readonly text: string;
}

export interface References {
  readonly kind: 'references';
  readonly works: readonly Work[];
}

export interface Work {
  /** The authors, year and title. */
  readonly head: string;
  readonly journal: string;
  /** The volume and pages. */
  readonly place: string;
}

export interface Captioned {
  readonly title: string;
  /** How to read it, in a line. */
  readonly guide: string;
}

export interface Figure extends Captioned {
  readonly kind: 'figure';
  readonly chart: Chart;
}

export interface Table extends Captioned {
  readonly kind: 'table';
  readonly grid: Grid;
}

export interface Grid {
  readonly columns: readonly Heading[];
  readonly rows: readonly (readonly Cell[])[];
  /** The rows of the whole table, which may be too many for a page to hold. */
  readonly total: number;
  /** The file of the run that has them all. */
  readonly file?: string;
}

export interface Heading {
  readonly title: string;
  readonly isNumeric: boolean;
  /** The headings of a cell's values in a download. */
  readonly fields: readonly string[];
}

export type Value = string | number | null;

/** Its text, and then any values that the text rounds or abridges. */
export type Cell = string | readonly [text: string, ...values: Value[]];

export function textOf(cell: Cell): string {
  return typeof cell === 'string' ? cell : cell[0];
}

export function paragraph(text: string): Paragraph {
  return { kind: 'paragraph', text };
}

export function figure(title: string, guide: string, chart: Chart): Figure {
  return { kind: 'figure', title, guide, chart };
}
