/** Lets a table be sorted and filtered, and folds a long one. */
import { button, child, element } from './elements.js';

/** A table of more rows than `most` is folded to `folded`, and gets a filter. */
const ROWS = { most: 15, folded: 10, mostPrinted: 120 };

const collator = new Intl.Collator('en', { numeric: true });

export function enhanceTable(figure: HTMLElement): void {
  const table = child(figure, 'table');
  const body = child(table, 'tbody');
  const refresh = body.rows.length > ROWS.most ? addFilter(figure, body) : undefined;
  const headers = [...table.querySelectorAll('th')];
  for (const [column, header] of headers.entries()) {
    const sort = (): void => {
      const direction = header.ariaSort === 'ascending' ? -1 : 1;
      for (const other of headers) other.ariaSort = null;
      header.ariaSort = direction === 1 ? 'ascending' : 'descending';
      body.append(
        ...[...body.rows].sort((a, b) => compare(a.cells[column], b.cells[column], direction)),
      );
      refresh?.();
    };
    header.replaceChildren(button(header.textContent, sort));
  }
}

/** Blanks come last, whichever the direction. */
function compare(first: HTMLElement, second: HTMLElement, direction: number): number {
  const [one, other] = [first.textContent, second.textContent];
  if (one === '' || other === '') return Number(one === '') - Number(other === '');
  if (first.dataset.value === undefined) return direction * collator.compare(one, other);
  return direction * (Number(first.dataset.value) - Number(second.dataset.value));
}

/** @returns What shows the right rows again, once their order has changed. */
function addFilter(figure: HTMLElement, body: HTMLTableSectionElement): () => void {
  const input = element('input', { type: 'search', placeholder: 'Filter', 'aria-label': 'Filter' });
  const status = element('span', { role: 'status' });
  let isFolded = true;
  const toggle = button('', () => {
    isFolded = !isFolded;
    refresh();
  });

  function refresh(isPrinting = false): void {
    const words = input.value.toLowerCase().split(/\s+/);
    const rows = [...body.rows];
    const matches = rows.filter(({ cells }) => {
      const text = [...cells].map((cell) => cell.textContent.toLowerCase()).join(' ');
      return words.every((word) => text.includes(word));
    });
    const isLong = matches.length > (isPrinting ? ROWS.mostPrinted : ROWS.most);
    const shown = new Set(isFolded && isLong ? matches.slice(0, ROWS.folded) : matches);
    for (const row of rows) row.hidden = !shown.has(row);
    toggle.hidden = !isLong;
    toggle.textContent = isFolded ? `Show all ${matches.length.toLocaleString('en')}` : 'Fold';
    status.textContent = `${shown.size.toLocaleString('en')} of ${rows.length.toLocaleString('en')} rows`;
  }

  const onScreen = (): void => {
    refresh();
  };
  input.addEventListener('input', onScreen);
  addEventListener('afterprint', onScreen);
  addEventListener('beforeprint', () => {
    refresh(true);
  });
  child(figure, 'figcaption').after(element('div', { class: 'tools' }, status, toggle, input));
  refresh();
  return onScreen;
}
