/** A report as plain data. All of its text is text: none is ever read as markup. */
import type { Chart } from './chart.js';

export interface Report {
  readonly title: string;
  /** What was fitted to what, in a line. */
  readonly subtitle: string;
  readonly findings: readonly Finding[];
  readonly warnings: readonly string[];
  readonly sections: readonly Section[];
}

export interface Finding {
  readonly question: string;
  /** The answer in a few words, and then the reasons for it. */
  readonly answer: string;
  readonly detail: string;
  /** The reader should look into this before using the estimates. */
  readonly isConcern?: boolean;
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
  readonly columns: readonly { readonly title: string; readonly isNumeric: boolean }[];
  readonly rows: readonly (readonly Cell[])[];
}

export interface Cell {
  readonly text: string;
  /** What a numeric column sorts by. */
  readonly value?: number;
}

export function paragraph(text: string): Paragraph {
  return { kind: 'paragraph', text };
}

export function figure(title: string, guide: string, chart: Chart): Figure {
  return { kind: 'figure', title, guide, chart };
}
