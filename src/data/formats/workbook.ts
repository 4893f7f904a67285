/** Excel workbooks. */
import { strFromU8, strToU8, zipSync } from 'fflate';
import readSheets from '#read-excel-file';
import { InputError } from '../../platform/errors.js';
import { matching } from '../matching.js';
import { quote, quoteSome } from '../phrases.js';
import { cellText, type Dictionary, Sheet } from './sheet.js';

const MOST_CELLS = 30_000_000;
/** Excel shows no more, though it stores 1.1 as 1.1000000000000001. */
const DIGITS = 15;

const INDEX = 'xl/workbook.xml';
const TAB = /<(?:\w+:)?sheet\s(?:[^"<>]|"[^"<]*")*>(?:<\/(?:\w+:)?sheet>)?/g;

/** @returns The sheet that is wanted; or else all that are visible and hold something. */
export async function readWorkbook(
  parts: Record<string, Uint8Array>,
  name: string,
  dictionary: Dictionary,
  wanted: string | number | undefined,
): Promise<Sheet[]> {
  // The library fills the rectangle up to the farthest cell.
  if (Object.values(parts).reduce((sum, part) => sum + area(strFromU8(part)), 0) > MOST_CELLS)
    throw new InputError(
      `${name} is past the limit for workbooks, of 30 million cells. ` +
        'Save the sheet as CSV, or clear any stray cells far from the table.',
    );
  // It also fails on a tab that is only a chart, and does not say which are hidden.
  const links = strFromU8(parts['xl/_rels/workbook.xml.rels']).split('<');
  const isWorksheet = (tab: string): boolean => {
    const id = /:id=("[^"]*")/.exec(tab)?.[1] ?? '';
    return links.some((link) => link.includes(id) && link.includes('/worksheet"'));
  };
  const index = strFromU8(parts[INDEX]);
  const withoutCharts = strToU8(index.replace(TAB, (tab) => (isWorksheet(tab) ? tab : '')));
  const { buffer } = zipSync({ ...parts, [INDEX]: withoutCharts }, { level: 0 });
  const worksheets = await readSheets(buffer, { parseNumber: asShown });
  const tabs = Array.from(index.matchAll(TAB), ([tab]) => ({
    isHidden: /\sstate="(hidden|veryHidden)"/.test(tab),
    ...((isWorksheet(tab) ? worksheets.shift() : undefined) ?? { sheet: '', data: [] }),
  }));

  const titles = tabs.map(({ sheet }) => sheet);
  const chosen =
    wanted === undefined
      ? tabs.filter(({ data, isHidden }) => data.length > 0 && !isHidden)
      : matching(titles, wanted).map((at) => tabs[at]);
  if (chosen.length === 0)
    throw new InputError(
      wanted === undefined
        ? `${name} is empty, but for any hidden sheets. Export the data again, or name one with --sheet.`
        : `--sheet names ${quote(String(wanted))}, but the sheets of ${name} are ${quoteSome(titles.filter(Boolean))}.`,
    );
  return chosen.map(({ sheet: title, data }) => {
    const sheet = new Sheet({ name, format: 'xlsx', sheet: title }, dictionary, 'row');
    sheet.ragged = true;
    for (const [row, cells] of data.entries()) {
      const texts = cells.map((cell) =>
        typeof cell === 'boolean' ? String(cell).toUpperCase() : cellText(cell),
      );
      // An empty row of a spreadsheet is like an empty line of text.
      if (texts.some(Boolean)) sheet.addRow(texts, row + 1);
    }
    return sheet;
  });
}

/** A whole number keeps every digit, since it may be an id. */
function asShown(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(DIGITS)));
}

/** Rows times columns, up to the farthest cell that is not written as empty. */
function area(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, letters, digits, slash] of xml.matchAll(
    /\sr=["']([A-Z]{0,3})(\d{1,9})["'][^<>]{0,200}?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(digits));
    if (slash) continue;
    let column = 0;
    for (const letter of letters) column = 26 * column + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
  }
  return rows * columns;
}
