/** Tells a file's format from its content, never from its name, and reads it into a sheet. */
import { InputError } from '../../platform/errors.js';
import { displayName, gunzip, readChunks } from '../../platform/files.js';
import type { ReadOptions } from '../options.js';
import type { FileFormat } from '../source.js';
import { type Chunks, type Peeked, peek, TextStream } from './bytes.js';
import { findSeparator, readDelimited } from './delimited.js';
import { type Dictionary, Sheet } from './sheet.js';

// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTERS = /[\0-\x08\x0e-\x19]/g;
/** Past any fence or comment, so that one gets JSON's error rather than being read as CSV. */
const JSON_START =
  /^\s*((```|\/\/|#).*[\r\n]\s*)*(\{\s*["}]|\[\s*([[\]{"]|(-?[\d.]+|true|false|null)\s*[,\]]))/;

const fromR = (reader: string): string =>
  `Convert it to CSV; in R: write.csv(${reader}("FILE"), "data.csv", row.names = FALSE)`;

/** Formats that we only recognise: how each starts, what it is, and what to do. */
const FOREIGN: readonly (readonly [RegExp, string, string])[] = [
  [/^\$FL[23]/, 'an SPSS file', fromR('haven::read_sav')],
  // eslint-disable-next-line no-control-regex
  [/^(<stata_dta>|[n-s][\x01\x02]\x01\0)/, 'a Stata file', fromR('haven::read_dta')],
  [/^PAR1[^ -~\t\r\n]/, 'a Parquet file', fromR('arrow::read_parquet')],
  [/^\xd0\xcf/, 'an old (.xls) or password-protected workbook', 'Save it as .xlsx or CSV.'],
  [/^(BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd|7z\xbc\xaf)/, 'compressed', 'Unpack it, or use gzip.'],
  [/^%PDF-/, 'a PDF file', 'Export the table as CSV.'],
  [/^\s*<(!doctype|html|\?xml)/i, 'a web page or XML', 'Export the table as CSV.'],
  [/^version https:\/\/git-lfs/, 'a Git LFS pointer', 'Fetch the data with "git lfs pull".'],
];

export async function loadSheet(
  path: string,
  dictionary: Dictionary,
  options: ReadOptions,
): Promise<Sheet> {
  const name = displayName(path);
  const file = readChunks(path, options.signal);
  try {
    let bytes = await peek(abortable(file, options.signal));
    if (signature(bytes).startsWith('\x1f\x8b'))
      bytes = await peek(abortable(unpack(bytes.chunks, name), options.signal));
    for (const [start, kind, remedy] of FOREIGN)
      if (start.test(signature(bytes))) throw new InputError(`${name} is ${kind}. ${remedy}`);

    if (signature(bytes).startsWith('PK\x03\x04')) {
      const { readWorkbook } = await import('./workbook.js');
      return await readWorkbook(bytes.chunks, name, dictionary, options.sheet);
    }
    if (options.sheet !== undefined)
      throw new InputError(`${name} is not a workbook, so it has no sheets. Drop --sheet.`);
    return await readText(new TextStream(bytes, name), name, dictionary);
  } finally {
    await file.return(undefined);
  }
}

async function readText(text: TextStream, name: string, dictionary: Dictionary): Promise<Sheet> {
  const { sample } = text;
  if ((sample.match(CONTROL_CHARACTERS)?.length ?? 0) > 2 + sample.length / 20)
    throw new InputError(`${name} is a binary file, not a table. Export the data as CSV.`);

  const separator = JSON_START.test(sample) ? null : findSeparator(sample);
  const file = {
    name,
    format: separator === null ? 'json' : 'text',
    encoding: text.encoding,
    separator,
    sheet: null,
  } satisfies FileFormat;
  const sheet = new Sheet(file, dictionary, separator === null ? 'record' : 'line');
  if (separator === null) await (await import('./json.js')).readJson(text, sheet);
  else await readDelimited(text, separator, sheet);
  file.encoding = text.encoding;
  return sheet;
}

function signature({ head }: Peeked): string {
  return String.fromCharCode(...head.subarray(0, 32));
}

async function* abortable(chunks: Chunks, signal?: AbortSignal): AsyncGenerator<Uint8Array> {
  for await (const chunk of chunks) {
    signal?.throwIfAborted();
    yield chunk;
  }
}

async function* unpack(chunks: Chunks, name: string): AsyncGenerator<Uint8Array> {
  const { refuseBomb } = await import('./bomb.js');
  let [packed, unpacked] = [0, 0];
  async function* measured(): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      // Small pieces keep the count close to what the unpacker has really used.
      for (let start = 0; start < chunk.length; start += 1024) {
        const piece = chunk.subarray(start, start + 1024);
        packed += piece.length;
        yield piece;
      }
    }
  }
  for await (const chunk of gunzip(measured(), name)) {
    unpacked += chunk.length;
    refuseBomb(name, packed, unpacked);
    yield chunk;
  }
}
