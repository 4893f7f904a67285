/** JSON and JSON Lines: a list of records, or a list of rows. */
import { InputError, messageOf } from '../../platform/errors.js';
import { refuseRepeatedKeys } from './json-keys.js';
import { holdsResponses } from './nested.js';
import { RecordWriter } from './records.js';
import type { Sheet } from './sheet.js';

const LONGEST_DOCUMENT = 200_000_000;
const STRING_OR_NUMBER = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*/g;

export async function readJson(chunks: AsyncIterable<string>, sheet: Sheet): Promise<void> {
  const { name } = sheet.file;
  const rows = new RecordWriter(sheet);
  let [rest, line] = ['', 0];
  let form: 'lines' | 'document' | undefined;
  const addLines = (text: string): void => {
    for (const record of text.split(/\r?\n|\r(?!$)/)) {
      line++;
      if (record.trim() !== '') rows.add(parse(record, `${name}, line ${line}`));
    }
  };

  for await (const chunk of chunks) {
    rest += chunk;
    if (/[\r\n]/.test(chunk)) form ??= formOf(rest);
    if (form === 'lines' && chunk.includes('\n')) {
      const cut = rest.lastIndexOf('\n');
      addLines(rest.slice(0, cut));
      rest = rest.slice(cut + 1);
    }
    if (rest.length > LONGEST_DOCUMENT)
      throw new InputError(`${name} is over 200 MB of JSON. Write it as JSON Lines or CSV.`);
  }
  if ((form ?? formOf(rest)) === 'lines') addLines(rest);
  else {
    const records = recordsOf(parse(rest, name), name);
    // A lone record is written by hand, as answers are. In a long list, the check would be slow.
    if (records.length === 1) refuseRepeatedKeys(rest, name);
    for (const record of records) rows.add(record);
  }
  rows.finish();
}

/** JSON Lines has a whole value on its first line, and more after it. */
function formOf(start: string): 'lines' | 'document' | undefined {
  const text = start.trim();
  const end = text.search(/[\r\n]/);
  if (end < 0) return undefined;
  try {
    JSON.parse(text.slice(0, end));
    return 'lines';
  } catch {
    return 'document';
  }
}

function parse(text: string, place: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (!/\d{16}/.test(text)) return value;
    // As doubles, two long ids could round to one.
    return JSON.parse(
      text.replace(STRING_OR_NUMBER, (token) => (/^-?\d{16,}$/.test(token) ? `"${token}"` : token)),
    );
  } catch (error) {
    const reason = messageOf(error).replace(/\s+/g, ' ');
    const position = /at position (\d+)/.exec(reason);
    const lines = position ? text.slice(0, Number(position[1])).split('\n').length : 1;
    throw new InputError(
      `${place}${lines > 1 ? `, line ${lines}` : ''}: this is not valid JSON (${reason}). ` +
        'Mend it, or export the data again.',
    );
  }
}

function isNested(value: unknown): value is object {
  return typeof value === 'object' && value !== null;
}

function recordsOf(document: unknown, name: string): unknown[] {
  if (Array.isArray(document)) return document.some(isNested) ? document : [document];
  const fields = document as Record<string, unknown>;
  const { columns, index, data } = fields;
  // pandas' orient="split".
  if (Array.isArray(columns) && Array.isArray(data)) {
    const rows = [columns, ...(data as unknown[])];
    const ids: unknown[] | null = Array.isArray(index) ? ['', ...(index as unknown[])] : null;
    return ids ? rows.map((cells, row) => [ids[row], cells].flat()) : rows;
  }
  const nested = Object.values(fields).filter(isNested);
  if (nested.length === 0 || holdsResponses(fields)) return [document];
  const lists = nested.filter((value): value is unknown[] => Array.isArray(value));
  if (lists.length === 1 && lists[0].some(isNested)) return lists[0];
  throw new InputError(
    `${name} is a JSON object that does not show which are its rows. Write a list of records, ` +
      'such as [{"worker": "a", "item": "q1", "label": 1}]; in pandas, orient="records".',
  );
}
