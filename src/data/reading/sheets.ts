/** Chooses among the sheets of a workbook, or the tables of an archive. */
import { InputError, type Warning } from '../../platform/errors.js';
import type { Sheet } from '../formats/sheet.js';
import type { ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { Census } from '../tables/census.js';
import { TOP_ROWS } from '../tables/grid.js';
import { AmbiguityError } from './ambiguity.js';

const CODEBOOK_COLUMNS = 20;

/** An archive's tables are pooled. Of a workbook, the first sheet of responses is read, unless a later one has more. */
export function chooseSheets(
  sheets: Sheet[],
  name: string,
  options: ReadOptions,
  warnings: Warning[],
): Sheet[] {
  if (sheets[0].file.sheet === null) {
    if (new Set(sheets.map((sheet) => (sheet.names ?? sheet.texts(0)).join())).size === 1)
      return sheets;
    throw new InputError(
      `${name} holds tables with different columns. Unpack it, and name those with the responses.`,
    );
  }
  const sizes = sheets.map((sheet) =>
    sheets.some((other) => describes(sheet, other)) ? 0 : responsesIn(sheet, options),
  );
  const largest = Math.max(...sizes);
  const rivals = sheets.filter((_, index) => sizes[index] > 0 || largest === 0);
  const [sheet, best] = [rivals[0], sheets[sizes.indexOf(largest)]];
  const title = ({ file }: Sheet): string => file.sheet ?? '';
  if (sheet !== best)
    throw new AmbiguityError(
      `${name} has several sheets that could hold the responses`,
      rivals.map((rival) => [`they are in ${quote(title(rival))}`, { sheet: title(rival) }]),
    );
  const others = sheets.filter((other, index) => other !== sheet && sizes[index] > 0).map(title);
  const message = `${name}: read the sheet ${quote(title(sheet))}, and not ${quoteSome(others)}. Use --sheet to choose.`;
  if (others.length > 0) warnings.push({ code: 'several-sheets', message });
  return [sheet];
}

/** Roughly: the cells of the columns that have a few values, each more than once. */
function responsesIn(sheet: Sheet, options: ReadOptions): number {
  const rows = Uint32Array.from({ length: sheet.rowCount }, (_, row) => row);
  const census = new Census(sheet, rows, options);
  const width = rows.reduce((widest, row) => Math.max(widest, sheet.extent(row)), 0);
  const columns = Array.from({ length: width }, (_, column) => column);
  return rows.length * columns.filter((column) => census.isCategorical(column)).length;
}

/** A codebook or a key has a row for most of the columns of the data. */
function describes(sheet: Sheet, data: Sheet): boolean {
  if (sheet === data || sheet.rowCount > 2 * data.length(0) + TOP_ROWS) return false;
  const rows = Array.from({ length: sheet.rowCount }, (_, row) => row);
  const columns = Array.from(
    { length: Math.min(sheet.length(sheet.rowCount - 1), CODEBOOK_COLUMNS) },
    (_, column) => new Set(rows.slice(1).map((row) => sheet.text(row, column))),
  );
  return rows.slice(0, Math.min(data.rowCount, 5)).some((row) => {
    const names = new Set(data.texts(row).filter((name) => Number.isNaN(Number(name))));
    return (
      names.size > 2 &&
      columns.some(
        (listed) => 2 * [...names].filter((name) => listed.has(name)).length > names.size,
      )
    );
  });
}
