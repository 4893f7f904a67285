/** Lets a table be sorted, filtered, unfolded, printed and saved. */
import { counted, grouped } from '../../data/phrases.js';
import { csvTable, type Column } from '../../store/csv.js';
import { isolated } from '../../findings/wording/direction.js';
import { textOf, type Cell, type Grid, type Value } from '../document.js';
import { restOf, rowsMarkup } from '../grid.js';
import { latexTable } from '../latex.js';
import { markup } from '../markup.js';
import { copyButton } from './copy.js';
import { button, child, element } from './elements.js';
import { matcherOf, searchable } from './filter.js';
import { saveButton } from './save.js';

type Row = readonly Cell[];

/** More rows than `short` are folded to `folded`, and get a filter. At most `shown` are laid out. */
const ROWS = { short: 15, folded: 10, shown: 1000 };

const collator = new Intl.Collator('en', { numeric: true });

export function enhanceTable(figure: HTMLElement): void {
  const grid = JSON.parse(child(figure, 'script').text) as Grid;
  const [table, rest] = [child(figure, 'table'), child(figure, 'p')];
  const input = element('input', {
    type: 'search',
    dir: 'auto',
    placeholder: 'Filter by id or text',
    'aria-label': 'Filter by id or text',
    title: 'Commas separate phrases that must all match',
  });
  const status = element('span', { role: 'status' });
  const toggle = button('', () => {
    isFolded = !isFolded;
    show();
  });
  const filtered = filterOf(grid);
  let [ordered, isFolded] = [grid.rows, true];

  function show(isPrinting = false): void {
    const query = input.value.trim();
    const matches = filtered(ordered, query);
    const isLong = matches.length > (isPrinting ? ROWS.shown : ROWS.short);
    const shown = matches.slice(0, isFolded && isLong ? ROWS.folded : ROWS.shown);
    child(table, 'tbody').innerHTML = rowsMarkup(grid, shown).source;
    table.parentElement?.scrollTo({ top: 0 });

    const all =
      matches.length > ROWS.shown ? grouped(ROWS.shown) : `all ${grouped(matches.length)}`;
    toggle.textContent = isFolded ? `Show ${all}` : 'Fold';
    toggle.hidden = !isLong;
    const of = query ? counted(matches.length, 'matching row') : counted(grid.rows.length, 'row');
    status.textContent = `${grouped(shown.length)} of ${of}`;
    // On a screen, the tools say what is folded or filtered out.
    const isBeyondReach =
      grid.rows.length < grid.total || (!isFolded && shown.length < matches.length);
    const filter = isPrinting && query ? `Filtered by “${isolated(query)}”. ` : '';
    rest.textContent = isPrinting || isBeyondReach ? filter + restOf(grid, shown.length) : '';
  }

  const onScreen = (): void => {
    show();
  };
  addSorting(table, (column, direction) => {
    ordered = ordered.toSorted((a, b) => compare(a[column], b[column], direction));
    show();
  });
  input.addEventListener('input', onScreen);
  addEventListener('afterprint', onScreen);
  addEventListener('beforeprint', () => {
    show(true);
    measure(table);
  });

  if (grid.rows.length > ROWS.short)
    rest.before(element('div', { class: 'tools' }, status, toggle, input));
  // A part of a table, once saved, would be taken for the whole.
  if (grid.rows.length === grid.total) {
    const save = saveButton(child(figure, 'b').textContent, 'csv', () => csvOf(grid));
    const title = child(figure, 'b').lastChild?.textContent?.trim() ?? '';
    const guide = child(figure, 'figcaption').lastChild?.textContent?.trim() ?? '';
    const copies = [
      copyButton('Copy for Word', () => forWord({ ...grid, rows: ordered })),
      copyButton('Copy as LaTeX', () => ({
        'text/plain': latexTable({ title, guide }, { ...grid, rows: ordered }),
      })),
    ];
    figure.append(element('div', { class: 'tools' }, save, ...copies));
  }
  show();
}

/** A word processor takes the HTML, and an editor the text. */
function forWord({ columns, rows }: Grid): Record<string, string> {
  const lines = [columns.map(({ title }) => title), ...rows.map((cells) => cells.map(textOf))];
  const body = lines.map(
    (texts, row) =>
      markup`<tr>${texts.map((text, at) => markup`<td align="${columns[at].isNumeric ? 'right' : 'left'}">${row === 0 ? markup`<b>${text}</b>` : text}</td>`)}</tr>`,
  );
  return {
    'text/html': markup`<table>${body}</table>`.source,
    'text/plain': lines.map((texts) => texts.join('\t')).join('\n'),
  };
}

function valueOf(cell: Cell, field = 0): Value {
  if (typeof cell !== 'string') return cell[field + 1];
  return cell === '' ? null : cell;
}

function addSorting(
  table: HTMLTableElement,
  sort: (column: number, direction: number) => void,
): void {
  const headers = [...table.querySelectorAll('th')];
  for (const [column, header] of headers.entries()) {
    const onClick = (): void => {
      const direction = header.ariaSort === 'ascending' ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = direction === 1 ? 'ascending' : 'descending';
      sort(column, direction);
    };
    header.replaceChildren(button(header.textContent, onClick));
  }
}

/** Blanks come last, whichever the direction. */
function compare(first: Cell, second: Cell, direction: number): number {
  const [one, other] = [valueOf(first), valueOf(second)];
  if (one === null || other === null) return Number(one === null) - Number(other === null);
  if (typeof one === 'number') return direction * (one - Number(other));
  return direction * collator.compare(one, String(other));
}

/** It leaves the figures out, and reads a row only once. */
function filterOf({ columns }: Grid): (rows: readonly Row[], query: string) => readonly Row[] {
  const texts = new Map<Row, string>();
  const textOf = (row: Row): string => {
    const text =
      texts.get(row) ??
      searchable(
        row.flatMap((cell, at) => (columns[at].isNumeric ? [] : String(valueOf(cell) ?? ''))),
      );
    texts.set(row, text);
    return text;
  };
  return (rows, query) => {
    const matches = matcherOf(query);
    return query === '' ? rows : rows.filter((row) => matches(textOf(row)));
  };
}

/** Tells the style sheet how narrow the table can be, so that it can pick type that fits the paper. */
function measure(table: HTMLTableElement): void {
  table.style.cssText = 'width: min-content; min-width: 0';
  const ems = table.offsetWidth / parseFloat(getComputedStyle(table).fontSize);
  table.style.cssText = `--least-ems: ${ems}`;
}

/** Every row, in the report's own order, with a column for each value. */
function csvOf({ columns, rows }: Grid): Iterable<string> {
  const fields = columns.flatMap((column, at) =>
    column.fields.map((heading, field): Column<Row> => [heading, (row) => valueOf(row[at], field)]),
  );
  return csvTable(fields, rows);
}
