/** UCINET's DL language: one full matrix, with or without labels for its rows and columns. */
import { InputError } from '../../platform/errors.js';
import { counted } from '../phrases.js';
import { cleanText, type Sheet, tooLarge } from './sheet.js';

const LONGEST_TEXT = 100_000_000;
const WORD = /"([^"\n]*)"|[^\s,"]+/g;
const SETTING = /\b(n[rcm]?|format)\b ?=? ?(\w{1,20})/gi;
const SECTION = /\b((?:row |col(?:umn)? |matrix |level )?labels|data) ?:/i;
/** UCINET writes a missing value as a number beyond its range. */
const SMALLEST_MISSING = 1e37;

export async function readDl(pieces: AsyncIterable<string>, sheet: Sheet): Promise<void> {
  let text = '';
  for await (const piece of pieces) {
    text += piece;
    if (text.length > LONGEST_TEXT) throw tooLarge(sheet.file.name, LONGEST_TEXT, 'character');
  }
  const refusal = (problem: string): InputError =>
    new InputError(
      `${sheet.file.name} is a DL file ${problem}. Export one matrix of respondents by items, in the format "Full matrix".`,
    );
  const start = text.search(/\bdata ?:/i);
  if (start < 0) throw refusal('without "DATA:"');
  const head = text.slice(0, start).replace(/[ \t]+/g, ' ');
  const [, ...sections] = head.split(SECTION);
  const labelsOf = (side: RegExp): string[] | undefined => {
    const index = sections.findIndex((title, at) => at % 2 === 0 && side.test(title));
    return index < 0 ? undefined : wordsOf(sections[index + 1]);
  };
  const settings = [...head.matchAll(SETTING)];
  const setting = (name: string): string | undefined =>
    settings.find(([, given]) => given.toLowerCase() === name)?.[2];

  if (
    !/^f(ull\w*|m)$/i.test(setting('format') ?? 'fullmatrix') ||
    /diagonal ?=? ?absent/i.test(head)
  )
    throw refusal('that is no full matrix');
  if (Number(setting('nm') ?? 1) !== 1) throw refusal('of several matrices');
  const [rows, columns] = ['nr', 'nc'].map((size) => Number(setting(size) ?? setting('n')));
  if (!(rows > 0 && columns > 0)) throw refusal('without its size, NR and NC');

  const embedded = [...head.matchAll(/\b(row |col(?:umn)? )?labels ?[:=]? ?embedded/gi)];
  const isEmbedded = (side: RegExp): boolean => embedded.some(([phrase]) => side.test(phrase));
  const [row, column] = [/^(row|labels)/i, /^(col|labels)/i];
  const words = wordsOf(text.slice(text.indexOf(':', start) + 1));
  const names = isEmbedded(column) ? words.splice(0, columns) : labelsOf(column);
  const width = columns + Number(isEmbedded(row));
  if (words.length !== rows * width)
    throw refusal(
      `with ${counted(words.length, 'value')}, where its size calls for ${rows * width}`,
    );

  const ids = isEmbedded(row) ? undefined : labelsOf(row);
  if ((ids?.length ?? rows) !== rows || (names?.length ?? columns) !== columns)
    throw refusal('whose labels do not match its size; one with a space needs quotes');
  const numbered = (labels: string[] | undefined, index: number): string =>
    cleanText(labels?.at(index) ?? String(index + 1));
  sheet.names = ['', ...Array.from({ length: columns }, (_, index) => numbered(names, index))];
  for (let index = 0; index < rows; index++) {
    const line = words.slice(index * width, (index + 1) * width);
    const values = line
      .slice(-columns)
      .map((word) => (Number(word) >= SMALLEST_MISSING ? '' : word));
    sheet.addRow([isEmbedded(row) ? line[0] : numbered(ids, index), ...values], index + 1);
  }
}

function wordsOf(text: string): string[] {
  return Array.from(text.matchAll(WORD), (match) => match.at(1) ?? match[0]);
}
