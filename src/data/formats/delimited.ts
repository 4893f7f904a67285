/** CSV and its kin. The tokenizer is our own because it is most of the time of a large read. */
import { InputError } from '../../platform/errors.js';
import { BLANK, type Sheet, tooLarge } from './sheet.js';

/** In order of preference: a semicolon file may have decimal commas in every cell. */
const SEPARATORS = ['\t', ';', ',', '|'];
const SAMPLE_LINES = 50;
const LONGEST_LINE = 100_000_000;
const LONGEST_QUOTED_CELL = 1_000_000;

const [TAB, LINE_FEED, RETURN, SPACE, QUOTE, HASH] = [9, 10, 13, 32, 34, 35];

/** The separator that splits the most lines alike. A space stands for any run of white space. */
export function findSeparator(sample: string): string {
  const declared = /^"?sep=([\t;,| ])/i.exec(sample);
  if (declared) return declared[1];
  const lines = sample
    .replace(/^#[ #].*/gm, '')
    .replace(/(?<=^|[\t;,| ])"[^"]*(?:""[^"]*)*"/gm, 'x')
    .split(/[\r\n]+/, SAMPLE_LINES)
    .filter((line) => /[^ ]/.test(line));

  let best = { separator: ',', alike: 0, split: 0 };
  for (const separator of SEPARATORS) {
    const widths = lines.map((line) => line.split(separator).length).filter((width) => width > 1);
    const alike = Math.max(0, ...widths.map((width) => widths.filter((w) => w === width).length));
    if (alike > best.alike) best = { separator, alike, split: widths.length };
  }
  const last = lines.at(-1) ?? '';
  const spaced = lines.filter((line) => /\S\s+\S/.test(line)).length;
  const bySpaces =
    2 * spaced > lines.length && 2 * best.split < lines.length && !last.includes(best.separator);
  return bySpaces ? ' ' : best.separator;
}

export async function readDelimited(
  chunks: AsyncIterable<string>,
  separator: string,
  sheet: Sheet,
): Promise<void> {
  const tokenizer = new Tokenizer(separator.charCodeAt(0), sheet);
  let rest = '';
  for await (const chunk of chunks) {
    // A return at the very end may be the first half of a line end.
    const cut = Math.max(chunk.lastIndexOf('\n'), chunk.slice(0, -1).lastIndexOf('\r')) + 1;
    if (cut > 0) rest = tokenizer.scan([rest, chunk.slice(0, cut)].join(''), false);
    rest += chunk.slice(cut);
    if (rest.length > LONGEST_LINE)
      throw tooLarge(`A line of ${sheet.file.name}`, LONGEST_LINE, 'character');
  }
  tokenizer.scan([rest, '\n'].join(''), true);
}

class Tokenizer {
  private line = 1;
  private rowLine = 1;
  private inRow = false;
  /** The code of the cell that `scanQuoted` last read. */
  private quoted = BLANK;
  /** The codes of one-character cells, which most responses are. */
  private readonly characters = new Int32Array(128).fill(-1);

  constructor(
    private readonly separator: number,
    private readonly sheet: Sheet,
  ) {}

  /**
   * @param text Ends with a line end, so no loop here needs to watch for the end of it.
   * @returns What is left over: a quoted cell that has not closed yet.
   */
  scan(text: string, last: boolean): string {
    const { separator, sheet, characters } = this;
    const bySpaces = separator === SPACE;
    const otherSeparator = bySpaces ? TAB : separator;
    for (let position = 0; position < text.length;) {
      let next = text.charCodeAt(position);
      while (next === SPACE || (bySpaces && next === TAB)) next = text.charCodeAt(++position);
      const start = position;
      const first = next;

      let code = -1;
      if (first === QUOTE) {
        position = this.scanQuoted(text, start, last);
        if (position < 0) return text.slice(start);
        if (position > start) code = this.quoted;
        next = text.charCodeAt(position);
      } else if (first === HASH && !this.inRow && /[ #]/.test(text[start + 1])) {
        while (next !== LINE_FEED && next !== RETURN) next = text.charCodeAt(++position);
        if (sheet.rowCount === 0) sheet.openingComment = text.slice(start + 2, position);
        this.endLine();
        position += next === RETURN && text[position + 1] === '\n' ? 2 : 1;
        continue;
      }

      if (code < 0) {
        while (
          next !== separator &&
          next !== LINE_FEED &&
          next !== RETURN &&
          next !== otherSeparator
        )
          next = text.charCodeAt(++position);
        if (position === start) code = BLANK;
        else if (position > start + 1 || first >= characters.length)
          code = sheet.dictionary.code(text, start, position);
        else if ((code = characters[first]) < 0)
          code = characters[first] = sheet.dictionary.code(text[start]);
      }

      const endsLine = next === LINE_FEED || next === RETURN;
      // An empty line is no row, and spaces at the end of a line make no cell.
      if (!endsLine || position > start || (this.inRow && !bySpaces)) {
        sheet.addCell(code);
        this.inRow = true;
      }
      if (endsLine) this.endLine();
      position += next === RETURN && text[position + 1] === '\n' ? 2 : 1;
    }
    return '';
  }

  private endLine(): void {
    if (this.inRow) this.sheet.endRow(this.rowLine);
    this.inRow = false;
    this.rowLine = ++this.line;
  }

  /**
   * @returns The position after the cell; -1 if it needs more text; or `start` if the quotes are
   *   only part of an unquoted cell, as in `"Big" Joe`.
   */
  private scanQuoted(text: string, start: number, last: boolean): number {
    let close = text.indexOf('"', start + 1);
    while (close >= 0 && text.charCodeAt(close + 1) === QUOTE) close = text.indexOf('"', close + 2);
    if (close < 0) {
      if (last || text.length - start > LONGEST_QUOTED_CELL) throw this.strayQuote();
      return -1;
    }
    const content = text.slice(start + 1, close);
    const breaks = content.match(/\r\n?|\n/g)?.length ?? 0;
    let end = close + 1;
    if (this.separator !== SPACE) while (text.charCodeAt(end) === SPACE) end++;
    const next = text.charCodeAt(end);
    const separates = next === this.separator || (this.separator === SPACE && next === TAB);
    if (!separates && next !== LINE_FEED && next !== RETURN) {
      if (breaks > 0) throw this.strayQuote();
      return start;
    }
    this.line += breaks;
    this.quoted = this.sheet.dictionary.code(
      content.includes('"') ? content.replaceAll('""', '"') : content,
    );
    return end;
  }

  private strayQuote(): InputError {
    return new InputError(
      `${this.sheet.file.name}, line ${this.line}: a cell opens with a quotation mark (") that ` +
        'is not closed. Close it or remove it; inside quotes, write a quotation mark twice.',
    );
  }
}
