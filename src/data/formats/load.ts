/** Tells a file's format from its content, never from its name, and reads it into sheets. */
import { InputError, messageOf, type Warning } from '../../platform/errors.js';
import { displayName, readChunks, unpacked, type FileSource } from '../../platform/files.js';
import type { ReadOptions } from '../options.js';
import { quote, quoteSome } from '../phrases.js';
import { type Chunks, gather, type Peeked, peek } from './bytes.js';
import { findSeparator, readDelimited } from './delimited.js';
import { Dictionary, Sheet } from './sheet.js';
import { TextStream } from './text.js';

// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTERS = /[\0-\x08\x0e-\x19]/g;
/** A fence or a comment above JSON gets JSON's error, rather than a reading as CSV. */
const PREAMBLE = /^(```|\/\/|#).*/gm;
const JSON_START = /^(\{\s*["}]|\[\s*([[\]{"]|(-?[\d.]+|true|false|null)\s*[,\]]))/;
const DL_START = /^dl[\s,]+(n[rcm]?|format)\b[ =]/i;
const SAMPLE_CHARACTERS = 1 << 16;

/** Formats that we only recognise: how each starts, what it is, and what to do. */
const FOREIGN: readonly (readonly [RegExp, string, string])[] = [
  [/^\$FL3/, 'a compressed SPSS file (.zsav)', 'Save it as .sav.'],
  [
    // eslint-disable-next-line no-control-regex
    /^(<stata_dta>|[n-s][\x01\x02]\x01\0)/,
    'a Stata file',
    'Convert it to CSV; in R: write.csv(haven::read_dta("FILE"), "data.csv", row.names = FALSE)',
  ],
  [/^\xd0\xcf/, 'an old (.xls) or password-protected workbook', 'Save it as .xlsx or CSV.'],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf)/, 'compressed', 'Unpack it, or use gzip.'],
  [/^%PDF-/, 'a PDF file', 'Export the table as CSV.'],
  [/^\s*<(!doctype|html|\?xml)/i, 'a web page or XML', 'Export the table as CSV.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the data with "git lfs pull".'],
];

/** One sheet; or several, from a workbook or an archive of tables. */
export async function loadSheets(
  path: FileSource,
  dictionary: Dictionary,
  options: ReadOptions,
): Promise<Sheet[]> {
  const file = readChunks(path, options.signal);
  try {
    return await readBytes(file, displayName(path), dictionary, options);
  } finally {
    await file.return(undefined);
  }
}

/** The first table of a file, such as one of answers. */
export async function loadTable(
  path: FileSource,
  signal?: AbortSignal,
): Promise<{ sheet: Sheet; warnings: Warning[] }> {
  const sheets = await loadSheets(path, new Dictionary(), { signal });
  const [sheet = sheets[0], ...others] = sheets.filter(
    (one) => one.rowCount > 1 && one.extent(1) > 1,
  );
  const titles = [sheet, ...others].map(({ file }) => file.sheet ?? file.name);
  const message = `${displayName(path)}: read ${quote(titles[0])}, and not ${quoteSome(titles.slice(1))}.`;
  return { sheet, warnings: others.length > 0 ? [{ code: 'several-sheets', message }] : [] };
}

async function readBytes(
  chunks: Chunks,
  name: string,
  dictionary: Dictionary,
  options: ReadOptions,
): Promise<Sheet[]> {
  let bytes = await peek(abortable(chunks, options.signal));
  if (signature(bytes).startsWith('\x1f\x8b'))
    bytes = await peek(abortable(unpack(bytes.chunks, name), options.signal));
  const start = signature(bytes);
  for (const [pattern, kind, remedy] of FOREIGN)
    if (pattern.test(start)) throw new InputError(`${name} is ${kind}. ${remedy}`);

  /** A library says in its own way that a file is damaged. */
  const readWhole = async <Value>(
    kind: string,
    read: (whole: Uint8Array<ArrayBuffer>) => Promise<Value>,
  ): Promise<Value> =>
    read(await gather(bytes.chunks, name)).catch((error: unknown) => {
      options.signal?.throwIfAborted();
      if (error instanceof InputError) throw error;
      throw new InputError(`${name} is a damaged ${kind} (${messageOf(error)}). Save it again.`);
    });

  if (start.startsWith('PK\x03\x04'))
    return readWhole('workbook or zip archive', (zip) => readZip(zip, name, dictionary, options));
  if (options.sheet !== undefined)
    throw new InputError(`${name} is not a workbook, so it has no sheets. Drop --sheet.`);
  const format = start.startsWith('$FL2') ? 'spss' : /^PAR1[^ -~\t\r\n]/.test(start) && 'parquet';
  if (!format) return [await readText(new TextStream(bytes.chunks, name), name, dictionary)];

  const sheet = new Sheet({ name, format }, dictionary, 'row');
  if (format === 'spss') {
    const { readSpss } = await import('./spss.js');
    await readWhole('SPSS file', (whole) => readSpss(whole, sheet, options));
  } else {
    const { readParquet } = await import('./parquet.js');
    await readWhole('Parquet file', (whole) => readParquet(whole, sheet, options.signal));
  }
  return [sheet];
}

async function readZip(
  archive: Uint8Array,
  name: string,
  dictionary: Dictionary,
  options: ReadOptions,
): Promise<Sheet[]> {
  const parts = (await import('./zip.js')).unzip(archive, name);
  if ('xl/workbook.xml' in parts)
    return (await import('./workbook.js')).readWorkbook(parts, name, dictionary, options.sheet);

  const tables = Object.entries(parts).filter(([path]) => !/\.(xml|rels)$/i.test(path));
  // An archive in an archive could unpack without end.
  if (
    tables.length === 0 ||
    tables.some(([, part]) => part[0] === 0x50 && part[1] === 0x4b && part[2] === 3)
  )
    throw new InputError(
      `${name} is a zip archive, but neither of tables nor an .xlsx workbook. Unpack it, or save it as .xlsx or CSV.`,
    );
  const sheets: Sheet[] = [];
  for (const [path, part] of tables) {
    const chunks = abortable([part], options.signal);
    sheets.push(...(await readBytes(chunks, `${name}/${path}`, dictionary, options)));
  }
  return sheets;
}

async function readText(stream: TextStream, name: string, dictionary: Dictionary): Promise<Sheet> {
  const first = await stream.pieces.next();
  const opening = first.done ? '' : first.value;
  async function* pieces(): AsyncGenerator<string> {
    yield opening;
    yield* stream.pieces;
  }
  const sample = opening.slice(0, SAMPLE_CHARACTERS);
  if ((sample.match(CONTROL_CHARACTERS)?.length ?? 0) > 2 + sample.length / 20)
    throw new InputError(`${name} is a binary file, not a table. Export the data as CSV.`);

  const body = sample.replace(PREAMBLE, '').trimStart();
  let sheet: Sheet;
  if (JSON_START.test(body)) {
    sheet = new Sheet({ name, format: 'json' }, dictionary, 'record');
    await (await import('./json.js')).readJson(pieces(), sheet);
  } else if (DL_START.test(body)) {
    sheet = new Sheet({ name, format: 'dl' }, dictionary, 'row');
    await (await import('./dl.js')).readDl(pieces(), sheet);
  } else {
    const separator = findSeparator(sample);
    sheet = new Sheet({ name, format: 'text', separator }, dictionary, 'line');
    await readDelimited(pieces(), separator, sheet);
  }
  sheet.file = { ...sheet.file, encoding: stream.encoding };
  return sheet;
}

function signature({ head }: Peeked): string {
  return String.fromCharCode(...head.subarray(0, 32));
}

async function* abortable(chunks: Chunks | Uint8Array[], signal?: AbortSignal): Chunks {
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    yield chunk;
  }
}

async function* unpack(chunks: Chunks, name: string): Chunks {
  const { refuseBomb } = await import('./bomb.js');
  let [packed, whole] = [0, 0];
  async function* measured(): Chunks {
    for await (const chunk of chunks) {
      // Small pieces keep the count close to what the unpacker has really used.
      for (let start = 0; start < chunk.length; start += 1024) {
        const piece = chunk.subarray(start, start + 1024);
        packed += piece.length;
        yield piece;
      }
    }
  }
  for await (const chunk of unpacked(measured(), name)) {
    whole += chunk.length;
    refuseBomb(name, packed, whole);
    yield chunk;
  }
}
