/** Chooses among the sheets of a workbook, or the tables of an archive. */
import { InputError, type Warning } from '../../platform/errors.js';
import type { Sheet } from '../formats/sheet.js';
import type { ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { Census } from '../tables/census.js';
import { AmbiguityError } from './ambiguity.js';

/** A sheet with less than this share of the largest one's responses is a codebook, a key or notes. */
const RIVAL_SHARE = 0.25;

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
  const sizes = sheets.map((sheet) => responsesIn(sheet, options));
  const largest = Math.max(...sizes);
  const rivals = sheets.filter((_, index) => sizes[index] >= RIVAL_SHARE * largest);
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
