/**
 * A small table of multiple-choice responses shows too few of its labels to tell them from names
 * and ids. This says where such a table could have been read otherwise.
 */
import type { Warning } from '../../platform/errors.js';
import { unlabelledKeys, type ReadOptions } from '../options.js';
import { quoteSome } from '../phrases.js';
import { valueKey } from '../values.js';
import { columnsFor, isIndex } from './names.js';
import type { Table } from './table.js';
import type { WideColumns } from './wide-columns.js';
import { UNMISTAKABLE_COUNT } from './wide-header.js';

/** More responses than this show all their usual labels. */
const MOST_DOUBTED_CELLS = 500;
/** Two numbers count up as often as not. */
const FEWEST_COUNTED = 3;

export function doubtfulEdges(table: Table, chosen: WideColumns, options: ReadOptions): Warning[] {
  const { sheet, rows, names, header } = table;
  const { id, responses } = chosen;
  const isIdNamed = (column: number): boolean =>
    header.kind !== 'none' &&
    (isIndex(names[column]) || columnsFor('respondent', [names[column]]).length > 0);
  if (!options.multipleChoice || (id !== null && isIdNamed(id))) return [];

  const textsOf = (column: number): string[] => Array.from(rows, (row) => sheet.text(row, column));
  const mayBeResponses = responseTest(table, responses, options);
  const warnings: Warning[] = [];
  const warn = (code: string, doubt: string): void =>
    void warnings.push({ code, message: `${sheet.file.name}: ${doubt}` });

  const items = responses.map((column) => names[column]);
  if (header.start > 0 && header.kind !== 'none' && !options.header && mayBeResponses(items))
    warn(
      'doubtful-header',
      `${quoteSome(items)} were read as a header, but could be responses. Use --header or --no-header.`,
    );

  if (options.id !== undefined || options.items) return warnings;
  const column = id ?? responses[0];
  const texts = textsOf(column);
  const subject = `column ${column + 1} (${quoteSome(texts)}) was read as`;
  const remedy = `Use --id ${column + 1}, or choose the columns of responses with --items.`;
  if (id !== null && mayBeResponses(texts))
    warn('doubtful-column', `${subject} ids, but could be responses. ${remedy}`);
  if (id === null && header.kind === 'none' && countsUp(texts, FEWEST_COUNTED))
    warn('doubtful-column', `${subject} responses, but could be ids. ${remedy}`);
  return warnings;
}

/** Whether some texts are among the responses, or like them are all single letters or numbers. */
function responseTest(
  { sheet, rows }: Table,
  columns: readonly number[],
  options: ReadOptions,
): (texts: readonly string[]) => boolean {
  if (rows.length * columns.length > MOST_DOUBTED_CELLS) return () => false;
  const unlabelled = unlabelledKeys(options);
  const keysOf = (texts: readonly string[]): string[] =>
    texts.map(valueKey).filter((key) => !unlabelled.has(key));
  const given = keysOf([...rows].flatMap((row) => columns.map((at) => sheet.text(row, at))));
  return (texts) => {
    const keys = keysOf(texts);
    const areAlike = [/^\p{L}$/u, /^\d\d?$/].some((form) =>
      [...keys, ...given].every((key) => form.test(key)),
    );
    const isShared = keys.some((key) => given.includes(key));
    return (areAlike || isShared) && !countsUp(texts, UNMISTAKABLE_COUNT);
  };
}

/** As 0, 1, 2… or 1, 2, 3… */
function countsUp(texts: readonly string[], fewest: number): boolean {
  const isFrom = (first: number): boolean => texts.every((text, at) => text === String(first + at));
  return texts.length >= fewest && (isFrom(0) || isFrom(1));
}
