/** A table's rows as HTML: the first as the file is written, and any others in the page. */
import { grouped } from '../data/phrases.js';
import { isRightToLeft } from '../findings/wording/direction.js';
import { textOf, type Cell, type Grid } from './document.js';
import { markup, type Markup } from './markup.js';

/** In characters. A text longer than a word wraps, and one longer than a phrase is given room. */
const LONGEST = { word: 20, phrase: 60 };

export function rowsMarkup({ columns }: Grid, rows: Grid['rows']): Markup {
  const lines = rows.map(
    (cells) =>
      markup`<tr>${cells.map((cell, column) => cellMarkup(cell, columns[column].isNumeric))}</tr>\n`,
  );
  return markup`${lines}`;
}

function cellMarkup(cell: Cell, isNumeric: boolean): Markup {
  const text = textOf(cell);
  if (isNumeric) return markup`<td class="number">${text}</td>`;
  const kind = text.length > LONGEST.phrase ? 'sentence' : 'phrase';
  const length = text.length > LONGEST.word ? markup` class="${kind}"` : '';
  return markup`<td${length}${directionOf(text)}>${text}</td>`;
}

/** An attribute, for an element that holds the text alone. */
export function directionOf(text: string): Markup | '' {
  return isRightToLeft(text) ? markup` dir="rtl"` : '';
}

/** Says where the rows are that are not shown. Empty if there are none. */
export function restOf({ rows, total, file }: Grid, shown: number): string {
  if (shown === total) return '';
  const places = [file && `the run’s ${file}`, rows.length === total && 'what “Save as CSV” gives'];
  return `This shows ${grouped(shown)} of ${grouped(total)} rows. All are in ${places.filter(Boolean).join(', and in ')}.`;
}
