/** Excel workbooks. */
import { unzipSync, zipSync } from 'fflate';
import readSheets from 'read-excel-file/universal';
import { InputError, messageOf } from '../../platform/errors.js';
import { matching } from '../matching.js';
import { quote, quoteSome } from '../phrases.js';
import { refuseBomb } from './bomb.js';
import { type Chunks, concatenate } from './bytes.js';
import { type Dictionary, Sheet } from './sheet.js';

const MOST_BYTES = 500_000_000;
const MOST_CELLS = 30_000_000;

interface Worksheet {
  readonly sheet: string;
  readonly data: readonly (readonly unknown[])[];
}

export async function readWorkbook(
  chunks: Chunks,
  name: string,
  dictionary: Dictionary,
  wanted: string | number | undefined,
): Promise<Sheet> {
  const worksheets = await parse(await gather(chunks, name), name);
  const filled = worksheets.filter(({ data }) => data.length > 0);
  const tables = filled.filter(({ data }) => data.length > 1 && data[0].length > 1);
  const chosen =
    wanted === undefined ? (tables.at(0) ?? filled.at(0)) : find(worksheets, wanted, name);
  const sheet = new Sheet(
    { name, format: 'xlsx', encoding: null, separator: null, sheet: chosen?.sheet ?? null },
    dictionary,
    'row',
  );
  sheet.ragged = true;
  for (const [row, cells] of chosen?.data.entries() ?? []) {
    // An empty row of a spreadsheet is like an empty line of text.
    if (cells.some((cell) => cell !== null)) sheet.addRow(cells.map(cellText), row + 1);
  }
  if (wanted === undefined && tables.length > 1)
    sheet.warnings.push({
      code: 'several-sheets',
      message:
        `${name}: read the sheet ${quote(tables[0].sheet)}, and not ` +
        `${quoteSome(tables.slice(1).map((other) => other.sheet))}. Use --sheet to choose.`,
    });
  return sheet;
}

function tooLargeWorkbook(name: string): InputError {
  return new InputError(
    `${name} is past the limit for workbooks: 500 MB unpacked, or 30 million cells. ` +
      'Save the sheet as CSV, or clear any stray cells far from the table.',
  );
}

async function gather(chunks: Chunks, name: string): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    size += chunk.length;
    if (size > MOST_BYTES) throw tooLargeWorkbook(name);
  }
  return concatenate(parts);
}

async function parse(archive: Uint8Array, name: string): Promise<Worksheet[]> {
  try {
    const vetted = zipSync(unpackWithinLimits(archive, name), { level: 0 });
    return await readSheets(vetted.buffer, { parseNumber: (text) => text });
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw new InputError(
      `${name} is a damaged workbook (${messageOf(error)}). Save it again, as .xlsx or CSV.`,
    );
  }
}

/** The library unpacks whatever it is given, and fills the rectangle up to the farthest cell. */
function unpackWithinLimits(archive: Uint8Array, name: string): Record<string, Uint8Array> {
  let [unpacked, entries, cells] = [0, 0, 0];
  const parts = unzipSync(archive, {
    filter: (entry) => {
      // An entry takes at least 46 bytes, whatever count a damaged directory claims.
      if (++entries > archive.length / 46) throw new Error('its directory is invalid');
      if (!/\.(xml|rels)$/.test(entry.name)) return false;
      unpacked += entry.originalSize;
      refuseBomb(name, archive.length, unpacked);
      if (unpacked > MOST_BYTES) throw tooLargeWorkbook(name);
      return true;
    },
  });
  if (!('xl/workbook.xml' in parts))
    throw new InputError(
      `${name} is a zip archive, but not an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`,
    );
  for (const part of Object.values(parts)) cells += area(new TextDecoder().decode(part));
  if (cells > MOST_CELLS) throw tooLargeWorkbook(name);
  return parts;
}

/** Rows times columns, up to the farthest cell that is not written as empty. */
function area(xml: string): number {
  let [rows, columns] = [0, 1];
  for (const [, letters, digits, slash] of xml.matchAll(
    /\sr=["']([A-Z]*)(\d+)["'][^<>]*?(\/?)>/g,
  )) {
    rows = Math.max(rows, Number(digits));
    if (slash) continue;
    let column = 0;
    for (const letter of letters) column = 26 * column + parseInt(letter, 36) - 9;
    columns = Math.max(columns, column);
  }
  return rows * columns;
}

function find(worksheets: Worksheet[], wanted: string | number, name: string): Worksheet {
  const names = worksheets.map(({ sheet }) => sheet);
  const index = matching(names, wanted).at(0);
  if (index !== undefined) return worksheets[index];
  throw new InputError(
    `--sheet names ${quote(String(wanted))}, but the sheets of ${name} are ${quoteSome(names)}.`,
  );
}

function cellText(cell: unknown): string {
  if (typeof cell === 'string') return cell;
  if (typeof cell === 'boolean') return cell ? 'TRUE' : 'FALSE';
  if (!(cell instanceof Date)) return '';
  return Number.isNaN(cell.getTime())
    ? String(cell)
    : cell.toISOString().replace(/(T00:00:00)?\.000Z$/, '');
}
