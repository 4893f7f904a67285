/** Reads what `--choices` lists: a row for each choice, or for each item with its choices across. */
import { InputError, type Warning } from '../platform/errors.js';
import { loadTable } from './formats/load.js';
import { cleanText } from './formats/sheet.js';
import { idLookup } from './matching.js';
import type { ChoiceSource } from './options.js';
import { quoteSome } from './phrases.js';
import { Grid, type Header, TOP_ROWS } from './tables/grid.js';
import { columnsFor, isIndex } from './tables/names.js';
import { Table } from './tables/table.js';
import { missingKeys, valueKey } from './values.js';

const CHOICE_NAMES = /^(label|choice|option|answer|response|value)s?([ _.-]?(\d+|[a-z]))?$/i;

export interface Offers {
  /** What messages call their source. */
  readonly name: string;
  readonly entries: readonly { readonly id: string; readonly label: string }[];
  readonly warnings: readonly Warning[];
}

export async function loadOffers(
  source: ChoiceSource,
  items: readonly string[],
  signal?: AbortSignal,
): Promise<Offers> {
  const missing = missingKeys();
  const entriesOf = (id: string, labels: readonly string[]): Offers['entries'] =>
    labels.filter((label) => !missing.has(valueKey(label))).map((label) => ({ id, label }));
  if (typeof source !== 'string') {
    const entries = Object.entries(source).flatMap(([id, labels]) =>
      entriesOf(id, labels.map(String).map(cleanText)),
    );
    return { name: '--choices', entries, warnings: [] };
  }

  const { sheet, warnings } = await loadTable(source, signal);
  const grid = new Grid(sheet);
  const table = new Table(grid, findHeader(grid, idLookup(items)));
  const [item, labels] = findColumns(table);
  const entries = Array.from(table.rows).flatMap((row) =>
    entriesOf(
      sheet.text(row, item),
      labels.map((column) => sheet.text(row, column)),
    ),
  );
  return { name: sheet.file.name, entries, warnings };
}

/** A row that names the columns; or else none, and the table starts at the first item. */
function findHeader(grid: Grid, itemOf: (id: string) => number | undefined): Header {
  const given = grid.givenHeader();
  if (given) return given;
  const top = [...grid.rows.subarray(0, TOP_ROWS).keys()];
  const startsWithItem = (index: number): boolean => itemOf(grid.namesAt(index)[0]) !== undefined;
  const start = top.find(startsWithItem);
  const named = top.slice(0, start).find((index) => {
    const names = grid.namesAt(index);
    return names.filter(Boolean).length > 1 && columnsFor('item', names).length > 0;
  });
  if (named !== undefined) return grid.headerAt(named);
  return start ? grid.headerAt(start - 1) : grid.noHeader(0);
}

function findColumns({ sheet, names, header }: Table): [item: number, labels: number[]] {
  const [item = 0] = columnsFor('item', names);
  const others = [...names.keys()].filter(
    (column) => column !== item && (header.kind === 'none' || !isIndex(names[column])),
  );
  const named = others.filter((column) => CHOICE_NAMES.test(names[column]));
  if (named.length > 0) return [item, named];
  if (others.length === 1 || (others.length > 0 && header.kind === 'none')) return [item, others];
  throw new InputError(
    `${sheet.file.name} does not show which columns hold the choices; its first row is ${quoteSome(names)}. ` +
      'Write a row for each choice, under the names "item" and "label".',
  );
}
